import { datasetOf } from './dataset.js';
import { InputError } from './errors.js';
import { CertifiedLearner, type LearnResult, type Status } from './learn/learner.js';
import { LEARNER_OPTIONS, type LearnerOptions } from './learn/settings.js';
import { abortSignal, callback, numberWhere, parseOptions, text, wholeNumber } from './options.js';
import type { Retry } from './oracle/caller.js';
import { drive } from './oracle/drive.js';
import type { Oracle } from './oracle/oracle.js';
import type { RowId } from './pool/pool.js';
import type { ColumnReport } from './table/features.js';
import { readLabels } from './table/labels.js';
import { type TableInput, toTable } from './table/objects.js';
import type { Table } from './table/table.js';
import { show } from './text.js';
import type { Label } from './tree/rule.js';

/** A rehearsal: the column is hidden from the learner and read one answer at a time. A blank cell is a skip. */
export interface ColumnOracle {
  labelColumn: string;
  /** The value that means 1. Every other value means 0. */
  positive?: string;
}

export interface LearnOptions extends LearnerOptions {
  /** The most oracle calls at a time. It does not change the result. Default 4. */
  concurrency?: number;
  /** How long one call may take. Default 120. */
  timeoutSeconds?: number;
  /** How often a failed call is repeated, with growing waits. Default 4. */
  retries?: number;
  /** Stops the run, which then returns the best tree so far. */
  signal?: AbortSignal;
  /** How long a run that is stopping waits for the answers already on their way. Default 5. */
  graceSeconds?: number;
  /** Called once, before the first question, with what each column was taken to be. */
  onColumns?: (columns: ColumnReport[]) => void;
  /** Called with each answer as it arrives: the place to save it. If this throws, the run stops as `failed`. */
  onAnswer?: (answer: { id: RowId; label: Label | null }) => void;
  onProgress?: (status: Status) => void;
  onRetry?: (retry: Retry) => void;
}

/** Timers overflow at 2³¹ ms. */
const LONGEST_SECONDS = 2e6;

export const LEARN_OPTIONS = {
  ...LEARNER_OPTIONS,
  concurrency: wholeNumber(1, 1000).default(4),
  timeoutSeconds: numberWhere((x) => x > 0 && x <= LONGEST_SECONDS, 'a number above 0, up to 2e6').default(120),
  retries: wholeNumber(0).default(4),
  signal: abortSignal.optional(),
  graceSeconds: numberWhere((x) => x >= 0 && x <= LONGEST_SECONDS, 'a number from 0 to 2e6').default(5),
  onColumns: callback<LearnOptions['onColumns']>().optional(),
  onAnswer: callback<LearnOptions['onAnswer']>().optional(),
  onProgress: callback<LearnOptions['onProgress']>().optional(),
  onRetry: callback<LearnOptions['onRetry']>().optional(),
};

const COLUMN_ORACLE = { labelColumn: text, positive: text.optional() };

/**
 * Asks the oracle about as few rows as it can, and returns a tree with a certificate. A budget stop, an abort and a
 * failing oracle all return too, with the best tree so far and every answer; only bad input throws.
 */
export async function learn(
  input: TableInput,
  oracle: Oracle | ColumnOracle,
  options: LearnOptions = {},
): Promise<LearnResult> {
  const settings = parseOptions(LEARN_OPTIONS, options);
  const { signal } = settings;
  const table = toTable(input);
  const { ask, labelColumn, labelNames } = resolveOracle(table, oracle);
  const dataset = await datasetOf(table, settings, labelColumn);
  settings.onColumns?.(dataset.report);
  const learner = await CertifiedLearner.start(
    { ...dataset, labelNames: labelNames ?? dataset.labelNames },
    settings,
    signal,
  );
  const hurry = (): void => learner.hurry();
  signal?.addEventListener('abort', hurry);
  if (signal?.aborted) hurry();
  try {
    return await learner.finish(await drive(learner, ask, settings));
  } finally {
    signal?.removeEventListener('abort', hurry);
  }
}

function resolveOracle(
  table: Table,
  oracle: Oracle | ColumnOracle,
): { ask: Oracle; labelColumn?: string; labelNames?: [string, string] } {
  if (typeof oracle === 'function') return { ask: oracle };
  if (typeof oracle !== 'object' || oracle === null) {
    throw new InputError(`The oracle must be a function or { labelColumn }, got ${show(oracle)}`);
  }
  const { labelColumn, positive } = parseOptions(COLUMN_ORACLE, oracle);
  const { labelOf, names } = readLabels(table, labelColumn, positive);
  return { ask: (_, { id }) => labelOf(id), labelColumn, labelNames: names };
}
