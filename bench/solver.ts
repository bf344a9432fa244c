import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Timing } from './solver-run.js';
import { type Bench, NEEDS_DATA, printHeader, printRow } from './suite.js';

const TABLES = ['skin', 'occupancy', 'htru', 'magic', 'rice', 'eeg'];
const CLASS_TABLES = ['page', 'segment', 'avila'];
const SAMPLE_ROWS = 2000;
/** ConTree is ended after about this much CPU time, and the run counts as the time that it had, at most this. */
const CAP_SECONDS = { twoClasses: 30, more: 120 };
const KILLED = 128 + constants.signals.SIGKILL;
const SOLVER_RUN = fileURLToPath(new URL('./solver-run.js', import.meta.url));

/** Times our solver and ConTree on the same files, one process at a time. */
export async function raceConTree(bench: Bench): Promise<void> {
  raceOn(TABLES, [SAMPLE_ROWS, Infinity], CAP_SECONDS.twoClasses, bench);
}

/** The same on tables with more than two classes. */
export async function raceOnClasses(bench: Bench): Promise<void> {
  raceOn(CLASS_TABLES, [Infinity], CAP_SECONDS.more, bench);
}

function raceOn(
  tables: readonly string[],
  sizes: readonly number[],
  cap: number,
  { data, scratch, contree }: Bench,
): void {
  if (!data) return void console.log(NEEDS_DATA);
  if (!contree) console.log('Without --contree, only our solver is timed.\n');
  for (const depth of [2, 3]) {
    for (const size of sizes) {
      console.log(`Depth ${depth}, ${size === Infinity ? 'whole tables' : `${size} rows`}:\n`);
      const columns = ['First run (CPU s)', 'Later runs (CPU s)', ...(depth > 2 ? ['Two threads (wall s)'] : [])];
      printHeader('Table', 'Mistakes', 'ConTree (CPU s)', ...columns);
      const speedUps = tables.map((table) => {
        const file = join(scratch, `${table}.txt`);
        writeFileSync(file, labelFirst(readFileSync(join(data, 'tables', `${table}.csv`), 'utf8'), size));
        return race(table, file, depth, contree, cap);
      });
      const means = columns.map((_, i) => `${geometricMean(speedUps.map((row) => row[i])).toFixed(1)}×`);
      if (contree) printRow('Speed-up, geometric mean', '', '', ...means);
      console.log();
    }
  }
}

/** Prints one row, and returns how many times faster than ConTree each of our runs was. */
function race(table: string, file: string, depth: number, contree: string | undefined, cap: number): number[] {
  const peer = contree ? timeConTree(contree, file, depth, cap) : undefined;
  const one = timeOurs(file, depth, 1);
  const two = depth > 2 ? timeOurs(file, depth, 2) : undefined;
  const agree = (peer?.mistakes ?? one.mistakes) === one.mistakes && (two ?? one).tree === one.tree;
  if (!agree) process.exitCode = 1;
  const seconds = [one.firstCpu, one.laterCpu, ...(two ? [two.firstWall] : [])];
  printRow(
    table,
    agree ? one.mistakes : `DIFFER: ${one.mistakes}, ${two?.mistakes} on two threads, ${peer?.mistakes} by ConTree`,
    peer ? `${peer.mistakes === undefined ? 'over ' : ''}${peer.seconds.toPrecision(2)}` : '',
    ...seconds.map((time) => time.toPrecision(2)),
  );
  return seconds.map((time) => (peer?.seconds ?? NaN) / time);
}

/** ConTree's format, from evenly spaced rows of a CSV file whose last column is the label: 0, 1 or c0, c1 and so on. */
function labelFirst(csv: string, size: number): string {
  const lines = csv.trim().split(/\r?\n/).slice(1);
  const length = Math.min(size, lines.length);
  return Array.from({ length }, (_, i) => {
    const cells = lines[Math.floor((i * lines.length) / length)].split(',');
    return `${cells.pop()?.replace('c', '')} ${cells.join(' ')}\n`;
  }).join('');
}

function timeOurs(file: string, depth: number, threads: number): Timing {
  return JSON.parse(execFileSync(process.execPath, [SOLVER_RUN, file, `${depth}`, `${threads}`], { encoding: 'utf8' }));
}

interface PeerRun {
  seconds: number;
  /** Absent if the run reached the cap. */
  mistakes?: number;
}

/** A run at depth 0 only reads and sorts, and its time is taken off. */
function timeConTree(contree: string, file: string, depth: number, cap: number): PeerRun {
  const { seconds, mistakes } = runConTree(contree, file, depth, cap);
  if (mistakes === undefined) return { seconds: Math.min(seconds, cap) };
  return { seconds: Math.max(0.001, seconds - runConTree(contree, file, 0, cap).seconds), mistakes };
}

/** ConTree's own clock and limit go by the wall, which a busy machine stretches. The shell's go by CPU time. */
function runConTree(contree: string, file: string, depth: number, cap: number): PeerRun {
  const script = `ulimit -t ${cap}; TIMEFORMAT='CPU %3U %3S'; time "$@"`;
  const command = [contree, '-file', file, '-max-depth', `${depth}`];
  const env = { ...process.env, LC_ALL: 'C' };
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], { encoding: 'utf8', env });
  const [, user, system] = /^CPU (\S+) (\S+)$/m.exec(stderr) ?? [];
  const seconds = Number(user) + Number(system);
  const mistakes = /^Misclassification score: (\d+)$/m.exec(stdout)?.[1];
  if (mistakes !== undefined) return { seconds, mistakes: Number(mistakes) };
  // The limit is checked against sampled time, so it can strike a little early.
  if (status === KILLED && seconds > cap / 2) return { seconds };
  throw new Error(`${command.join(' ')} failed:\n${stdout}${stderr}`);
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((total, value) => total + Math.log(value), 0) / values.length);
}
