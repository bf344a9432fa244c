const TOKEN = new URLSearchParams(location.search).get('token') ?? '';
/** What a proxy or tunnel answers for a server that is away. */
const GATEWAY_STATUSES = [502, 503, 504];

/** No reply came, so the request may or may not have been carried out. */
export class Unreachable extends Error {
  constructor() {
    super('asktree cannot be reached. Is it still running?');
  }
}

function unreachable(): never {
  throw new Unreachable();
}

async function send(path: string, body?: object): Promise<Response> {
  const response = await fetch(`api/${path}`, {
    headers: { Authorization: `Bearer ${TOKEN}`, ...(body && { 'Content-Type': 'application/json' }) },
    // A request that changes something goes through even if the tab closes.
    ...(body && { method: 'POST', body: JSON.stringify(body), keepalive: true }),
  }).catch(unreachable);
  if (GATEWAY_STATUSES.includes(response.status)) unreachable();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function get<T>(path: string, query: Record<string, string | number | undefined> = {}): Promise<T> {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return (await send(`${path}?${new URLSearchParams(given)}`)).json().catch(unreachable);
}

export async function post<T>(path: string, body: object): Promise<T> {
  return (await send(path, body)).json().catch(unreachable);
}

/** A plain link would be shorter, but could not say why a download failed. */
export async function download(name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(`downloads/${name}`)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
