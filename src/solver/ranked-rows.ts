import type { FeatureValues } from '../tree/rule.js';
import { type Ranks, Sorter } from './sorting.js';

export interface RankedFeature {
  ordered: boolean;
  /** The distinct values, ascending. */
  levels: Float64Array;
  /** For each point: 0 if its value is missing, else 1 + the value's position in `levels`. */
  codes: Int32Array;
  /** The points by rising code. */
  order: Int32Array;
}

/** Rows prepared for any number of solves: sorted once by each feature, with identical rows merged into points. */
export interface RankedRows {
  points: number;
  /** The point of each row. */
  pointOf: Int32Array;
  features: RankedFeature[];
}

export function rankRows(values: FeatureValues, ordered: readonly boolean[], rows: number): RankedRows {
  const sorter = new Sorter(rows);
  const ranks = ordered.map((_, feature) => sorter.rank(values[feature]));
  // A stable sort by each feature in turn puts identical rows side by side.
  const sorted = ranks.reduce(
    (order, { levels, codes }) => sorter.sortByCode(order, codes, levels.length),
    identity(rows),
  );
  const pointOf = new Int32Array(rows);
  const examples = new Int32Array(rows);
  let points = 0;
  for (let i = 0; i < rows; i++) {
    if (i === 0 || differ(ranks, sorted[i], sorted[i - 1])) examples[points++] = sorted[i];
    pointOf[sorted[i]] = points - 1;
  }
  const everyPoint = identity(points);
  const features = ranks.map(({ levels, codes: rowCodes }, feature) => {
    const codes = pick(rowCodes, examples, points);
    return { ordered: ordered[feature], levels, codes, order: sorter.sortByCode(everyPoint, codes, levels.length) };
  });
  sorter.release();
  return { points, pointOf, features };
}

/** The threshold or category of a code. Code 0 gives the split "is missing". */
export function levelOf({ levels }: RankedFeature, code: number): number {
  return code === 0 ? -Infinity : levels[code - 1];
}

function differ(ranks: readonly Ranks[], row: number, other: number): boolean {
  for (let f = 0; f < ranks.length; f++) if (ranks[f].codes[row] !== ranks[f].codes[other]) return true;
  return false;
}

function pick(codes: Int32Array, rows: Int32Array, size: number): Int32Array {
  const picked = new Int32Array(size);
  for (let i = 0; i < size; i++) picked[i] = codes[rows[i]];
  return picked;
}

function identity(size: number): Int32Array {
  const items = new Int32Array(size);
  for (let i = 0; i < size; i++) items[i] = i;
  return items;
}
