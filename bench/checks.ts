import { join } from 'node:path';
import { type Certificate, check, estimate, type FitResult, fit, type Model, predict, type Table } from 'asktree';
import { readTable } from 'asktree/node';
import { uniformSource } from './generate.js';
import { rehearse } from './rehearse.js';
import { type Bench, geometricMean, median, NEEDS_DATA, printHeader, printRow, rowsOf } from './suite.js';
import { mistakesOf } from './truth.js';

const TABLES = ['occupancy', 'htru', 'magic', 'skin', 'adult', 'shuttle'];
const Z = 1.959964;

/** The width of a 95% Wilson interval from this many random labels. */
function wilsonWidth(rate: number, labels: number): number {
  return (2 * Z * Math.sqrt((rate * (1 - rate)) / labels + (Z / (2 * labels)) ** 2)) / (1 + Z ** 2 / labels);
}

interface Measured {
  model: Model;
  labels: number;
  certificate: Pick<Certificate, 'errorRate' | 'precision' | 'recall'> | null;
}

/** A table with its labels, and its best tree of depth 2. */
interface Case {
  table: Table;
  ones: number[];
  best: FitResult;
}

const COLUMN = { labelColumn: 'label' };
const widthOf = (interval?: readonly number[] | null): number => (interval ? interval[1] - interval[0] : 1);

/** The widths of the error, the precision and the recall ÷ Wilson's, and the mistakes ÷ the optimum. */
function ratiosOf({ model, labels, certificate }: Measured, { table, ones, best }: Case): number[] {
  const calls = predict(model, table);
  const [found, flagged, all] = [
    ones.filter((one, id) => one && calls[id]).length,
    calls.filter(Boolean).length,
    ones.filter(Boolean).length,
  ];
  const mistakes = flagged + all - 2 * found;
  const wilson = (hits: number, rows: number): number => wilsonWidth(hits / rows, (labels * rows) / ones.length);
  return [
    widthOf(certificate?.errorRate) / wilson(mistakes, ones.length),
    widthOf(certificate?.precision) / wilson(found, flagged),
    widthOf(certificate?.recall) / wilson(found, all),
    mistakes / best.mistakes,
  ];
}

const RUNS: Record<string, (own: Case, labels: number, seed: number) => Promise<number[]>> = {
  budget: async (own, budget, seed) => ratiosOf(await rehearse(own.table, { seed, budget }), own),
  stopped: async (own, labels, seed) => ratiosOf(await rehearse(own.table, { seed }, undefined, labels), own),
  check: async (own, budget, seed) =>
    ratiosOf({ ...own.best, ...(await check(own.best.model, own.table, COLUMN, { seed, budget })) }, own),
  async known(own, labels, seed) {
    const [uniform, ids] = [uniformSource(seed), new Set<number>()];
    while (ids.size < labels) ids.add(Math.floor(uniform() * own.ones.length));
    const known = Array.from(ids, (id) => ({ id, label: own.ones[id] }));
    const result = await check(own.best.model, own.table, COLUMN, { seed, budget: 0, known, knownRandom: true });
    return ratiosOf({ ...own.best, ...result, labels }, own);
  },
  async estimate({ table, ones }, budget, seed) {
    const { shares } = await estimate(table, COLUMN, { seed, budget });
    return [widthOf(shares[1].interval) / wilsonWidth(ones.filter(Boolean).length / ones.length, budget)];
  },
  /** Not against Wilson, but against the width before the budget was doubled. */
  async doubled({ table }, budget, seed) {
    const [before, after] = [
      await rehearse(table, { seed, budget }),
      await rehearse(table, { seed, earlierBudgets: [budget], budget: 2 * budget }),
    ].map(({ certificate }) => widthOf(certificate?.errorRate));
    return [after / before];
  },
};
const LABELS: Record<string, number[]> = { known: [500], doubled: [300, 500] };

/** Intervals against plain ones from as many labels, and the rule against the optimum, at depth 2. */
export async function measureIntervals({ data, seeds, only }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const runs = Object.keys(RUNS)
    .flatMap((how) => (LABELS[how] ?? [300, 1000]).map((labels) => ({ how, labels, medians: [] as number[][] })))
    .filter(({ how, labels }) => only.test(`${how} ${labels}`));
  const byColumn = (rows: number[][], of: (values: number[]) => number): number[] =>
    rows[0].map((_, i) => of(rows.map((row) => row[i])));
  printHeader('Run', 'Labels', 'Table', 'Width ÷ Wilson', 'Of the precision', 'Of the recall', 'Mistakes ÷ optimum');
  for (const name of TABLES) {
    const table = await readTable(join(data, 'tables', `${name}.csv`));
    const ones = Array.from({ length: table.rowCount }, (_, id) => Number(table.text(id, 'label')));
    const own = { table, ones, best: await fit(table, COLUMN) };
    for (const { how, labels, medians } of runs) {
      const ratios: number[][] = [];
      for (let seed = 1; seed <= seeds; seed++) ratios.push(await RUNS[how](own, labels, seed));
      medians.push(byColumn(ratios, median));
      printRow(how, labels, name, ...byColumn(ratios, median));
    }
  }
  for (const { how, labels, medians } of runs)
    printRow(how, labels, 'geometric mean', ...byColumn(medians, geometricMean));
}

/** How often a best guess at the error, from few labels, is far too kind. */
export async function checkGuesses({ data, seeds }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', 'Runs', 'Under a third of the truth', 'Median ÷ truth');
  for (const name of ['htru', 'occupancy']) {
    const table = await readTable(join(data, 'tables', `${name}.csv`));
    const ratios: number[] = [];
    for (let seed = 1; seed <= seeds; seed++) {
      const { estimate, model } = await rehearse(table, { budget: 150, seed });
      ratios.push((Number(estimate?.errorRate) * table.rowCount) / mistakesOf(model, table));
    }
    printRow(name, seeds, ratios.filter((ratio) => ratio < 1 / 3).length, median(ratios));
  }
}

interface CostBaseline {
  table: string;
  false_negative_cost: number;
  optimum: number;
  cart_random: number;
}

/** The whole table's cost after 500 labels, where a missed 1 costs more than a false alarm. */
export async function compareCosts({ data, seeds, only }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', 'Cost of a miss', 'Cost', 'Optimum', 'CART on random labels', '÷ optimum', 'Seeds below CART');
  const ratios: number[] = [];
  for (const baseline of await rowsOf<CostBaseline>(join(data, 'cost-baselines.csv'))) {
    const { table: name, false_negative_cost: falseNegativeCost, optimum, cart_random } = baseline;
    if (!only.test(name)) continue;
    const table = await readTable(join(data, 'tables', `${name}.csv`));
    const ignore = table.columnNames.filter((column) => ['label', 'PolicyNumber'].includes(column));
    const costs: number[] = [];
    for (let seed = 1; seed <= seeds; seed++) {
      const { model } = await rehearse(table, { depth: 2, budget: 500, seed, falseNegativeCost, ignore });
      let cost = 0;
      for (const [id, prediction] of predict(model, table).entries())
        if (prediction !== Number(table.text(id, 'label'))) cost += prediction === 1 ? 1 : falseNegativeCost;
      costs.push(cost);
    }
    ratios.push(median(costs) / optimum);
    printRow(
      name,
      falseNegativeCost,
      median(costs),
      optimum,
      cart_random,
      median(costs) / optimum,
      costs.filter((cost) => cost < cart_random).length,
    );
  }
  printRow('geometric mean', '', '', '', '', geometricMean(ratios));
}
