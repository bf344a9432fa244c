import { allLabels, type Label } from '../base/label.js';
import type { Effort } from '../base/task.js';
import type { Rule } from '../tree/rule.js';
import type { RankedRows } from './ranked-rows.js';

/** `costs[label][row]` is what a row costs if a tree predicts that class, and `perLeaf` what each leaf does. Any real numbers. */
export type Costs = readonly ArrayLike<number>[] & { readonly perLeaf?: number };

export function withLeafCost(costs: Costs, perLeaf: number | undefined): Costs {
  return Object.assign([...costs], { perLeaf });
}

/** Costs under which a right answer costs nothing, and any wrong one `ifWrong(row)`. */
export function costsOfMistakes(
  classCount: number,
  labels: ArrayLike<Label>,
  ifWrong: (row: number) => number,
): Float64Array[] {
  const costs = allLabels(classCount).map(() => new Float64Array(labels.length));
  for (let row = 0; row < labels.length; row++) {
    const cost = ifWrong(row);
    for (let label = 0; label < classCount; label++) if (label !== labels[row]) costs[label][row] = cost;
  }
  return costs;
}

/** Of a tree of the greatest depth. */
export const MOST_LEAVES = 16;

export interface TreeClass {
  depth: number;
  /** No feature twice on a path. */
  distinctFeatures: boolean;
  /** Features that no split may use. */
  barred?: readonly number[];
}

export interface SearchLimits {
  effort: Effort;
  /** Only trees that cost less are of interest. */
  cutoff?: number;
  /** The search may end once its tree is within this much of its lower bound. */
  slack?: number;
}

export interface Solution<H = Rule> {
  rule: H;
  /** What `rule` costs. */
  cost: number;
  /** No tree costs less, however the search ended. */
  lower: number;
}

/** Costs in the form that the searches use: a tree costs |gain| for each point that it gets "wrong", and its splits. */
export interface Gains {
  /** For each point, what predicting 1 saves over predicting 0. */
  gains: Float64Array;
  perSplit: number;
}

/**
 * Rounds costs down to multiples of a power of two, so small that their total is about 2⁵⁰ of them. All later sums
 * are then exact, and a lower bound for the rounded costs is one for the true costs. Whole numbers stay as they are.
 * `base` is what every tree costs on top, its first leaf included.
 */
export function toGains({ points, pointOf }: RankedRows, costs: Costs): Gains & { base: number } {
  const { 0: ifZero, 1: ifOne, perLeaf = 0 } = costs;
  let total = MOST_LEAVES * Math.abs(perLeaf);
  for (let row = 0; row < pointOf.length; row++) total += Math.abs(ifZero[row]) + Math.abs(ifOne[row]);
  const unit = 2 ** Math.max(-1000, Math.ceil(Math.log2(total)) - 50);
  const gains = new Float64Array(points);
  const perSplit = Math.floor(perLeaf / unit) * unit;
  let base = perSplit;
  for (let row = 0; row < pointOf.length; row++) {
    const zero = Math.floor(ifZero[row] / unit) * unit;
    base += zero;
    gains[pointOf[row]] += zero - Math.floor(ifOne[row] / unit) * unit;
  }
  for (let point = 0; point < points; point++) base -= Math.max(0, gains[point]);
  return { base, gains, perSplit };
}
