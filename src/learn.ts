import { type LearnResult, type Status, startLearner } from './learner.js';
import { callback, parseOptions } from './options.js';
import { type ColumnOracle, conduct, DRIVE_OPTIONS, type DriveOptions, resolveOracle } from './oracle/conduct.js';
import type { Oracle } from './oracle/oracle.js';
import { LEARNER_OPTIONS, type LearnerOptions } from './run/settings.js';
import { type SourceInput, toSource } from './source.js';
import type { ColumnReport } from './table/features.js';

export interface LearnOptions extends LearnerOptions, DriveOptions<Status> {
  /** Called once, before the first question, with what each column was taken to be. */
  onColumns?: (columns: ColumnReport[]) => void;
}

export const LEARN_OPTIONS = {
  ...LEARNER_OPTIONS,
  ...DRIVE_OPTIONS,
  onColumns: callback<LearnOptions['onColumns']>().optional(),
};

/**
 * Asks the oracle about as few rows as it can, and returns a tree with a certificate. A budget stop, an abort and a
 * failing oracle all return too, with the best tree so far and every answer; only bad input throws.
 */
export async function learn(
  input: SourceInput,
  oracle: Oracle | ColumnOracle,
  options: LearnOptions = {},
): Promise<LearnResult> {
  const settings = parseOptions(LEARN_OPTIONS, options);
  const source = toSource(input);
  const { ask, labelColumn, labelNames } = await resolveOracle(source, oracle);
  const { signal, onColumns } = settings;
  return conduct(await startLearner(source, settings, { labelColumn, labelNames, signal, onColumns }), ask, settings);
}
