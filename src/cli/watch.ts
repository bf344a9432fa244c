import { type LearnOptions, learn } from '../learn.js';
import type { LearnResult } from '../learner.js';
import type { ColumnOracle } from '../oracle/conduct.js';
import type { Oracle } from '../oracle/oracle.js';
import type { ColumnReport } from '../table/features.js';
import type { Table } from '../table/table.js';
import { adviceFor, isOutOfReach } from '../words/advice.js';
import { describeColumns } from './describe-columns.js';
import { describeRun } from './describe-run.js';
import { abortOnInterrupt } from './interrupt.js';
import { note } from './output.js';
import { Progress } from './progress.js';

/** Runs `learn` in front of a person: with the columns, progress and retries on stderr, and Ctrl-C to stop. */
export async function watchLearning(
  table: Table,
  oracle: Oracle | ColumnOracle,
  options: LearnOptions,
): Promise<{ result: LearnResult; description: string }> {
  const progress = new Progress();
  let hasAdvised = false;
  let columns: ColumnReport[] = [];
  const result = await learn(table, oracle, {
    ...options,
    signal: abortOnInterrupt(),
    onColumns: (report) => {
      columns = report;
      note(describeColumns(report, table.rowCount));
    },
    onNote: note,
    onProgress: (status) => {
      if (!hasAdvised && isOutOfReach(status, options)) {
        hasAdvised = true;
        progress.clear();
        note(adviceFor(status, options));
      }
      progress.update(status);
    },
    onRetry: ({ id, reason, waitSeconds }) => {
      progress.clear();
      note(`Row ${id}: ${reason}. Trying again in ${waitSeconds.toFixed(1)} s.`);
    },
  }).finally(() => progress.clear());
  return { result, description: describeRun(result, options, columns) };
}
