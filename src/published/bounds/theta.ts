import { parseOptions, wholeNumber } from '../../base/options.js';
import { atLeastOne, GRID_TREES, type GridTrees, gridRows } from './parameters.js';

export interface GridThetaBounds {
  lower: number;
  upper: number;
  /** Theorem 1.1's lower bound with its stated constants. Null unless depth ≤ features and width > 4. */
  publishedLower: number | null;
}

const WEIGHTED_GRID = { ...GRID_TREES, weightRatio: atLeastOne.default(1) };
const POINTS = { rows: wholeNumber(1), features: wholeNumber(1) };

/**
 * Theorem 1.1 with explicit constants, as argued in docs/bounds.md. `weightRatio` is the greatest row weight over the
 * least, 1 by default, and moves θ by at most that factor (Theorem D.14).
 */
export function gridThetaBounds(options: GridTrees & { weightRatio?: number }): GridThetaBounds {
  const { weightRatio, ...grid } = parseOptions(WEIGHTED_GRID, options);
  const { width, features } = grid;
  const rows = gridRows(grid);
  const depth = Math.min(grid.depth, features);
  const half = Math.floor(width / 2);
  const lower = (2 ** depth * tuplesWithProductAtMost(half, depth)) / half;
  const upper = 4 ** depth * choose(features, depth) * harmonicBound(width) ** (depth - 1);
  return {
    lower: Math.max(1, lower / weightRatio),
    upper: Math.min(rows, upper) * weightRatio,
    publishedLower: grid.depth <= features && width > 4 ? publishedLower(grid) / weightRatio : null,
  };
}

/** Theorem 3.6: on any distinct points, trees of depth 2 or more that may repeat a feature have at least this θ. */
export function freeTreeThetaLowerBound(options: { rows: number; features: number }): number {
  const { rows, features } = parseOptions(POINTS, options);
  return ((1 - 2 ** -features) / 2) * rows ** (1 / features);
}

function publishedLower({ width, features, depth }: GridTrees): number {
  let bound = 2 ** -features;
  for (let i = 2; i <= depth; i++) bound *= (features * Math.log(width / 4)) / (depth * i);
  return bound;
}

function choose(n: number, k: number): number {
  let ways = 1;
  for (let i = 1; i <= k; i++) ways = (ways * (n - k + i)) / i;
  return ways;
}

/** At least 1 + 1/2 + … + 1/n: the sum of the first terms, and an integral for the rest. */
function harmonicBound(n: number): number {
  const summed = Math.min(n, 10_000);
  let total = Math.log(n / summed);
  for (let i = summed; i >= 1; i--) total += 1 / i;
  return total;
}

/** Counts tuples of whole numbers of at least 1. First entries that leave the same quotient are counted together. */
function tuplesWithProductAtMost(limit: number, length: number, known = new Map<number, number>()): number {
  if (length === 1) return limit;
  const key = length * 2 ** 32 + limit;
  let tuples = known.get(key);
  if (tuples !== undefined) return tuples;
  tuples = 0;
  for (let first = 1; first <= limit; ) {
    const quotient = Math.floor(limit / first);
    const next = Math.floor(limit / quotient) + 1;
    tuples += (next - first) * tuplesWithProductAtMost(quotient, length - 1, known);
    first = next;
  }
  known.set(key, tuples);
  return tuples;
}
