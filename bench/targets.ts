import { join } from 'node:path';
import { fit, type LearnerOptions, type Table } from 'asktree';
import { readTable } from 'asktree/node';
import { gridPoint, uniformSource, writeGrid, writeTable } from './generate.js';
import { linePlot, type Series } from './plot.js';
import { rehearse } from './rehearse.js';
import { type Bench, geometricMean, median, NEEDS_DATA, printHeader, printRow, rowsOf, savePlot } from './suite.js';
import { isTrue, mistakesOf } from './truth.js';

interface Target {
  table: string;
  depth: number;
  bins: string | number;
  region: string;
  median_labels: number;
}

/** The median labels to certify, and the runs whose certificate all the labels refute. */
async function labelsToCertify(
  table: Table,
  options: LearnerOptions,
  seeds: number,
): Promise<{ labels: number; wrong: number }> {
  const { depth, bins } = options;
  const best = (await fit(table, { labelColumn: 'label', depth, bins })).mistakes;
  const labels: number[] = [];
  let wrong = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const { certificate, model, ...result } = await rehearse(table, { ...options, seed });
    labels.push(result.labels);
    wrong += Number(!certificate || !isTrue(certificate, mistakesOf(model, table), best, table.rowCount));
  }
  return { labels: median(labels), wrong };
}

/** Labels to certify, against those of an untuned prototype of the same method. */
export async function compareTargets({ data, seeds, only, scratch }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const targets = (await rowsOf<Target>(join(data, 'label-targets.csv'))).filter(
    ({ region }) => region === 'shrinking',
  );
  const ratios: number[][] = [[], []];
  printHeader('Case', 'Prototype', 'With checks', 'Without', 'Wrong');
  for (const { table: name, depth, bins: stated, median_labels: target } of targets) {
    const noise = /^grid-(.*)/.exec(name)?.[1];
    const bins = Number(stated) || undefined;
    const title = `${name}, depth ${depth}`;
    if (!only.test(title)) continue;
    const path = noise ? writeGrid(join(scratch, 'grid.csv'), Number(noise)) : join(data, 'tables', `${name}.csv`);
    const table = await readTable(path);
    const both = [
      await labelsToCertify(table, { depth, bins }, seeds),
      await labelsToCertify(table, { depth, bins, checkShare: 0 }, seeds),
    ];
    for (const [i, { labels }] of both.entries()) ratios[i].push(labels / target);
    printRow(title, target, ...both.map(({ labels }) => labels), both[0].wrong + both[1].wrong);
  }
  printRow('geometric mean ÷ prototype', '', ...ratios.map(geometricMean), '');
}

/** A rule that needs all eight leaves, on a million rows with 1% noise. */
export async function certifyEightLeaves({ seeds, scratch }: Bench): Promise<void> {
  const rule = ([a, b, c]: number[]): boolean => (a < 45 ? (b < 30 ? c < 60 : c > 25) : c < 50 ? b > 70 : b < 40);
  const table = await readTable(writeTable(join(scratch, 'grid.csv'), 1e6, 0.01, gridPoint, rule));
  const { labels, wrong } = await labelsToCertify(table, { depth: 3 }, seeds);
  printHeader('Labels', 'Wrong');
  printRow(labels, wrong);
}

/** Labels against the size of the table, for a rule of depth 2 on three continuous columns. */
export async function plotGrowth(bench: Bench): Promise<void> {
  const series: Series[] = [];
  printHeader('Noise', 'Rows', 'Labels');
  for (const noise of [0, 0.05]) {
    const points: Series['points'] = [];
    for (const rows of [1e4, 1e5, 1e6, 1e7]) {
      const uniform = uniformSource(2);
      const valuesOf = (): number[] => [0, 1, 2].map(() => Math.floor(1e9 * uniform()) / 1e7);
      const path = writeTable(join(bench.scratch, 'growth.csv'), rows, noise, valuesOf, ([a, b, c]) =>
        a < 45 ? b > 30 : c < 60,
      );
      const table = await readTable(path);
      const labels: number[] = [];
      for (let seed = 1; seed <= bench.seeds; seed++) labels.push((await rehearse(table, { seed })).labels);
      points.push([rows, median(labels)]);
      printRow(noise, rows, median(labels));
    }
    series.push({ name: `${100 * noise}% noise`, points });
  }
  const y = {
    label: 'labels',
    domain: [0, 1.1 * Math.max(...series.flatMap(({ points }) => points.map(([, n]) => n)))] as [number, number],
  };
  savePlot(
    bench,
    'growth',
    linePlot([{ title: 'Labels to certify, depth 2', x: { label: 'rows', log: true }, y, series }], 1),
  );
}
