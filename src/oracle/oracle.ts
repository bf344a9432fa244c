import { OracleError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { quote, show } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import type { Row } from '../table/table.js';
import { parseYesNo } from '../table/words.js';

export interface OracleContext {
  id: RowId;
  /** Aborted when the call has timed out, or the run has stopped waiting for it. */
  signal: AbortSignal;
}

/** Labels one row. `null` skips it: "cannot tell". To fail, throw; a failure is never taken for a label. */
export type Oracle = (row: Row, context: OracleContext) => Label | boolean | null | Promise<Label | boolean | null>;

const EXPECTED = '1, 0, true, false or null';

export function checkLabel(value: unknown): Label | null {
  if (value === null) return null;
  if (value === 1 || value === true) return 1;
  if (value === 0 || value === false) return 0;
  throw new OracleError(`it answered ${show(value)}, but a label is ${EXPECTED}`);
}

export function parseJsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a whole reply about one row: a label, a word such as yes or False, or `{"label": …}`. */
export function parseReply(reply: string, id: RowId): Label | null {
  const text = reply.trim();
  const json = parseJsonOrNothing(text);
  if (json === null) return null;
  if (typeof json === 'object' && 'label' in json) {
    if (!('id' in json) || json.id === id) return checkLabel(json.label);
    throw new OracleError(`it answered with the id ${show(json.id)}`);
  }
  const label = parseYesNo(text);
  if (label !== undefined) return label;
  throw new OracleError(`it replied ${text ? quote(text) : 'nothing'}, but a reply is ${EXPECTED}, or {"label": …}`);
}
