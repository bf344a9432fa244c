import TinyQueue from 'tinyqueue';
import type { Effort, Task } from '../../../base/task.js';
import type { Feature } from '../../../pool/pool.js';
import type { Box, Region } from '../../../pool/region.js';
import type { SearchLimits, Solution } from '../../../solver/problem.js';
import type { Rule } from '../../../tree/rule.js';
import { allBlocks, allRoots, treeIn } from './block.js';
import { maySend } from './cover.js';
import type { Points } from './points.js';
import { ShallowSet } from './shallow-set.js';
import { rangeContains, type SplitRange } from './stump-set.js';
import { DOUBT_SHARE, type TreeSet } from './tree-set.js';

const MOST_BLOCKS = 256;

interface DeepBlock {
  root: SplitRange;
  left: TreeSet;
  right: TreeSet;
}

interface Priced extends Solution {
  block: DeepBlock;
  /** Each child's gains, and the lower bound on its cost. */
  sides: { gains: Float64Array; lower: number }[];
  doubt: number;
}

/** Trees of depth 3: ranges of roots, each with a set of trees of depth 2 for either child. */
export class DeepSet implements TreeSet {
  private covered: Region | undefined;

  private constructor(private readonly blocks: readonly DeepBlock[]) {}

  static whole(features: readonly Feature[], distinctFeatures: boolean): DeepSet {
    const childrenOf = (used: number[]): TreeSet =>
      new ShallowSet(features, allBlocks(features, { depth: 2, distinctFeatures }, used));
    const anyChild = childrenOf([]);
    return new DeepSet(
      allRoots(features, []).map((root) => {
        const child = distinctFeatures ? childrenOf([root.feature]) : anyChild;
        return { root, left: child, right: child };
      }),
    );
  }

  get region(): Region {
    const boxesFor = (label: keyof Region): Box[] =>
      this.blocks
        .flatMap(({ root, left, right }) =>
          [left, right].flatMap(({ region }, side) => {
            const boxes = region[label][0]?.length === 0 ? [[]] : region[label];
            return boxes.map((box) => [maySend(root, side === 0), ...box]);
          }),
        )
        .sort((a, b) => a.length - b.length);
    this.covered ??= { yes: boxesFor('yes'), no: boxesFor('no') };
    return this.covered;
  }

  contains(rule: Rule): boolean {
    if (typeof rule === 'number') return false;
    return this.blocks.some(
      ({ root, left, right }) =>
        rangeContains(root, rule.split) && left.contains(rule.left) && right.contains(rule.right),
    );
  }

  anyTree(): Rule {
    const [{ root, left, right }] = this.blocks;
    return treeIn(root, root.low, left.anyTree(), right.anyTree());
  }

  *minimise(
    points: Points,
    gains: Float64Array,
    { effort, cutoff = Infinity, slack = 0 }: SearchLimits,
  ): Task<Solution> {
    const queue = new TinyQueue<{ block: DeepBlock; lower: number }>([], (a, b) => a.lower - b.lower);
    let best = { rule: this.anyTree(), cost: Infinity };
    let next = this.blocks;
    let lower = Infinity;
    for (;;) {
      for (const block of next) {
        const priced = yield* price(block, points, gains, Math.min(cutoff, best.cost), effort);
        if (priced.cost < best.cost) best = priced;
        if (points.bisect(block).length > 0) queue.push({ block, lower: priced.lower });
        else lower = Math.min(lower, priced.lower);
      }
      const head = queue.pop();
      if (!head || head.lower >= Math.min(cutoff, best.cost - slack) || effort.exhausted) {
        return { rule: best.rule, cost: best.cost, lower: Math.min(lower, best.cost, head?.lower ?? Infinity) };
      }
      next = points.bisect(head.block);
    }
  }

  *narrowed(points: Points, gains: Float64Array, ceiling: number, effort: Effort): Task<TreeSet | undefined> {
    const queue = new TinyQueue<{ block: DeepBlock; doubt: number }>([], (a, b) => b.doubt - a.doubt);
    let leastCost = Infinity;
    function* keepIfCheap(block: DeepBlock): Task<void> {
      const { lower, cost, sides, doubt } = yield* price(block, points, gains, ceiling, effort);
      leastCost = Math.min(leastCost, cost);
      if (lower > ceiling) return;
      const left = yield* block.left.narrowed(points, sides[0].gains, ceiling - sides[1].lower, effort);
      const right = left && (yield* block.right.narrowed(points, sides[1].gains, ceiling - sides[0].lower, effort));
      if (left && right) queue.push({ block: { root: block.root, left, right }, doubt });
    }
    for (const block of this.blocks) yield* keepIfCheap(block);
    while (queue.length < MOST_BLOCKS && !effort.exhausted) {
      const head = queue.peek();
      if (!head || head.doubt <= DOUBT_SHARE * Math.max(0, ceiling - leastCost)) break;
      queue.pop();
      for (const half of points.bisect(head.block)) yield* keepIfCheap(half);
    }
    return queue.length > 0 ? new DeepSet(queue.data.map(({ block }) => block)) : undefined;
  }
}

/** As at depth 2, a point that the root may send either way is taken to cost nothing. */
function* price(block: DeepBlock, points: Points, gains: Float64Array, cutoff: number, effort: Effort): Task<Priced> {
  const { root } = block;
  const division = points.divide(root);
  const sides: (Solution & { gains: Float64Array })[] = [];
  for (const side of ['left', 'right'] as const) {
    const own = new Float64Array(gains.length);
    for (const part of division[side]) for (const point of part) own[point] = gains[point];
    // A little above the cutoff, so that a child that is too costly shows it beyond doubt.
    const limits = { effort, cutoff: cutoff - (sides[0]?.lower ?? 0) + 1e-6 };
    sides.push({ ...(yield* block[side].minimise(points, own, limits)), gains: own });
  }
  const [left, right] = sides;
  const { at, cost, doubt } = points.settle(root, division.between, gains, left.rule, right.rule);
  const rule = treeIn(root, at, left.rule, right.rule);
  return { block, sides, doubt, rule, cost: left.cost + right.cost + cost, lower: left.lower + right.lower };
}
