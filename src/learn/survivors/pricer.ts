import { countAtMost, justBelow } from '../../doubles.js';
import { levelOf, type RankedRows } from '../../solver/ranked-rows.js';
import { applyRule, type Rule } from '../../tree/rule.js';
import { type Block, treeIn } from './block.js';
import { codeOf, Side } from './side.js';
import type { SplitRange } from './stump-set.js';

/** Ranked rows with what pricing a block needs on top. */
export class Points {
  readonly values: Float64Array[];
  /** By feature and code: how many points have at most that code. */
  readonly ends: Int32Array[];

  constructor(readonly ranked: RankedRows) {
    this.values = ranked.features.map(({ levels, codes }) =>
      Float64Array.from(codes, (code) => levels[code - 1] ?? NaN),
    );
    this.ends = ranked.features.map(({ levels, codes, order }) => {
      const ends = new Int32Array(levels.length + 1);
      for (let i = 0; i < order.length; i++) ends[codes[order[i]]] = i + 1;
      return ends;
    });
  }
}

export interface Price {
  /** No tree of the block costs less. */
  lower: number;
  /** The cheapest children, on the points whose side is certain. */
  left: number;
  right: number;
  /** A good tree of the block, and what it costs. */
  rule: Rule;
  cost: number;
  /**
   * What halving the block may bring to light: the cost of the points between the sides under either child, or of
   * all the points that share one value, which no tree of a single-threshold block could get wrong for free.
   */
  doubt: number;
  work: number;
}

/** Bounds what the trees of a block cost. A point that the root may send either way is taken to cost nothing. */
export class Pricer {
  private readonly left: Side;
  private readonly right: Side;

  constructor(
    private readonly points: Points,
    private readonly gains: Float64Array,
  ) {
    this.left = new Side(points.ranked.features, gains);
    this.right = new Side(points.ranked.features, gains);
  }

  price(block: Block): Price {
    const { root } = block;
    const between = this.divide(root);
    const left = this.left.cheapest(block.left);
    const right = this.right.cheapest(block.right);
    const ifLeft = this.costOn(between, left.rule);
    const ifRight = this.costOn(between, right.rule);
    const at = !root ? 0 : ifLeft < ifRight ? this.points.values[root.feature][between[between.length - 1]] : root.low;
    const lower = left.cost + right.cost;
    return {
      lower,
      left: left.cost,
      right: right.cost,
      rule: treeIn(block, at, left.rule, right.rule),
      cost: lower + Math.min(ifLeft, ifRight),
      doubt: Math.max(ifLeft, ifRight, root ? this.heaviestValue(between, root.feature) : 0),
      work:
        this.left.work +
        this.right.work +
        4 * between.length +
        20 * (block.left.ranges.length + block.right.ranges.length),
    };
  }

  /** Drops the children that cost too much even beside the other side's best. `price` must be the latest. */
  narrow(block: Block, price: Price, ceiling: number): Block {
    const left = this.left.within(block.left, ceiling - price.right);
    return { root: block.root, left, right: this.right.within(block.right, ceiling - price.left) };
  }

  /** Cuts the root's range at the middle one of the values inside it, if there is any. */
  bisect(block: Block): Block[] {
    const { root } = block;
    if (!root?.ordered) return [];
    const source = this.points.ranked.features[root.feature];
    const [first, last] = [countAtMost(source.levels, root.low) + 1, countAtMost(source.levels, root.high)];
    if (first > last) return [];
    const middle = levelOf(source, (first + last) >> 1);
    return [
      { ...block, root: { ...root, high: justBelow(middle) } },
      { ...block, root: { ...root, low: middle } },
    ];
  }

  /** Loads both sides, and returns the points between them. */
  private divide(root: SplitRange | undefined): Int32Array {
    if (!root) {
      this.left.load([Int32Array.from(this.gains.keys())]);
      this.right.load([]);
      return new Int32Array(0);
    }
    const source = this.points.ranked.features[root.feature];
    const { order, levels } = source;
    const ends = this.points.ends[root.feature];
    const lastLeft = root.ordered ? countAtMost(levels, root.low) : codeOf(source, root.low);
    const start = ends[root.ordered ? 0 : Math.max(0, lastLeft - 1)];
    const endOfBetween = ends[root.ordered ? countAtMost(levels, root.high) : lastLeft];
    const left = [order.subarray(start, ends[lastLeft])];
    const right = [order.subarray(ends[0], start), order.subarray(endOfBetween)];
    (root.missingLeft ? left : right).push(order.subarray(0, ends[0]));
    this.left.load(left);
    this.right.load(right);
    return order.subarray(ends[lastLeft], endOfBetween);
  }

  private heaviestValue(points: Int32Array, feature: number): number {
    const { codes } = this.points.ranked.features[feature];
    let heaviest = 0;
    for (let i = 0, weight = 0; i < points.length; i++) {
      weight = Math.abs(this.gains[points[i]]) + (i > 0 && codes[points[i]] === codes[points[i - 1]] ? weight : 0);
      heaviest = Math.max(heaviest, weight);
    }
    return heaviest;
  }

  private costOn(points: Int32Array, stump: Rule): number {
    let cost = 0;
    for (let i = 0; i < points.length; i++) {
      const gain = this.gains[points[i]];
      cost += Math.max(0, applyRule(stump, this.points.values, points[i]) ? -gain : gain);
    }
    return cost;
  }
}
