import TinyQueue from 'tinyqueue';
import type { Effort, Task } from '../task.js';
import { boundsAt, cutToTry, type Interval, intervalBetween, type Probe } from './interval.js';
import { type Lane, lanesOf, markLeft, splitAt } from './lanes.js';
import { type Costs, type SearchLimits, type Solution, type TreeClass, toGains } from './problem.js';
import type { RankedRows } from './ranked-rows.js';
import { bestLeaf, bestStump, childStumpCosts } from './stumps.js';
import { Subset } from './subset.js';

/** The cheapest tree over all thresholds. Of equally cheap trees, one of the least depth. */
export function* solve(rows: RankedRows, costs: Costs, treeClass: TreeClass, limits: SearchLimits): Task<Solution> {
  const { base, gains } = toGains(rows, costs);
  const { effort, cutoff = Infinity, slack = 0 } = limits;
  const search = new Search(rows, gains, treeClass, effort);
  const { rule, cost, lower } = yield* search.best(0, treeClass.depth, cutoff - base, slack);
  return { rule, cost: cost + base, lower: lower + base };
}

/** Refilling a subset takes this much longer than one pass over it. */
const FILL_WORK = 4;

/** Branch and bound over root cuts, with one best-first queue of intervals across all features. */
class Search {
  private readonly subsets: Subset[];
  /** For each level, the gains of the points that its current cut sends left. */
  private readonly marks: Float64Array[];

  constructor(
    rows: RankedRows,
    private readonly gains: Float64Array,
    private readonly treeClass: TreeClass,
    private readonly effort: Effort,
  ) {
    this.subsets = Array.from({ length: treeClass.depth }, () => new Subset(rows.features, gains));
    this.marks = this.subsets.map(() => new Float64Array(gains.length));
    this.subsets[0].fillWithAll();
  }

  /** Solves the subset at `level`. Unless the effort runs out, `lower` >= min(`cutoff`, `cost` − `slack`). */
  *best(level: number, depth: number, cutoff: number, slack: number): Task<Solution> {
    const subset = this.subsets[level];
    if (subset.axes.length === 0) return bestLeaf(subset);
    if (depth === 1) return bestStump(subset);
    const shallower = yield* this.best(level, depth - 1, Infinity, 0);
    let best = depth > 2 ? yield* this.deepen(level, depth, shallower) : shallower;
    const queue = new TinyQueue(this.wholeLanes(subset, shallower.lower), (a, b) => a.lower - b.lower);
    let lower = Infinity;
    for (let interval = queue.pop(); interval; interval = queue.pop()) {
      const target = Math.min(cutoff, best.cost - slack);
      if (interval.lower >= target || this.effort.exhausted) {
        lower = Math.min(lower, interval.lower);
        break;
      }
      const { lane, from, to } = interval;
      const probe = boundsAt(interval, cutToTry(interval, target));
      if (depth === 2) best = this.tryStumps(level, lane, probe, best);
      else best = yield* this.trySubtrees(level, depth, lane, probe, best, target, slack);
      lower = Math.min(lower, Math.max(interval.lower, probe.left + probe.right));
      for (const half of [
        intervalBetween(lane, from, probe, interval.lower),
        intervalBetween(lane, probe, to, interval.lower),
      ]) {
        if (half) queue.push(half);
      }
      if (this.effort.spend(subset.size * (subset.axes.length + 1))) yield;
    }
    return { rule: best.rule, cost: best.cost, lower: Math.min(lower, best.cost) };
  }

  /** At either end of a lane one child is empty, and the other is the whole subset one level shallower. */
  private wholeLanes(subset: Subset, shallower: number): Interval[] {
    const weight = subset.costOfZero + subset.costOfOne;
    return lanesOf(subset).map((lane) => {
      const from = { cut: lane.firstCut - 1, weight: 0, left: 0, right: shallower };
      const to = { cut: lane.lastCut + 1, weight, left: shallower, right: 0 };
      return intervalBetween(lane, from, to, 0) as Interval;
    });
  }

  /** A good first tree, which a search that is cut short can return: the shallower root with deeper children. */
  private *deepen(level: number, depth: number, shallower: Solution): Task<Solution> {
    if (typeof shallower.rule === 'number' || shallower.cost === 0) return shallower;
    const { split } = shallower.rule;
    for (const lane of lanesOf(this.subsets[level])) {
      if (lane.axis.feature !== split.feature || lane.missingLeft !== split.missingLeft) continue;
      for (let cut = lane.firstCut; cut <= lane.lastCut; cut++) {
        if (splitAt(lane, cut).at !== split.at) continue;
        const probe = { cut, weight: 0, left: 0, right: 0 };
        return yield* this.trySubtrees(level, depth, lane, probe, shallower, shallower.cost, 0);
      }
    }
    return shallower;
  }

  /** Fills in the probe at depth 2, and returns the better of `best` and the cut's best tree. */
  private tryStumps(level: number, lane: Lane, probe: Probe, best: Solution): Solution {
    const left = markLeft(lane, probe.cut, this.gains, this.marks[level]);
    [probe.left, probe.right] = childStumpCosts(this.subsets[level], this.marks[level], left, this.usedUp(lane));
    const cost = probe.left + probe.right;
    if (cost >= best.cost) return best;
    const stump = (isLeft: boolean): Solution => bestStump(this.descend(level, lane, isLeft));
    return {
      rule: { split: splitAt(lane, probe.cut), left: stump(true).rule, right: stump(false).rule },
      cost,
      lower: 0,
    };
  }

  /** The same at greater depth. The heavier child goes first, as its cost may rule the cut out alone. */
  private *trySubtrees(
    level: number,
    depth: number,
    lane: Lane,
    probe: Probe,
    best: Solution,
    target: number,
    slack: number,
  ): Task<Solution> {
    const subset = this.subsets[level];
    const { weight } = markLeft(lane, probe.cut, this.gains, this.marks[level]);
    const sides = 2 * weight >= subset.costOfZero + subset.costOfOne ? SIDES : SIDES.toReversed();
    const children: Partial<Record<Side, Solution>> = {};
    for (const side of sides) {
      this.descend(level, lane, side === 'left');
      const child = yield* this.best(level + 1, depth - 1, target, slack / 8);
      children[side] = child;
      probe[side] = Math.max(probe[side], child.lower);
      if (probe[side] >= target) break;
    }
    const { left, right } = children;
    if (!left || !right || left.cost + right.cost >= best.cost) return best;
    const rule = { split: splitAt(lane, probe.cut), left: left.rule, right: right.rule };
    return { rule, cost: left.cost + right.cost, lower: 0 };
  }

  private descend(level: number, lane: Lane, isLeft: boolean): Subset {
    const [parent, child] = [this.subsets[level], this.subsets[level + 1]];
    child.fillFrom(parent, this.marks[level], isLeft, this.usedUp(lane));
    this.effort.spent += FILL_WORK * parent.size * parent.axes.length;
    return child;
  }

  /** The feature that the children of this lane may not use, or −1. */
  private usedUp(lane: Lane): number {
    return this.treeClass.distinctFeatures ? lane.axis.feature : -1;
  }
}

const SIDES = ['left', 'right'] as const;
type Side = (typeof SIDES)[number];
