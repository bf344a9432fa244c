import { z } from 'zod';
import { InputError, messageOf, OracleError } from '../base/errors.js';
import { parseOptions, text } from '../base/options.js';
import { quote } from '../base/text.js';
import { type Oracle, parseReply } from './oracle.js';

export interface HttpOracleOptions {
  headers?: Record<string, string>;
}

const HTTP_OPTIONS = { headers: z.record(z.string(), text, 'an object of header values').default({}) };

/** POSTs `{"id": 17, "row": {…}}` to a URL, which replies `{"label": 1}` or just the label. */
export function httpOracle(url: string, options: HttpOracleOptions = {}): Oracle {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (!target || !/^https?:$/.test(target.protocol))
    throw new InputError('The oracle URL must start with http:// or https://');
  if (target.username || target.password)
    throw new InputError('Give the oracle credentials as a header, not in its URL.');
  const headers = new Headers({ 'content-type': 'application/json' });
  for (const [name, value] of Object.entries(parseOptions(HTTP_OPTIONS, options).headers)) {
    try {
      headers.set(name, value);
    } catch {
      // The platform's message would repeat the value, which is often a secret.
      throw new InputError(`The header ${quote(name)} has a character in its name or value that HTTP does not allow.`);
    }
  }
  return async (row, { id, signal }) => {
    // A followed redirect would carry the headers and the row to a place that the user did not name.
    const request: RequestInit = {
      method: 'POST',
      headers,
      body: JSON.stringify({ id, row }),
      signal,
      redirect: 'manual',
    };
    const { response, body } = await send(target, request);
    if (response.ok) return parseReply(body, id);
    const { status } = response;
    const retry = status === 408 || status === 429 || status >= 500;
    const retryAfterSeconds = retry ? parseRetryAfter(response.headers.get('retry-after')) : undefined;
    const detail =
      status >= 300 && status < 400 ? ', a redirect; give the final URL' : body.trim() && ` ${quote(body.trim())}`;
    throw new OracleError(`it replied with status ${status}${detail}`, { retry, retryAfterSeconds });
  };
}

async function send(url: URL, request: RequestInit): Promise<{ response: Response; body: string }> {
  try {
    const response = await fetch(url, request);
    return { response, body: await response.text() };
  } catch (error) {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const reason = messageOf(cause) || (cause as { code?: string }).code;
    throw new OracleError(`${url.origin} could not be reached (${reason})`, { retry: true, cause: error });
  }
}

/** RFC 9110, section 10.2.3: a number of seconds, or a date. */
function parseRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
