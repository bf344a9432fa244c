import type { CutBounds } from './interval.js';
import { VECTOR_BYTES } from './kernel.js';
import { type Lane, markSide, smallerSide, totalsOf } from './lanes.js';
import type { Packing } from './packing.js';
import type { Subset, Totals } from './subset.js';

export interface Cut {
  lane: Lane;
  bounds: CutBounds;
}

/** What the subset's best stump costs. */
export function stumpCost(subset: Subset): number {
  if (subset.axes.length === 0) return subset.leafCost;
  const packing = subset.workspace.packingFor(subset);
  sweep(subset, packing, [], false);
  return costIn(packing, 0, false, subset, subset.workspace.perSplit);
}

/**
 * Sets each cut's bounds to what the best stumps of its two children cost. That takes one pass for each feature, for as many
 * cuts as the packing has slots, and does not divide the points.
 */
export function priceCuts(subset: Subset, packing: Packing, cuts: readonly Cut[], distinctFeatures: boolean): void {
  sweep(subset, packing, cuts, distinctFeatures);
  const { perSplit } = subset.workspace;
  for (let slot = 0; slot < cuts.length; slot++) {
    const { lane, bounds } = cuts[slot];
    const left = totalsOf(subset, lane, bounds.cut, 'left');
    const right = { gain: subset.gain - left.gain, weight: subset.weight - left.weight };
    const isLeftMarked = smallerSide(lane, bounds.cut) === 'left';
    bounds.left = costIn(packing, slot, isLeftMarked, left, perSplit);
    bounds.right = costIn(packing, slot, !isLeftMarked, right, perSplit);
  }
}

function sweep(
  { workspace, axes, size }: Subset,
  packing: Packing,
  cuts: readonly Cut[],
  distinctFeatures: boolean,
): void {
  const { kernel, gains, barred } = workspace;
  kernel.clear(axes[0].at.order, size);
  for (let slot = 0; slot < cuts.length; slot++) {
    const { lane, bounds } = cuts[slot];
    markSide(lane, bounds.cut, smallerSide(lane, bounds.cut), packing.mark, gains, slot);
  }
  packing.begin(axes[0].at.order, size);
  const slotBytes = VECTOR_BYTES / packing.slots;
  for (const axis of axes) {
    for (let slot = 0; distinctFeatures && slot < cuts.length; slot++) {
      if (cuts[slot].lane.axis === axis) barred.fill(0xff, slot * slotBytes, (slot + 1) * slotBytes);
    }
    packing.sweep(axis, size);
    if (distinctFeatures) barred.fill(0);
  }
}

/** A leaf may be cheaper than any stump. */
function costIn(packing: Packing, slot: number, isMarked: boolean, totals: Totals, perSplit: number): number {
  return Math.min(packing.stumpCost(slot, isMarked, totals) + perSplit, packing.leafCost(slot, isMarked, totals));
}
