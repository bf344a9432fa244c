import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from 'asktree/node';

export interface Bench {
  /** The folder of real tables. */
  data: string | undefined;
  seeds: number;
  /** The cases to run, by name. */
  only: RegExp;
  /** A folder for generated tables and models. */
  scratch: string;
  /** The path of ConTree's binary. */
  contree?: string;
  /** The folder to draw plots into. */
  plots?: string;
}

export type Suite = (bench: Bench) => Promise<void>;

export const NEEDS_DATA = 'Skipped: this needs --data.';

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function printRow(...cells: (string | number)[]): void {
  const texts = cells.map((cell) =>
    typeof cell === 'number' ? cell.toLocaleString('en-US', { maximumFractionDigits: 3 }) : cell,
  );
  console.log(`| ${texts.join(' | ')} |`);
}

export function printHeader(...names: string[]): void {
  printRow(...names);
  console.log(`|${'---|'.repeat(names.length)}`);
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((total, x) => total + Math.log(x), 0) / values.length);
}

export async function rowsOf<T>(path: string): Promise<T[]> {
  const table = await readTable(path);
  return Array.from({ length: table.rowCount }, (_, id) => table.row(id) as T);
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export async function timed<T>(work: () => T | Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  return { result: await work(), seconds: (performance.now() - start) / 1000 };
}

export function savePlot({ plots }: Bench, name: string, svg: string): void {
  if (plots) writeFileSync(join(plots, `${name}.svg`), svg);
}
