import { countAtMost, justBelow } from '../../../base/doubles.js';
import { levelOf, type RankedRows } from '../../../solver/ranked-rows.js';
import { applyRule, type Rule } from '../../../tree/rule.js';
import { codeOf } from './side.js';
import type { SplitRange } from './stump-set.js';

/** The points that every root of a range sends left, that every one sends right, and the others by rising value. */
export interface Division {
  left: Int32Array[];
  right: Int32Array[];
  between: Int32Array;
}

export interface Settlement {
  /** The better end of the range, and what the points between the sides cost with it. */
  at: number;
  cost: number;
  /**
   * What halving the range may bring to light: the cost of those points under either child, or of all the points
   * that share one value, which no tree with a single threshold could get wrong for free.
   */
  doubt: number;
}

/** Ranked rows, as ranges of roots divide them. */
export class Points {
  private readonly values: Float64Array[];
  /** By feature and code: how many points have at most that code. */
  private readonly ends: Int32Array[];

  constructor(readonly ranked: RankedRows) {
    this.values = ranked.features.map(({ levels, codes }) => {
      const values = new Float64Array(codes.length);
      for (let point = 0; point < codes.length; point++)
        values[point] = codes[point] > 0 ? levels[codes[point] - 1] : NaN;
      return values;
    });
    this.ends = ranked.features.map(({ levels, codes, order }) => {
      const ends = new Int32Array(levels.length + 1);
      for (let i = 0; i < order.length; i++) ends[codes[order[i]]] = i + 1;
      return ends;
    });
  }

  /** Without a root, every point goes left. */
  divide(root: SplitRange | undefined): Division {
    if (!root)
      return { left: [new Int32Array(this.ranked.points).map((_, i) => i)], right: [], between: new Int32Array(0) };
    const source = this.ranked.features[root.feature];
    const { order, levels } = source;
    const ends = this.ends[root.feature];
    const lastLeft = root.ordered ? countAtMost(levels, root.low) : codeOf(source, root.low);
    const start = ends[root.ordered ? 0 : Math.max(0, lastLeft - 1)];
    const endOfBetween = ends[root.ordered ? countAtMost(levels, root.high) : lastLeft];
    const left = [order.subarray(start, ends[lastLeft])];
    const right = [order.subarray(ends[0], start), order.subarray(endOfBetween)];
    (root.missingLeft ? left : right).push(order.subarray(0, ends[0]));
    return { left, right, between: order.subarray(ends[lastLeft], endOfBetween) };
  }

  settle(root: SplitRange | undefined, between: Int32Array, gains: Float64Array, left: Rule, right: Rule): Settlement {
    if (!root) return { at: 0, cost: 0, doubt: 0 };
    const xs = this.values[root.feature];
    let [ifLeft, ifRight, weight, heaviest] = [0, 0, 0, 0];
    for (let i = 0; i < between.length; i++) {
      const point = between[i];
      const gain = gains[point];
      ifLeft += Math.max(0, applyRule(left, this.values, point) ? -gain : gain);
      ifRight += Math.max(0, applyRule(right, this.values, point) ? -gain : gain);
      weight = Math.abs(gain) + (i > 0 && xs[point] === xs[between[i - 1]] ? weight : 0);
      heaviest = Math.max(heaviest, weight);
    }
    const at = ifLeft < ifRight ? xs[between[between.length - 1]] : root.low;
    return { at, cost: Math.min(ifLeft, ifRight), doubt: Math.max(ifLeft, ifRight, heaviest) };
  }

  /** Cuts a block's range of roots at the middle one of the values inside it, if there is any. */
  bisect<B extends { root?: SplitRange }>(block: B): B[] {
    const { root } = block;
    if (!root?.ordered) return [];
    const source = this.ranked.features[root.feature];
    const [first, last] = [countAtMost(source.levels, root.low) + 1, countAtMost(source.levels, root.high)];
    if (first > last) return [];
    const middle = levelOf(source, (first + last) >> 1);
    return [
      { ...block, root: { ...root, high: justBelow(middle) } },
      { ...block, root: { ...root, low: middle } },
    ];
  }
}
