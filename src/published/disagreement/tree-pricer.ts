import { sum } from '../../base/doubles.js';
import type { TreeClass } from '../../solver/problem.js';
import { type Axis, type Cells, keepAxes } from './cells.js';
import { Child } from './child.js';
import type { Pricer } from './pricer.js';
import { StumpPricer } from './stump-pricer.js';

/**
 * The dynamic programme for flip costs, which lists no trees. The cheapest tree that gives a cell a label is a leaf,
 * or has a root split, the cheapest such subtree on the cell's side, and the cheapest of all on the other side.
 *
 * A cut sweeps each axis. A cell is ahead of every cut until the sweep reaches it, so one running minimum serves all
 * cells, and a sweep back covers the other cuts. Nothing is kept of a node once it is priced.
 */
export class TreePricer implements Pricer {
  readonly surcharges: Float64Array;
  readonly forced: Float64Array;
  /** For each axis: between them, these hold every subtree that may follow a split on it. */
  private readonly children: Child[][];

  constructor(
    private readonly cells: Cells,
    treeClass: TreeClass,
  ) {
    this.surcharges = new Float64Array(cells.count);
    this.forced = new Float64Array(2 * cells.count);
    this.children = childrenOf(cells, treeClass);
  }

  price(withForced: boolean): number {
    const { surcharges, forced } = this;
    const ofOne = sum(surcharges);
    if (withForced) for (let i = 0; i < forced.length; i++) forced[i] = i & 1 ? ofOne : 0;
    let least = Math.min(0, ofOne);
    for (const [a, axis] of this.cells.axes.entries()) {
      const children = this.children[a];
      for (const child of children) child.load(surcharges);
      for (let missingBehind = 0; missingBehind <= Number(axis.hasMissing); missingBehind++) {
        least = Math.min(least, this.sweep(axis, children, missingBehind === 1, true, withForced));
        if (withForced) this.sweep(axis, children, missingBehind === 1, false, true);
      }
    }
    return least;
  }

  /** Behind the cut are the levels that it has passed, or for categories only the last of them. */
  private sweep(axis: Axis, children: Child[], missingBehind: boolean, rising: boolean, withForced: boolean): number {
    const { surcharges, forced } = this;
    const { levels, ordered, hasMissing } = axis;
    const isMissingAhead = hasMissing && !missingBehind;
    let least = Infinity;
    for (const child of children) child.startSweep();
    for (let step = missingBehind ? 0 : 1; step <= levels; step++) {
      const code = rising || step === 0 ? step : levels + 1 - step;
      if (withForced && code > 0) for (const child of children) child.reportAhead(axis, code, forced);
      if (ordered && step === levels && !isMissingAhead) break;
      for (const child of children) child.move(axis, code, surcharges, 1);

      let behind = Infinity;
      let ahead = Infinity;
      for (const child of children) behind = Math.min(behind, child.priceBehind(false));
      for (const child of children) ahead = Math.min(ahead, child.priceAhead(withForced, behind));
      least = Math.min(least, behind + ahead);
      if (ordered) continue;

      // No sweep has a single category ahead of it.
      for (const child of children) {
        if (withForced && rising) {
          child.priceBehind(true);
          child.reportBehind(axis, code, forced, ahead);
          if (missingBehind) child.reportBehind(axis, 0, forced, ahead);
        }
        if (code > 0) child.move(axis, code, surcharges, -1);
      }
    }
    if (withForced && isMissingAhead) for (const child of children) child.reportAhead(axis, 0, forced);
    return least;
  }
}

function childrenOf(cells: Cells, { depth, distinctFeatures }: TreeClass): Child[][] {
  const { count, axes } = cells;
  const below = { depth: (distinctFeatures ? Math.min(depth, axes.length) : depth) - 1, distinctFeatures };
  if (below.depth <= 0) {
    const leaf = [new Child(new StumpPricer(0, true), new Int32Array(count))];
    return axes.map(() => leaf);
  }
  if (below.depth === 1) {
    // A stump reads one feature, so it needs only the sums for each of that feature's levels.
    const stumps = axes.map(({ levels, ordered, codes }) => new Child(new StumpPricer(levels, ordered), codes));
    return axes.map((_, a) => (distinctFeatures ? stumps.toSpliced(a, 1) : stumps));
  }
  const subtrees = (open: Axis[]): Child[] => {
    const kept = keepAxes(cells, open);
    return [new Child(new TreePricer(kept.cells, below), kept.cellOf)];
  };
  const shared = distinctFeatures ? undefined : subtrees(axes);
  return axes.map((_, a) => shared ?? subtrees(axes.toSpliced(a, 1)));
}
