import type { Task } from '../../../base/task.js';
import type { Feature } from '../../../pool/pool.js';
import type { QueueMaker } from '../../../solver/cut-queue.js';
import { type Costs, type SearchLimits, type Solution, type TreeClass, toGains } from '../../../solver/problem.js';
import type { RankedRows } from '../../../solver/ranked-rows.js';
import { solve, solveGains } from '../../../solver/solve.js';
import { allBlocks, allRoots } from './block.js';
import { searchBlocks } from './block-search.js';
import type { MinLeaf } from './min-leaf.js';
import { Points } from './points.js';
import { ShallowSet } from './shallow-set.js';
import type { Searchable, Terms } from './tree-set.js';

/**
 * A whole class, which may have a least size for leaves. The fast solver knows of no sizes, so it searches a superset.
 * Only if its tree has too small a leaf does the slower search through blocks follow.
 */
export class AllTrees implements Searchable {
  private blocks: Searchable | undefined;

  constructor(
    private readonly features: readonly Feature[],
    private readonly treeClass: TreeClass,
  ) {}

  /** Like the solver's `solve`. However the search ends, `minLeaf` admits its tree. */
  *solve(
    rows: RankedRows,
    costs: Costs,
    minLeaf: MinLeaf | undefined,
    limits: SearchLimits & { queueFor?: QueueMaker },
  ): Task<Solution> {
    if (!minLeaf) return yield* solve(rows, costs, this.treeClass, limits);
    const { base, ...gains } = toGains(rows, costs);
    const cutoff = (limits.cutoff ?? Infinity) - base;
    const { rule, cost, lower } = yield* this.minimise(new Points(rows), { ...gains, minLeaf }, { ...limits, cutoff });
    return { rule, cost: base + cost, lower: base + lower };
  }

  *minimise(points: Points, terms: Terms, limits: SearchLimits): Task<Solution> {
    const { minLeaf } = terms;
    if (minLeaf?.isMet === false) return { rule: 0, cost: Infinity, lower: Infinity };
    const anySize = yield* solveGains(points.ranked, terms, this.treeClass, limits);
    const rule = minLeaf?.prune(anySize.rule) ?? anySize.rule;
    if (rule === anySize.rule) return anySize;
    const pruned = { rule, cost: points.costOf(rule, terms), lower: anySize.lower };
    const { effort, slack = 0 } = limits;
    const cutoff = Math.min(limits.cutoff ?? Infinity, pruned.cost - slack);
    if (pruned.lower >= cutoff || effort.exhausted) return pruned;
    this.blocks ??= this.intoBlocks();
    const found = yield* this.blocks.minimise(points, terms, { effort, slack, cutoff });
    return { ...(found.cost < pruned.cost ? found : pruned), lower: Math.max(anySize.lower, found.lower) };
  }

  private intoBlocks(): Searchable {
    const { features, treeClass } = this;
    const { depth, distinctFeatures, barred = [] } = treeClass;
    if (depth <= 2) return new ShallowSet(features, allBlocks(features, { ...treeClass, leavesMatter: true }));
    const childOf = (more: number[]): AllTrees =>
      new AllTrees(features, { distinctFeatures, depth: depth - 1, barred: [...barred, ...more] });
    const anyChild = childOf([]);
    const children = features.map((_, feature) => (distinctFeatures ? childOf([feature]) : anyChild));
    const blocks = [
      // The shallower trees come first. They hold the lone leaves, and a good tree to cut the others off with.
      { left: anyChild, right: anyChild },
      ...allRoots(features, barred).map((root) => ({
        root,
        left: children[root.feature],
        right: children[root.feature],
      })),
    ];
    return { minimise: (points, terms, limits) => searchBlocks(blocks, points, terms, limits) };
  }
}
