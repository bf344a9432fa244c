import type { Label } from '../../../base/label.js';
import type { Feature } from '../../../pool/pool.js';
import { isOrdered } from '../../../table/column.js';
import type { Rule, Split } from '../../../tree/rule.js';

/** Splits on one feature that differ only in `at`, which is anywhere from `low` to `high`. */
export interface SplitRange extends Omit<Split, 'at'> {
  low: number;
  high: number;
}

/** Stumps that predict `left` on the left and the other label on the right. */
export interface StumpRange extends SplitRange {
  left: Label;
  /** For a category feature, the values of `at`, ascending. They take the place of `low` and `high`. */
  categories: number[];
}

/** A set of trees with at most one split. */
export interface StumpSet {
  leaves: Label[];
  /** In the order of `slotOf`, with at most one range to a slot. */
  ranges: StumpRange[];
}

/** The values of `at` that a category feature offers. −∞ asks "is it missing?". */
export function categoriesOf({ categories = [], hasMissing }: Feature, missingLeft: boolean): number[] {
  return [...(hasMissing && missingLeft ? [-Infinity] : []), ...categories.keys()];
}

/** Every split of the class, apart from those that differ only on missing values that the table does not have. */
export function allSplitRanges(features: readonly Feature[], used: readonly number[]): SplitRange[] {
  const ranges = features.flatMap((type, feature) =>
    (type.hasMissing ? [false, true] : [false]).map((missingLeft) => ({
      feature,
      ordered: isOrdered(type),
      missingLeft,
      low: -Infinity,
      high: Number.MAX_VALUE,
    })),
  );
  return ranges.filter(({ feature }) => !used.includes(feature));
}

export function allStumps(features: readonly Feature[], used: readonly number[]): StumpSet {
  const ranges = allSplitRanges(features, used).flatMap((range) => {
    const categories = range.ordered ? [] : categoriesOf(features[range.feature], range.missingLeft);
    return ([0, 1] as const).map((left) => ({ ...range, left, categories }));
  });
  return { leaves: [0, 1], ranges };
}

export function stumpAt({ feature, ordered, missingLeft, left }: StumpRange, at: number): Rule {
  return { split: { feature, ordered, at, missingLeft }, left, right: left ? 0 : 1 };
}

export function anyStump({ leaves, ranges: [range] }: StumpSet): Rule {
  return leaves[0] ?? stumpAt(range, range.ordered ? range.low : range.categories[0]);
}

export function rangeContains(range: SplitRange, { feature, missingLeft, at }: Split): boolean {
  return range.feature === feature && range.missingLeft === missingLeft && range.low <= at && at <= range.high;
}

export function setContains({ leaves, ranges }: StumpSet, rule: Rule): boolean {
  if (typeof rule === 'number') return leaves.includes(rule);
  const { split, left, right } = rule;
  return ranges.some(
    (range) =>
      range.left === left &&
      right === 1 - left &&
      rangeContains(range, split) &&
      (range.ordered || range.categories.includes(split.at)),
  );
}

/** A set that holds both. */
export function hullOf(a: StumpSet, b: StumpSet): StumpSet {
  if (a === b) return a;
  const slots: StumpRange[] = [];
  for (const range of [...a.ranges, ...b.ranges]) {
    const other = slots[slotOf(range)];
    slots[slotOf(range)] = other ? hullOfRanges(other, range) : range;
  }
  return { leaves: [...new Set([...a.leaves, ...b.leaves])], ranges: slots.filter(Boolean) };
}

function slotOf({ feature, missingLeft, left }: StumpRange): number {
  return 4 * feature + (missingLeft ? 2 : 0) + left;
}

function hullOfRanges(a: StumpRange, b: StumpRange): StumpRange {
  if (a === b) return a;
  if (a.ordered) return { ...a, low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
  return { ...a, categories: [...new Set([...a.categories, ...b.categories])].sort((x, y) => x - y) };
}
