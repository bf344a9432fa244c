import { appendFileSync, writeFileSync } from 'node:fs';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

const ROWS_PER_WRITE = 100_000;

/** Unrelated to the generator behind the learner's draws. */
export function uniformSource(seed: number): () => number {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}

/** Writes a CSV file whose last column, `label`, is the rule's answer, flipped with probability `noise`. */
export function writeTable(
  path: string,
  rows: number,
  noise: number,
  valuesOf: (row: number) => number[],
  rule: (x: number[]) => boolean,
): string {
  const uniform = uniformSource(1);
  writeFileSync(path, `${valuesOf(0).map((_, i) => `x${i}`)},label\n`);
  for (let first = 0; first < rows; first += ROWS_PER_WRITE) {
    const lines = Array.from({ length: Math.min(ROWS_PER_WRITE, rows - first) }, (_, i) => {
      const values = valuesOf(first + i);
      return `${values},${Number(rule(values) !== uniform() < noise)}\n`;
    });
    appendFileSync(path, lines.join(''));
  }
  return path;
}

export function gridPoint(row: number): number[] {
  return [Math.floor(row / 10_000), Math.floor(row / 100) % 100, row % 100];
}

/** All of {0..99}³, labelled by a rule of depth 2. */
export function writeGrid(path: string, noise: number): string {
  return writeTable(path, 1e6, noise, gridPoint, ([a, b, c]) => (a < 45 ? b > 30 : c < 60));
}

/** Distinct values, labelled by one threshold. */
export function writeLine(path: string, rows: number, noise: number): string {
  return writeTable(
    path,
    rows,
    noise,
    (row) => [row],
    ([x]) => x > 0.37 * rows,
  );
}
