import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fit, type LearnResult, parseModel } from 'asktree';
import { readTable } from 'asktree/node';
import { writeGrid, writeLine } from './generate.js';
import { runCli } from './run-cli.js';
import { type Bench, median, NEEDS_DATA, printHeader, printRow } from './suite.js';
import { isTrue, mistakesOf } from './truth.js';

export const REAL_TABLES =
  'skin shuttle adult bankmarketing occupancy magic htru eeg mushroom bidding rice banknote'.split(' ');

export async function certifyGrids(bench: Bench): Promise<void> {
  printColumns();
  for (const noise of [0, 0.01, 0.1]) {
    await certify(bench, `grid, ${100 * noise}% noise`, writeGrid(join(bench.scratch, 'grid.csv'), noise), 2);
  }
}

export async function certifyThreshold(bench: Bench): Promise<void> {
  printColumns();
  for (const noise of [0, 0.1]) {
    await certify(bench, `threshold, ${100 * noise}% noise`, writeLine(join(bench.scratch, 'line.csv'), 1e7, noise), 1);
  }
}

export async function certifyRealTables(bench: Bench): Promise<void> {
  if (!bench.data) return console.log(NEEDS_DATA);
  printColumns();
  for (const name of REAL_TABLES.filter((table) => bench.only.test(table))) {
    await certify(bench, name, join(bench.data, 'tables', `${name}.csv`), 2);
  }
}

function printColumns(): void {
  printHeader(
    'Table',
    'Rows',
    'Labels',
    'Most labels',
    'Mistakes',
    'Optimum',
    'Seconds',
    'Most seconds',
    'Most MB',
    'Certified',
    'Wrong',
  );
}

/** Runs the command line once for each seed, and checks every certificate against all the labels. */
async function certify({ seeds, scratch }: Bench, name: string, path: string, depth: number): Promise<void> {
  const table = await readTable(path);
  const best = (await fit(table, { labelColumn: 'label', depth })).mistakes;
  const out = join(scratch, 'model.json');
  const runs = Array.from({ length: seeds }, (_, i) => {
    const run = runCli<LearnResult>(
      'learn',
      path,
      '--label-column',
      'label',
      '--depth',
      depth,
      '--seed',
      i + 1,
      '--out',
      out,
    );
    const { labels, stopped, certificate } = run.result;
    const mistakes = mistakesOf(parseModel(readFileSync(out, 'utf8')), table);
    const isWrong = certificate !== null && !isTrue(certificate, mistakes, best, table.rowCount);
    return { ...run, labels, mistakes, isWrong, isCertified: stopped === 'certified' };
  });
  const all = (field: 'labels' | 'mistakes' | 'seconds' | 'megabytes'): number[] => runs.map((run) => run[field]);
  printRow(
    name,
    table.rowCount,
    median(all('labels')),
    Math.max(...all('labels')),
    median(all('mistakes')),
    best,
    median(all('seconds')).toFixed(1),
    Math.max(...all('seconds')).toFixed(1),
    Math.ceil(Math.max(...all('megabytes'))),
    `${runs.filter((run) => run.isCertified).length} of ${seeds}`,
    runs.filter((run) => run.isWrong).length,
  );
}
