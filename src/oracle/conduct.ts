import type { z } from 'zod';
import { InputError } from '../errors.js';
import { abortSignal, callback, numberWhere, parseOptions, text, wholeNumber } from '../options.js';
import type { RowId } from '../pool/pool.js';
import type { Run, RunResult, RunStatus } from '../run/results.js';
import type { Source } from '../source.js';
import { show } from '../text.js';
import type { Label } from '../tree/rule.js';
import type { Retry } from './caller.js';
import { drive } from './drive.js';
import type { Oracle } from './oracle.js';

/** A rehearsal: the column is hidden from the learner and read one answer at a time. A blank cell is a skip. */
export interface ColumnOracle {
  labelColumn: string;
  /** The value that means 1. Every other value means 0. */
  positive?: string;
}

/** How an oracle is asked. None of this changes the result. */
export interface DriveOptions<S = RunStatus> {
  /** The most oracle calls at a time. Default 4. */
  concurrency?: number;
  /** How long one call may take. Default 120. */
  timeoutSeconds?: number;
  /** How often a failed call is repeated, with growing waits. Default 4. */
  retries?: number;
  /** Stops the run, which then returns the best rule so far. */
  signal?: AbortSignal;
  /** How long a run that is stopping waits for the answers already on their way. Default 5. */
  graceSeconds?: number;
  /** Called before the first question with each thing to know, such as that the method will label the whole table. */
  onNote?: (note: string) => void;
  /** Called with each answer as it arrives: the place to save it. If this throws, the run stops as `failed`. */
  onAnswer?: (answer: { id: RowId; label: Label | null }) => void;
  onProgress?: (status: S) => void;
  onRetry?: (retry: Retry) => void;
}

/** Timers overflow at 2³¹ ms. */
const LONGEST_SECONDS = 2e6;

export const DRIVE_OPTIONS = {
  concurrency: wholeNumber(1, 1000).default(4),
  timeoutSeconds: numberWhere((x) => x > 0 && x <= LONGEST_SECONDS, 'a number above 0, up to 2e6').default(120),
  retries: wholeNumber(0).default(4),
  signal: abortSignal.optional(),
  graceSeconds: numberWhere((x) => x >= 0 && x <= LONGEST_SECONDS, 'a number from 0 to 2e6').default(5),
  onNote: callback<DriveOptions['onNote']>().optional(),
  onAnswer: callback<DriveOptions['onAnswer']>().optional(),
  onProgress: callback<DriveOptions['onProgress']>().optional(),
  onRetry: callback<DriveOptions['onRetry']>().optional(),
};

/** Takes a run from start to finish. */
export async function conduct<R extends RunResult>(
  interview: Run<RunStatus, R>,
  oracle: Oracle,
  settings: z.output<z.ZodObject<typeof DRIVE_OPTIONS>>,
): Promise<R> {
  for (const note of interview.notes) settings.onNote?.(note);
  return interview.finish(await drive(interview, oracle, settings));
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
