export interface Bench {
  /** The folder of real tables. */
  data: string | undefined;
  seeds: number;
  /** A folder for generated tables and models. */
  scratch: string;
  /** The path of ConTree's binary. */
  contree?: string;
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
