import { transportFor } from '#transport';
import { InputError, messageOf, OracleError } from '../base/errors.js';
import { quote } from '../base/text.js';
import { parseJsonOrNothing } from './oracle.js';

/** Room for a service's own account of an error, which is often the only clue. */
const LONGEST_DETAIL = 300;

export function parseUrl(url: string): URL {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (!target || !/^https?:$/.test(target.protocol))
    throw new InputError('The oracle URL must start with http:// or https://');
  if (target.username || target.password)
    throw new InputError('Give the oracle credentials as a header, not in its URL.');
  return target;
}

/** Makes a function that POSTs JSON and gives the reply's text. Its errors say whether and when to try again. */
export function posterTo(
  url: URL,
  given: Record<string, string>,
): (json: unknown, signal: AbortSignal) => Promise<string> {
  const headers = new Headers({ 'content-type': 'application/json' });
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The platform's message would repeat the value, which is often a secret.
      throw new InputError(`The header ${quote(name)} has a character in its name or value that HTTP does not allow.`);
    }
  }
  const transport = transportFor(url);
  const send = async (request: RequestInit): Promise<{ response: Response; body: string }> => {
    try {
      const response = await transport.fetch(request);
      return { response, body: await response.text() };
    } catch (cause) {
      const way = transport.proxy ? ` through the proxy ${transport.proxy}` : '';
      throw new OracleError(`${url.origin} could not be reached${way} (${reasonOf(cause)})`, { retry: true, cause });
    }
  };
  return async (json, signal) => {
    // A followed redirect would carry the headers and the row to a place that the user did not name.
    const request: RequestInit = { method: 'POST', headers, body: JSON.stringify(json), signal, redirect: 'manual' };
    const { response, body } = await send(request);
    if (response.ok) return body;
    const { status } = response;
    const retry = status === 408 || status === 429 || status >= 500;
    const retryAfterSeconds = retry ? waitAskedBy(response.headers) : undefined;
    const detail = status >= 300 && status < 400 ? ', a redirect; give the final URL' : detailOf(body, headers);
    throw new OracleError(`it replied with status ${status}${detail}`, { retry, retryAfterSeconds });
  };
}

/** `fetch` wraps the reason, once or twice, in errors that say only that it failed. */
function reasonOf(error: unknown): string {
  if (error instanceof Error && error.cause instanceof Error) return reasonOf(error.cause);
  return messageOf(error) || String((error as { code?: string }).code);
}

function detailOf(body: string, headers: Headers): string {
  const message = (parseJsonOrNothing(body) as { error?: { message?: unknown } } | null)?.error?.message;
  // Some services repeat the key that they refuse.
  const key = headers.get('authorization')?.split(' ').at(-1);
  const hide = (text: string): string => (key ? text.replaceAll(key, '***') : text).trim();
  if (typeof message === 'string') return `: ${hide(message).slice(0, LONGEST_DETAIL)}`;
  return hide(body) && ` ${quote(hide(body))}`;
}

/** RFC 9110, section 10.2.3: a number of seconds, or a date. That is by the server's clock, which may not be ours. */
export function waitAskedBy(headers: Headers): number | undefined {
  const header = headers.get('retry-after') ?? '';
  if (/^\d+(?:\.\d+)?$/.test(header)) return Number(header);
  const seconds = (parseHttpDate(header) - (parseHttpDate(headers.get('date') ?? '') || Date.now())) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** All three forms of section 5.6.7 are in GMT, but asctime's does not say so, and would be read in the local zone. */
function parseHttpDate(text: string): number {
  return Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
}
