import { join } from 'node:path';
import type { FitResult } from 'asktree';
import { readTable } from 'asktree/node';
import { runCli } from './run-cli.js';
import { type Bench, NEEDS_DATA, printHeader, printRow } from './suite.js';

/** Compares `fit` with optima that other solvers found. */
export async function matchOptima({ data }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const optima = await readTable(join(data, 'optima.csv'));
  printHeader('Table', 'Depth', 'Mistakes', 'Known optimum', 'Solve (s)');
  for (let id = 0; id < optima.rowCount; id++) {
    const { table, depth, mistakes } = optima.row(id) as { table: string; depth: number; mistakes: number };
    const { result } = runCli<FitResult>(
      'fit',
      join(data, 'tables', `${table}.csv`),
      '--label-column',
      'label',
      '--depth',
      depth,
    );
    const matches = result.optimal && result.mistakes === mistakes;
    if (!matches) process.exitCode = 1;
    printRow(
      table,
      depth,
      result.mistakes,
      matches ? 'the same' : `DIFFERS: ${mistakes}`,
      result.solveSeconds.toFixed(2),
    );
  }
}
