import { join } from 'node:path';
import type { FitResult } from 'asktree';
import { runCli } from './run-cli.js';
import { type Bench, NEEDS_DATA, printHeader, printRow, rowsOf } from './suite.js';

/** Compares `fit` with optima that other solvers found. */
export async function matchOptima({ data }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const files = ['optima.csv', 'class-optima.csv'];
  const optima = await Promise.all(
    files.map((file) => rowsOf<{ table: string; depth: number; mistakes: number }>(join(data, file))),
  );
  printHeader('Table', 'Depth', 'Mistakes', 'Known optimum', 'Solve (s)');
  for (const { table, depth, mistakes } of optima.flat()) {
    const { result } = runCli<FitResult>(
      'fit',
      join(data, 'tables', `${table}.csv`),
      '--label-column',
      'label',
      '--multiclass',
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
