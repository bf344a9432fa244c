import { z } from 'zod';
import { parseOptions, text } from '../base/options.js';
import { type Oracle, parseReply } from './oracle.js';
import { parseUrl, posterTo } from './post.js';

export interface HttpOracleOptions {
  headers?: Record<string, string>;
}

export const HTTP_OPTIONS = { headers: z.record(z.string(), text, 'an object of header values').default({}) };

/** POSTs `{"id": 17, "row": {…}}` to a URL, which replies `{"label": 1}` or just the label. */
export function httpOracle(url: string, options: HttpOracleOptions = {}): Oracle {
  const post = posterTo(parseUrl(url), parseOptions(HTTP_OPTIONS, options).headers);
  return async (row, { id, signal, labelNames }) => parseReply(await post({ id, row }, signal), id, labelNames);
}
