import { join } from 'node:path';
import type { LearnResult } from 'asktree';
import { uniformSource, writeTable } from './generate.js';
import { type Measured, runCli } from './run-cli.js';
import { type Bench, median, printHeader, printRow } from './suite.js';

const fourLeaves = ([a, b, c]: number[]): boolean => (a < 45 ? b > 30 : c < 60);

const certify = (path: string, seed: number): Measured<LearnResult> =>
  runCli('learn', path, '--label-column', 'label', '--seed', seed);

/** Depth 2 on ten million rows of ten continuous columns, with 5% noise. */
export async function certifyLargeTable({ scratch, seeds }: Bench): Promise<void> {
  const uniform = uniformSource(2);
  const valuesOf = (): number[] => Array.from({ length: 10 }, () => Math.floor(1e6 * uniform()) / 1e4);
  const path = writeTable(join(scratch, 'large.csv'), 1e7, 0.05, valuesOf, fourLeaves);
  printHeader('Seed', 'Stopped', 'Labels', 'Seconds', 'MB');
  for (let seed = 1; seed <= seeds; seed++) {
    const { result, seconds, megabytes } = certify(path, seed);
    printRow(seed, result.stopped, result.labels, seconds.toFixed(1), Math.ceil(megabytes));
  }
}

/** The same rule on 20,000 rows, beside more and more columns that say nothing. */
export async function certifyWideTables({ scratch, seeds }: Bench): Promise<void> {
  printHeader('Columns', 'Certified', 'Labels', 'Seconds', 'CPU seconds', 'MB');
  for (const length of [20, 200]) {
    const uniform = uniformSource(2);
    const valuesOf = (): number[] => Array.from({ length }, () => Math.floor(1e6 * uniform()) / 1e4);
    const path = writeTable(join(scratch, 'wide.csv'), 2e4, 0.05, valuesOf, fourLeaves);
    const runs = Array.from({ length: seeds }, (_, i) => certify(path, i + 1));
    printRow(
      length,
      `${runs.filter(({ result }) => result.stopped === 'certified').length} of ${seeds}`,
      median(runs.map(({ result }) => result.labels)),
      median(runs.map(({ seconds }) => seconds)).toFixed(1),
      median(runs.map(({ cpuSeconds }) => cpuSeconds)).toFixed(1),
      Math.ceil(median(runs.map(({ megabytes }) => megabytes))),
    );
  }
}
