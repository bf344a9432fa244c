import { InputError } from '../base/errors.js';
import { parseOptions, text } from '../base/options.js';
import { show } from '../base/text.js';
import type { Oracle } from '../oracle/oracle.js';
import type { Source } from './source.js';

/** A rehearsal: the column is hidden from the learner and read one answer at a time. A blank cell is a skip. */
export interface ColumnOracle {
  labelColumn: string;
  /** The value that means 1. Every other value means 0. */
  positive?: string;
}

const COLUMN_ORACLE = { labelColumn: text, positive: text.optional() };

export async function resolveOracle(
  source: Source,
  oracle: Oracle | ColumnOracle,
): Promise<{ ask: Oracle; labelColumn?: string; labelNames?: [string, string] }> {
  if (typeof oracle === 'function') return { ask: oracle };
  if (typeof oracle !== 'object' || oracle === null) {
    throw new InputError(`The oracle must be a function or { labelColumn }, got ${show(oracle)}`);
  }
  const { labelColumn, positive } = parseOptions(COLUMN_ORACLE, oracle);
  const { ask, names } = await source.labels(labelColumn, positive);
  return { ask, labelColumn, labelNames: names };
}
