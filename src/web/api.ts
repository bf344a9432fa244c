export const TOKEN = new URLSearchParams(location.search).get('token') ?? '';
/** What a proxy or tunnel answers for a server that is away. */
const GATEWAY_STATUSES = [502, 503, 504];

/** A server that takes longer than this is said to hang. */
const PATIENCE_MILLISECONDS = 5000;

/** No reply came, so the request may or may not have been carried out. */
export class Unreachable extends Error {}

/** The request was meant for a state that has passed, and changed nothing. */
export class Conflict extends Error {}

function unreachable(cause?: Error): never {
  // Firefox drops the reason when it aborts a keepalive request.
  const isTimeout = cause?.name === 'TimeoutError' || cause?.name === 'AbortError';
  throw new Unreachable(
    isTimeout
      ? 'asktree is not answering. It may be busy, or stuck.'
      : 'asktree cannot be reached. Is it still running?',
  );
}

/** `patience` is in milliseconds, and null for work that may rightly take long. */
async function send(path: string, body?: object, patience: number | null = PATIENCE_MILLISECONDS): Promise<Response> {
  const response = await fetch(`api/${path}`, {
    headers: { Authorization: `Bearer ${TOKEN}`, ...(body && { 'Content-Type': 'application/json' }) },
    signal: patience === null ? null : AbortSignal.timeout(patience),
    // A request that changes something goes through even if the tab closes.
    ...(body && { method: 'POST', body: JSON.stringify(body), keepalive: true }),
  }).catch(unreachable);
  if (GATEWAY_STATUSES.includes(response.status)) unreachable();
  if (response.ok) return response;
  const { error = `Something between here and asktree answered with the status ${response.status}.` } = await response
    .json()
    .catch(() => ({}));
  throw response.status === 409 ? new Conflict(error) : new Error(error);
}

export async function get<T>(path: string, query: Record<string, string | number | undefined> = {}): Promise<T> {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return (await send(`${path}?${new URLSearchParams(given)}`)).json().catch(unreachable);
}

export async function post<T>(path: string, body: object, patience?: null): Promise<T> {
  return (await send(path, body, patience)).json().catch(unreachable);
}

/** A plain link would be shorter, but could not say why a download failed. */
export async function download(name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(`downloads/${name}`, undefined, null)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
