import type { Solution } from '../../../solver/problem.js';
import { type Block, treeIn } from './block.js';
import type { Points } from './points.js';
import { Side } from './side.js';
import { minLeafBelow, type Terms } from './tree-set.js';

/** A good tree of a block, and a bound on all of them. */
export interface Price extends Solution {
  /** What the root's split and the cheapest child cost, on the points whose side is certain. */
  left: number;
  right: number;
  doubt: number;
  work: number;
}

/** Bounds what the trees of a block cost. A point that the root may send either way is taken to cost nothing. */
export class Pricer {
  private readonly left: Side;
  private readonly right: Side;

  constructor(
    private readonly points: Points,
    private readonly terms: Terms,
  ) {
    this.left = new Side(points.ranked.features, terms.gains, terms.perSplit);
    this.right = new Side(points.ranked.features, terms.gains, terms.perSplit);
  }

  price(block: Block): Price {
    const { root } = block;
    const { gains, perSplit, minLeaf } = this.terms;
    const division = this.points.divide(root);
    this.left.load(division.left, minLeafBelow(minLeaf, root, true));
    this.right.load(division.right, minLeafBelow(minLeaf, root, false));
    const left = this.left.cheapest(block.left);
    const right = this.right.cheapest(block.right);
    const { at, cost, doubt } = this.points.settle(root, division.between, gains, left.rule, right.rule);
    const split = root ? perSplit : 0;
    const lower = split + left.cost + right.cost;
    const ranges = block.left.ranges.length + block.right.ranges.length;
    const work = this.left.work + this.right.work + 4 * division.between.length + 20 * ranges;
    const rule = treeIn(root, at, left.rule, right.rule);
    return { rule, cost: lower + cost, lower, left: split + left.cost, right: split + right.cost, doubt, work };
  }

  /** Drops the children that cost too much even beside the other side's best. `price` must be the latest. */
  narrow(block: Block, price: Price, ceiling: number): Block {
    const left = this.left.within(block.left, ceiling - price.right);
    return { root: block.root, left, right: this.right.within(block.right, ceiling - price.left) };
  }
}
