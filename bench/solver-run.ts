// Times one search in a fresh process, sorting included: solver-run.js FILE DEPTH THREADS
import { readFileSync } from 'node:fs';
import { median } from './suite.js';

export interface Timing {
  mistakes: number;
  tree: string;
  /** Seconds. The first run pays for compiling the code too. */
  firstCpu: number;
  firstWall: number;
  /** The median of later runs. Those of a long search would differ little, so there it repeats `firstCpu`. */
  laterCpu: number;
}

const LATER_RUNS = 9;
const SECONDS_FOR_LATER_RUNS = 2;

// The package does not export these.
const internal = (path: string): string => new URL(`../../dist/${path}.js`, import.meta.url).href;
const { withThreads }: typeof import('../dist/threads/search-threads.js') = await import(
  internal('threads/search-threads')
);
const { rankRows }: typeof import('../dist/solver/ranked-rows.js') = await import(internal('solver/ranked-rows'));
const { solve }: typeof import('../dist/solver/solve.js') = await import(internal('solver/solve'));
const { Effort, run }: typeof import('../dist/base/task.js') = await import(internal('base/task'));

const [depth, threads] = process.argv.slice(3).map(Number);
const rows = readFileSync(process.argv[2], 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(' ').map(Number));
const [labels, ...values] = rows[0].map((_, column) => Float64Array.from(rows, (row) => row[column]));
const classCount = 1 + labels.reduce((a, b) => Math.max(a, b));
const costs = Array.from({ length: classCount }, (_, called) => labels.map((label) => Number(label !== called)));

async function search(): Promise<{ mistakes: number; tree: string; cpu: number; wall: number }> {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  const ranked = rankRows(
    values,
    values.map(() => true),
    labels.length,
  );
  const limits = { effort: new Effort(), queueFor: withThreads(threads) };
  const { rule, cost } = await run(solve(ranked, costs, { depth, distinctFeatures: false }, limits));
  const { user, system } = process.cpuUsage(usage);
  return {
    mistakes: cost,
    tree: JSON.stringify(rule),
    cpu: (user + system) / 1e6,
    wall: (performance.now() - start) / 1e3,
  };
}

// Lets the compiler and the garbage collector finish with the reading, as their threads' time counts too.
await new Promise((resolve) => setTimeout(resolve, 200));
const { mistakes, tree, cpu, wall } = await search();
const repeats = threads > 1 ? 0 : Math.min(LATER_RUNS, Math.floor(SECONDS_FOR_LATER_RUNS / cpu));
const later: number[] = [];
while (later.length < repeats) later.push((await search()).cpu);
const laterCpu = repeats > 0 ? median(later) : cpu;
console.log(JSON.stringify({ mistakes, tree, firstCpu: cpu, firstWall: wall, laterCpu } satisfies Timing));
