import { countAtMost, justBelow } from '../../../base/doubles.js';
import { levelOf, type RankedFeature } from '../../../solver/ranked-rows.js';
import type { Rule } from '../../../tree/rule.js';
import { type StumpRange, type StumpSet, stumpAt } from './stump-set.js';

/** Prices stumps on the points that surely reach one child of a block's root. */
export class Side {
  /** Units of work since the last `load`. */
  work = 0;
  private readonly points: Int32Array;
  private size = 0;
  private readonly leafCosts = [0, 0];
  /** By feature and code: the gains of that category, or of all values up to that code. Code 0 has none. */
  private readonly sums: Float64Array[];
  private readonly missingGains: number[] = [];
  private readonly summed: Uint8Array;

  constructor(
    private readonly features: readonly RankedFeature[],
    private readonly gains: Float64Array,
  ) {
    this.points = new Int32Array(gains.length);
    this.sums = features.map(({ levels }) => new Float64Array(levels.length + 1));
    this.summed = new Uint8Array(features.length);
  }

  load(parts: readonly ArrayLike<number>[]): void {
    const { points, gains } = this;
    let size = 0;
    let costOfZero = 0;
    let costOfOne = 0;
    for (const part of parts) {
      for (let i = 0; i < part.length; i++) {
        points[size++] = part[i];
        const gain = gains[part[i]];
        if (gain > 0) costOfZero += gain;
        else costOfOne -= gain;
      }
    }
    this.work = this.size = size;
    this.leafCosts[0] = costOfZero;
    this.leafCosts[1] = costOfOne;
    this.summed.fill(0);
  }

  cheapest({ leaves, ranges }: StumpSet): { rule: Rule; cost: number } {
    let best = { rule: 0 as Rule, cost: Infinity };
    for (const leaf of leaves) if (this.leafCosts[leaf] < best.cost) best = { rule: leaf, cost: this.leafCosts[leaf] };
    for (const range of ranges) {
      const { sums, offset, sign } = this.prices(range);
      const source = this.features[range.feature];
      let least = best.cost - offset;
      let at = NaN;
      if (range.ordered) {
        const last = countAtMost(source.levels, range.high);
        const first = countAtMost(source.levels, range.low);
        const found = leastBetween(sums, sign, first, last, least);
        if (found >= 0) {
          least = sign * sums[found];
          at = Math.max(range.low, levelOf(source, found));
        }
        this.work += (last - first) >> 1;
      }
      for (const category of range.categories) {
        const change = sign * sums[codeOf(source, category)];
        if (change >= least) continue;
        least = change;
        at = category;
      }
      if (!Number.isNaN(at)) best = { rule: stumpAt(range, at), cost: offset + least };
    }
    return best;
  }

  /** A subset that keeps every stump that costs at most `ceiling`. */
  within({ leaves, ranges }: StumpSet, ceiling: number): StumpSet {
    return {
      leaves: leaves.filter((leaf) => this.leafCosts[leaf] <= ceiling),
      ranges: ranges.flatMap((range) => this.narrow(range, ceiling) ?? []),
    };
  }

  private narrow(range: StumpRange, ceiling: number): StumpRange | undefined {
    const { sums, offset, sign } = this.prices(range);
    const source = this.features[range.feature];
    const isKept = (code: number): boolean => offset + sign * sums[code] <= ceiling;
    if (!range.ordered) {
      const categories = range.categories.filter((category) => isKept(codeOf(source, category)));
      if (categories.length === 0) return undefined;
      return categories.length === range.categories.length ? range : { ...range, categories };
    }
    let first = countAtMost(source.levels, range.low);
    let last = countAtMost(source.levels, range.high);
    while (first <= last && !isKept(first)) first++;
    if (first > last) return undefined;
    while (!isKept(last)) last--;
    // Code k stands for every threshold from level k up to, but not including, level k + 1.
    const low = Math.max(range.low, levelOf(source, first));
    const high = last < source.levels.length ? Math.min(range.high, justBelow(source.levels[last])) : range.high;
    return low === range.low && high === range.high ? range : { ...range, low, high };
  }

  /** The stump that cuts at a code costs `offset + sign * sums[code]`. */
  private prices({ feature, left, missingLeft }: StumpRange): { sums: Float64Array; offset: number; sign: number } {
    const sums = this.sums[feature];
    if (!this.summed[feature]) this.sumGains(feature);
    const sign = left ? -1 : 1;
    return { sums, sign, offset: this.leafCosts[1 - left] + (missingLeft ? sign * this.missingGains[feature] : 0) };
  }

  private sumGains(feature: number): void {
    const { points, size, gains } = this;
    const { codes, ordered } = this.features[feature];
    const sums = this.sums[feature].fill(0);
    addByCode(sums, codes, points, size, gains);
    this.missingGains[feature] = sums[0];
    sums[0] = 0;
    if (ordered) accumulate(sums);
    this.summed[feature] = 1;
    this.work += size + sums.length;
  }
}

/** A category that no labelled row has cuts off nothing, like code 0. */
export function codeOf({ levels }: RankedFeature, category: number): number {
  const code = countAtMost(levels, category);
  return code > 0 && levels[code - 1] === category ? code : 0;
}

// The three loops below take most of a run's time, and compile best as functions of their own.

function addByCode(sums: Float64Array, codes: Int32Array, points: Int32Array, size: number, gains: Float64Array): void {
  for (let i = 0; i < size; i++) sums[codes[points[i]]] += gains[points[i]];
}

function accumulate(sums: Float64Array): void {
  let total = sums[0];
  for (let code = 1; code < sums.length; code++) {
    total += sums[code];
    sums[code] = total;
  }
}

/** Where `sign * sums` is least, if that is below `bar`; else −1. */
function leastBetween(sums: Float64Array, sign: number, first: number, last: number, bar: number): number {
  let found = -1;
  let least = +bar;
  for (let code = first; code <= last; code++) {
    const value = sign * sums[code];
    if (value < least) {
      least = value;
      found = code;
    }
  }
  return found;
}
