import { join } from 'node:path';
import { fit, type Table } from 'asktree';
import { readTable } from 'asktree/node';
import { rehearse } from './rehearse.js';
import { type Bench, geometricMean, median, NEEDS_DATA, printHeader, printRow, rowsOf } from './suite.js';
import { mistakesOf } from './truth.js';

const TABLES = ['skin', 'shuttle', 'occupancy', 'magic', 'htru', 'eeg'];

interface Baseline {
  table: string;
  depth: number;
  labels?: number;
  median_mistakes?: number;
  mistakes?: number;
}

async function medianMistakes(table: Table, depth: number, budget: number, seeds: number): Promise<number> {
  const mistakes: number[] = [];
  for (let seed = 1; seed <= seeds; seed++)
    mistakes.push(mistakesOf((await rehearse(table, { depth, budget, seed })).model, table));
  return median(mistakes);
}

/** The tree after a fixed number of labels, against the optimum and the best strategy of the peers. */
export async function compareBudgets({ data, seeds, only }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const peers = await rowsOf<Baseline>(join(data, 'peer-baselines.csv'));
  const optima = await rowsOf<Baseline>(join(data, 'optima.csv'));
  printHeader('Case', 'Table', 'Mistakes', 'Optimum', 'Best peer', '÷ optimum', '÷ best peer');
  for (const [depth, budget] of [2, 3].flatMap((d) => [100, 300, 1000].map((labels) => [d, labels]))) {
    const name = `depth ${depth}, ${budget} labels`;
    if (!only.test(name)) continue;
    const ratios: number[][] = [];
    for (const table of TABLES) {
      const mistakes = await medianMistakes(
        await readTable(join(data, 'tables', `${table}.csv`)),
        depth,
        budget,
        seeds,
      );
      const isCase = (row: Baseline): boolean => row.table === table && row.depth === depth;
      const best = optima.find(isCase)?.mistakes ?? NaN;
      const peer = Math.min(
        ...peers.filter((row) => isCase(row) && row.labels === budget).map((row) => row.median_mistakes ?? NaN),
      );
      ratios.push([mistakes / best, mistakes / peer]);
      printRow(name, table, mistakes, best, peer, best > 0 ? mistakes / best : '', mistakes / peer);
    }
    const [toBest, toPeer] = [0, 1].map((i) => geometricMean(ratios.map((pair) => pair[i])));
    printRow(name, 'geometric mean', '', '', '', Number.isFinite(toBest) ? toBest : '', toPeer);
  }
  const name = 'depth 1, 300 labels';
  for (const scores of only.test(name) ? ['imagenet-scores', 'onto-scores'] : []) {
    const table = await readTable(join(data, 'tables', `${scores}.csv`));
    const [mistakes, best] = [
      await medianMistakes(table, 1, 300, seeds),
      (await fit(table, { labelColumn: 'label', depth: 1 })).mistakes,
    ];
    printRow(name, scores, mistakes, best, '', mistakes / best, '');
  }
}
