import { sum } from '../base/doubles.js';
import { type ColumnType, isOrdered } from '../table/column.js';
import { holdersOf, isHolder } from '../table/text/word-index.js';
import { roundest } from '../tree/roundest.js';
import type { Rule } from '../tree/rule.js';
import type { KeySeed, Pool, Sample } from './pool.js';
import { quantilesOf } from './pool.js';
import { leavesOf } from './region.js';

/** How a column's values are spread, from a random sample by weight. It lets a later table be compared with this one. */
export interface ColumnProfile {
  name: string;
  missing: number;
  /** The share of the rows up to each of some values, in each of the commonest categories, or with each of a rule's words. */
  shares: [value: number | string, share: number][];
}

/** Runs derive their seeds by hashing, so this one is unrelated to their draws. */
export const DISPLAY_SEED: KeySeed = [0, 0];
/** Two such samples of one column differ by more than 0.04 in some share less than once in a thousand. */
const SAMPLE_SIZE = 5000;
const PARTS = 20;

const samples = new WeakMap<Pool, Sample>();

/** A sample for describing the table. It is the same in every run. */
export async function displaySample(pool: Pool): Promise<Sample> {
  const sample = samples.get(pool) ?? (await pool.sample(DISPLAY_SEED, SAMPLE_SIZE));
  samples.set(pool, sample);
  return sample;
}

/** Given a column's `shares`, the new ones are for the same values. */
export async function profileOf(
  pool: Pool,
  columns: readonly Pick<ColumnType, 'name' | 'words'>[] | readonly ColumnProfile[],
): Promise<ColumnProfile[]> {
  const { values, standsFor } = await displaySample(pool);
  const total = sum(standsFor);
  return columns.map((column) => {
    const feature = pool.features.findIndex(({ name }) => name === column.name);
    const { kind, categories = [], words = [], index } = pool.features[feature];
    const xs = values[feature];
    const shareOf = (test: (x: number) => boolean): number =>
      Math.round((1e4 * sum(standsFor.filter((_, row) => test(xs[row])))) / total) / 1e4;
    const given = 'shares' in column ? column.shares.map(([value]) => value) : undefined;
    const profile = { name: column.name, missing: shareOf(Number.isNaN) };
    if (isOrdered(pool.features[feature])) {
      const cuts = (given as number[]) ?? cutsOf(xs, kind);
      return { ...profile, shares: cuts.map((at) => [at, shareOf((x) => x <= at)]) };
    }
    if (index) {
      const asked = (given as string[]) ?? (column as ColumnType).words ?? [];
      const shareWith = (word: string): number => {
        const holders = holdersOf(index, words.indexOf(word));
        return shareOf((x) => isHolder(holders, x));
      };
      return { ...profile, shares: asked.map((word) => [word, shareWith(word)]) };
    }
    const names = (given as string[]) ?? [...new Set(xs)].flatMap((x) => categories[x] ?? []);
    const shares = names.map((name): [string, number] => {
      const position = categories.indexOf(name);
      return [name, shareOf((x) => x === position)];
    });
    return { ...profile, shares: given ? shares : shares.sort((a, b) => b[1] - a[1]).slice(0, PARTS) };
  });
}

/** Round values between the quantiles, which are themselves cells of the table. */
function cutsOf(xs: Float64Array, kind: ColumnType['kind']): number[] {
  const greatest = xs.filter((x) => !Number.isNaN(x)).reduce((most, x) => Math.max(most, x), -Infinity);
  const ends = [...new Set([...quantilesOf(xs, PARTS), greatest])];
  return ends.slice(1).map((high, i) => roundest(kind, ends[i], high));
}

export { leavesOf };

/** The rows in each leaf, left before right. */
export async function measureLeaves(rule: Rule, pool: Pool): Promise<{ leafRows: number[] }> {
  const sizes = await Promise.all(leavesOf(rule).map(({ box }) => pool.measure({ yes: [box], no: [[]] })));
  return { leafRows: sizes.map(({ rows }) => rows) };
}
