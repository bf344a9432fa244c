import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type FitResult, type LearnResult, parseModel, predict, type Table } from 'asktree';
import { readTable } from 'asktree/node';
import { uniformSource } from './generate.js';
import { PageServer } from './page-server.js';
import { runCli } from './run-cli.js';
import { type Bench, median, NEEDS_DATA, percentile, printHeader, printRow, rowsOf, timed } from './suite.js';

interface Baseline {
  table: string;
  positive: string;
  lr_300_random: number;
  cart16_300_random: number;
}

const BUDGET = 300;
const GROWN = ['--text', 'text', '--leaves', 16, '--budget', BUDGET];
const THINKING_MS = 250;
const MEASURES = ['Error, %', 'Proven at most, %', 'CPU seconds', 'MB'];

/** One run of the whole command, as `MEASURES`. */
function grow(path: string, table: Table, positive: string, seed: number, scratch: string): number[] {
  const out = join(scratch, 'model.json');
  const oracle = ['--label-column', 'label', '--positive', positive];
  const { result, cpuSeconds, megabytes } = runCli<LearnResult>(
    'learn',
    path,
    ...oracle,
    ...GROWN,
    '--seed',
    seed,
    '--out',
    out,
  );
  const calls = predict(parseModel(readFileSync(out, 'utf8')), table);
  const error = calls.filter((call, id) => call !== Number(table.text(id, 'label') === positive)).length / calls.length;
  const [low, high] = result.certificate?.errorRate ?? [0, 1];
  if (error < low || error > high) console.log(`Seed ${seed}: ${error} is outside ${low} to ${high}.`);
  return [100 * error, 100 * high, cpuSeconds, megabytes];
}

export async function growOnText({ data, seeds, only, scratch }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', ...MEASURES, 'Worst error, %', 'Regression, %', 'CART, %');
  for (const { table: name, positive, ...peers } of await rowsOf<Baseline>(join(data, 'text-baselines.csv'))) {
    if (!only.test(`${name}, ${positive}`)) continue;
    const path = join(data, 'tables', `${name}.csv`);
    const table = await readTable(path);
    const runs = Array.from({ length: seeds }, (_, i) => grow(path, table, positive, i + 1, scratch));
    printRow(
      `${name}, ${positive}`,
      ...MEASURES.map((_, i) => median(runs.map((run) => run[i]))),
      Math.max(...runs.map(([error]) => error)),
      100 * peers.lr_300_random,
      100 * peers.cart16_300_random,
    );
  }
}

export async function fitOnWordsAndSets({ data }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', 'Options', 'Mistakes', 'CPU seconds', 'MB');
  for (const [name, options] of [
    ['sms', '--text text --depth 2'],
    ['mushroom', '--depth 2'],
    ['mushroom', '--category-sets --depth 1'],
    ['mushroom', '--category-sets --depth 2'],
  ]) {
    const path = join(data, 'tables', `${name}.csv`);
    const { result, cpuSeconds, megabytes } = runCli<FitResult>(
      'fit',
      path,
      '--label-column',
      'label',
      ...options.split(' '),
    );
    printRow(name, options, result.mistakes, cpuSeconds, megabytes);
  }
}

/** Each is one of the messages of sms with a word of another added, so that few are alike. */
async function writeMillionTexts(data: string, scratch: string): Promise<string> {
  const rows = await rowsOf<{ text: string; label: number }>(join(data, 'tables', 'sms.csv'));
  const uniform = uniformSource(1);
  const pick = <T>(list: readonly T[]): T => list[Math.floor(uniform() * list.length)];
  const lines = Array.from({ length: 1e6 }, () => {
    const { text, label } = pick(rows);
    return `"${`${text} ${pick(pick(rows).text.split(' '))}`.replaceAll('"', '""')}",${label}\n`;
  });
  const path = join(scratch, 'million.csv');
  writeFileSync(path, `text,label\n${lines.join('')}`);
  return path;
}

export async function growOnMillionTexts({ data, scratch }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  const path = await writeMillionTexts(data, scratch);
  printHeader(...MEASURES);
  printRow(...grow(path, await readTable(path), '1', 1, scratch));
}

/** The wait for the next row through the page's API, for a labeller far quicker than any reader. */
export async function timeLabellingText({ data, only, scratch }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Table', 'Median ms', '99th percentile', 'Longest');
  for (const name of ['sms', 'banking', 'million'].filter((each) => only.test(each))) {
    const path = name === 'million' ? await writeMillionTexts(data, scratch) : join(data, 'tables', `${name}.csv`);
    const table = await readTable(path);
    const server = await PageServer.start(
      path,
      '--project',
      join(scratch, name),
      '--ignore',
      'label',
      ...GROWN,
      '--seed',
      1,
    );
    const by = 'Labeller';
    const waits: number[] = [];
    for (let { card } = await server.next(by); card && waits.length < BUDGET - 1; ) {
      const answer = { by, id: card.id, label: Number(['1', 'cards'].includes(table.text(card.id, 'label'))) };
      await setTimeout(THINKING_MS);
      const { result, seconds } = await timed(
        async () => (await server.call('answer', answer)).card ?? (await server.next(by)).card,
      );
      waits.push(1000 * seconds);
      card = result;
    }
    await server.kill();
    printRow(name, ...[median(waits), percentile(waits, 0.99), Math.max(...waits)].map(Math.round));
  }
}
