import { type Address, LAST } from './kernel.js';
import { type Lane, markSide, type Side, totalsOf } from './lanes.js';
import type { RankedFeature } from './ranked-rows.js';
import type { Workspace } from './workspace.js';

/** A subset's points along one feature, in runs of equal value. Entry r of `ends`, `gain` and `weight` is about run r. */
export interface Axis {
  feature: number;
  source: RankedFeature;
  /** Where the kernel finds the arrays below. */
  at: Record<'order' | 'ends' | 'gain' | 'weight', Address>;
  /** Run 0 holds the missing values, and is the only one that can be empty. */
  runs: number;
  /** The points, with the bit `LAST` set on the last of each run. */
  order: Int32Array;
  ends: Int32Array;
  /** The sum of gains over runs 1 to r. For run 0 and for a category, over that run alone. */
  gain: Int32Array | Float64Array;
  /** The same sum of their absolute values. */
  weight: Int32Array | Float64Array;
}

/** Sums over some points: of their gains, and of the absolute values. */
export interface Totals {
  gain: number;
  weight: number;
}

export function totalsOfAll(gains: Float64Array): Totals {
  let gain = 0;
  let weight = 0;
  for (let point = 0; point < gains.length; point++) {
    gain += gains[point];
    weight += Math.abs(gains[point]);
  }
  return { gain, weight };
}

/** The points with a gain that reach one node of a tree. The search keeps one subset for each level, and refills it. */
export class Subset implements Totals {
  size = 0;
  gain = 0;
  weight = 0;
  /** What the best leaf costs here. */
  leafCost = 0;
  /** The features that may still be split on, and that vary here. None if no split can pay for itself. */
  axes: Axis[] = [];

  constructor(
    readonly workspace: Workspace,
    private readonly storage: readonly Axis[],
  ) {}

  fillWithAll(totals: Totals, leafCost: number, barred: readonly number[] = []): void {
    const { wide, gains } = this.workspace;
    if (!this.begin(totals, leafCost)) return;
    for (const axis of this.storage) {
      const { order, at } = axis;
      const missing = loadOrder(axis);
      if (axis.feature === 0) wide.mark(at.order, 0, order.length, gains, 0);
      if (!barred.includes(axis.feature)) this.take(axis, missing, order.length);
    }
  }

  /** Takes the parent's points on one side of a cut, and all its features but `without`. */
  fillFrom(parent: Subset, lane: Lane, cut: number, side: Side, without: number): void {
    const { kernel, wide, gains } = this.workspace;
    kernel.clear(lane.axis.at.order, parent.size);
    markSide(lane, cut, side, wide.mark, gains, 0);
    const totals = totalsOf(parent, lane, cut, side);
    wide.begin(lane.axis.at.order, parent.size);
    if (!this.begin(totals, wide.leafCost(0, true, totals))) return;
    for (const axis of parent.axes) if (axis.feature !== without) this.take(axis, axis.ends[0], parent.size);
  }

  /** Says whether a leaf costs more than a split does, so that one might help. */
  private begin({ gain, weight }: Totals, leafCost: number): boolean {
    this.size = 0;
    this.gain = gain;
    this.weight = weight;
    this.leafCost = leafCost;
    this.axes = [];
    return leafCost > this.workspace.perSplit;
  }

  private take(from: Axis, missing: number, size: number): void {
    const axis = this.storage[from.feature];
    const { order, ends, gain, weight } = axis.at;
    axis.runs = this.workspace.fill(from.at.order, missing, size, axis.source.ordered, order, ends, gain, weight);
    this.size = axis.ends[axis.runs - 1];
    if (axis.runs > (axis.ends[0] > 0 ? 1 : 2)) this.axes.push(axis);
  }
}

/** Puts every point in the axis's order, and counts the missing values. */
function loadOrder({ order, source: { order: sorted, codes } }: Axis): number {
  let missing = 0;
  let nextCode = -1;
  for (let i = sorted.length - 1; i >= 0; i--) {
    const code = codes[sorted[i]];
    order[i] = sorted[i] | (LAST * Number(code !== nextCode));
    if (code === 0) missing++;
    nextCode = code;
  }
  return missing;
}
