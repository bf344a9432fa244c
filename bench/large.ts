import { join } from 'node:path';
import type { LearnResult } from 'asktree';
import { uniformSource, writeTable } from './generate.js';
import { runCli } from './run-cli.js';
import { type Bench, printHeader, printRow } from './suite.js';

/** One run at depth 2 on ten million rows of ten continuous columns, with 5% noise. */
export async function certifyLargeTable({ scratch }: Bench): Promise<void> {
  const uniform = uniformSource(2);
  const valuesOf = (): number[] => Array.from({ length: 10 }, () => Math.floor(1e6 * uniform()) / 1e4);
  const path = writeTable(join(scratch, 'large.csv'), 1e7, 0.05, valuesOf, ([a, b, c]) => (a < 45 ? b > 30 : c < 60));
  const { result, seconds, megabytes } = runCli<LearnResult>('learn', path, '--label-column', 'label', '--seed', 1);
  printHeader('Rows', 'Stopped', 'Labels', 'Seconds', 'MB');
  printRow(result.rows, result.stopped, result.labels, seconds.toFixed(1), Math.ceil(megabytes));
}
