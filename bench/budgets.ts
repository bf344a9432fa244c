import { join } from 'node:path';
import { fit, type LearnerOptions, type Table } from 'asktree';
import { readTable } from 'asktree/node';
import { REAL_TABLES } from './certify.js';
import { type LinePanel, linePlot } from './plot.js';
import { rehearse } from './rehearse.js';
import {
  type Bench,
  geometricMean,
  median,
  NEEDS_DATA,
  printHeader,
  printRow,
  rowsOf,
  savePlot,
  timed,
} from './suite.js';
import { mistakesOf } from './truth.js';

const TABLES = ['skin', 'shuttle', 'occupancy', 'magic', 'htru', 'eeg'];
const BUDGETS = [100, 300, 1000];
const STRATEGIES: Record<string, string> = {
  random: 'random rows, CART',
  modal_tree_uncertainty: 'modAL, tree',
  modal_rf_uncertainty: 'modAL, forest',
  modal_rf_uncertainty_distilled: 'modAL, forest distilled',
};

interface Baseline {
  table: string;
  depth: number;
  strategy: string;
  labels: number;
  median_mistakes: number;
}

async function medianMistakes(table: Table, options: LearnerOptions, seeds: number): Promise<number> {
  const mistakes: number[] = [];
  for (let seed = 1; seed <= seeds; seed++)
    mistakes.push(mistakesOf((await rehearse(table, { ...options, seed })).model, table));
  return median(mistakes);
}

/** The tree after a fixed number of labels, against the optimum and the peers' best strategy for that table. */
export async function compareBudgets(bench: Bench): Promise<void> {
  const { data, seeds, only } = bench;
  if (!data) return console.log(NEEDS_DATA);
  const peers = await rowsOf<Baseline>(join(data, 'peer-baselines.csv'));
  const optima = await rowsOf<{ table: string; depth: number; mistakes: number }>(join(data, 'optima.csv'));
  printHeader('Depth', 'Labels', 'Table', 'Mistakes', 'Optimum', 'Best peer', '÷ optimum', '÷ best peer');
  for (const depth of [2, 3]) {
    const budgets = BUDGETS.filter((budget) => only.test(`depth ${depth}, ${budget} labels`));
    const panels = TABLES.map((name) =>
      panelOf(
        name,
        peers.filter((row) => row.table === name && row.depth === depth),
      ),
    );
    for (const budget of budgets) {
      const ratios: number[][] = [];
      for (const [i, name] of TABLES.entries()) {
        const mistakes = await medianMistakes(
          await readTable(join(data, 'tables', `${name}.csv`)),
          { depth, budget },
          seeds,
        );
        const best = optima.find((row) => row.table === name && row.depth === depth)?.mistakes ?? NaN;
        const [ours, ...others] = panels[i].series;
        const peer = Math.min(...others.flatMap(({ points }) => points.flatMap(([x, y]) => (x === budget ? y : []))));
        ours.points.push([budget, mistakes]);
        ratios.push([mistakes / best, mistakes / peer]);
        printRow(depth, budget, name, mistakes, best, peer, best > 0 ? mistakes / best : '', mistakes / peer);
      }
      const [toBest, toPeer] = [0, 1].map((i) => geometricMean(ratios.map((pair) => pair[i])));
      printRow(depth, budget, 'geometric mean', '', '', '', Number.isFinite(toBest) ? toBest : '', toPeer);
    }
    if (budgets.length === BUDGETS.length) savePlot(bench, `budgets-depth-${depth}`, linePlot(panels, 3));
  }
  for (const name of only.test('depth 1, 300 labels') ? ['imagenet-scores', 'onto-scores'] : []) {
    const table = await readTable(join(data, 'tables', `${name}.csv`));
    const best = (await fit(table, { labelColumn: 'label', depth: 1 })).mistakes;
    for (const kind of ['trees', 'thresholds'] as const) {
      const mistakes = await medianMistakes(table, { depth: 1, budget: 300, class: kind }, seeds);
      printRow(1, 300, `${name}, ${kind}`, mistakes, best, '', mistakes / best, '');
    }
  }
}

function panelOf(title: string, baselines: Baseline[]): LinePanel {
  const series = Object.entries(STRATEGIES).map(([strategy, name]) => ({
    name,
    points: baselines
      .filter((row) => row.strategy === strategy && BUDGETS.includes(row.labels))
      .map((row): [number, number] => [row.labels, row.median_mistakes]),
  }));
  const x = { label: 'labels', log: true, ticks: BUDGETS };
  return { title, x, y: { label: 'mistakes' }, series: [{ name: 'asktree', points: [] }, ...series] };
}

/** One run on each real table at depth 3 with 1,000 labels. */
export async function timeDepthThree({ data, only }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', 'Labels', 'Seconds');
  for (const name of REAL_TABLES.filter((table) => only.test(table))) {
    const path = join(data, 'tables', `${name}.csv`);
    const { result, seconds } = await timed(async () =>
      rehearse(await readTable(path), { depth: 3, budget: 1000, seed: 1 }),
    );
    printRow(name, result.labels, seconds.toFixed(1));
  }
}
