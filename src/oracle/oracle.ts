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

/** A failure of an oracle that may still be working on the row. The run stops, and waits its grace for the answer. */
export class Overdue extends OracleError {
  constructor(
    message: string,
    readonly answer: Promise<Label | null>,
  ) {
    super(message);
  }
}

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

/** The same for `17` and `"17"`, since many programs hand an id back as text. */
export function keyOfId(id: unknown): string | undefined {
  return typeof id === 'number' || typeof id === 'string' ? String(id) : undefined;
}

/** Whether an object gives a label, or says why it has none. */
export function isAnswer(reply: unknown): reply is { id?: unknown; label?: unknown; error?: unknown } {
  return typeof reply === 'object' && reply !== null && ('label' in reply || ('error' in reply && !!reply.error));
}

/** With an `error`, a null label means that the oracle could not work, and not that it cannot tell. */
export function labelIn({ label, error }: { label?: unknown; error?: unknown }): Label | null {
  if (!error || (label !== null && label !== undefined)) return checkLabel(label);
  const reason = typeof error === 'string' ? error : JSON.stringify(error);
  throw new OracleError(`it reported the error ${quote(reason)}`, { retry: true });
}

/** Reads a whole reply about one row: a label, a word such as yes or False, or `{"label": …}`. */
export function parseReply(reply: string, id: RowId): Label | null {
  const text = reply.trim();
  const json = parseJsonOrNothing(text);
  if (json === null) return null;
  if (isAnswer(json)) {
    if (!('id' in json) || keyOfId(json.id) === keyOfId(id)) return labelIn(json);
    throw new OracleError(`it answered with the id ${show(json.id)}, but was asked about ${show(id)}`);
  }
  const label = parseYesNo(text);
  if (label !== undefined) return label;
  throw new OracleError(`it replied ${text ? quote(text) : 'nothing'}, but a reply is ${EXPECTED}, or {"label": …}`);
}

/** Whether a line of output is meant as a reply, well formed or not. Any other line is a log. */
export function isMeantAsReply(line: string): boolean {
  const json = parseJsonOrNothing(line);
  if (json === null || parseYesNo(line) !== undefined) return true;
  if (typeof json === 'object') return 'label' in json || (('id' in json || isAnswer(json)) && !('level' in json));
  return /^\{.*\blabel\b/.test(line);
}
