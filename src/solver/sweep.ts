import type { CutBounds } from './interval.js';
import { VECTOR_BYTES } from './kernel.js';
import { type Lane, markSide, smallerSide, totalsOf } from './lanes.js';
import type { Subset, Totals } from './subset.js';
import type { Packing } from './workspace.js';

export interface Cut {
  lane: Lane;
  bounds: CutBounds;
}

/** What the subset's best stump costs. */
export function stumpCost(subset: Subset): number {
  if (subset.axes.length === 0) return (subset.weight - Math.abs(subset.gain)) / 2;
  const packing = subset.workspace.packingFor(subset);
  sweep(subset, packing, [], false);
  return costIn(packing, 0, false, subset.gain, subset.weight, subset.workspace.perSplit);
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
    const { gain, weight }: Totals = totalsOf(subset, lane, bounds.cut, 'left');
    const isLeftMarked = smallerSide(lane, bounds.cut) === 'left';
    bounds.left = costIn(packing, slot, isLeftMarked, gain, weight, perSplit);
    bounds.right = costIn(packing, slot, !isLeftMarked, subset.gain - gain, subset.weight - weight, perSplit);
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
  packing.extremes.fill(0);
  const slotBytes = VECTOR_BYTES / packing.slots;
  for (const axis of axes) {
    for (let slot = 0; distinctFeatures && slot < cuts.length; slot++) {
      if (cuts[slot].lane.axis === axis) barred.fill(0xff, slot * slotBytes, (slot + 1) * slotBytes);
    }
    packing.sweep(axis.at.order, axis.ends[0], size, axis.source.ordered, axis.at.gain);
    if (distinctFeatures) barred.fill(0);
  }
}

/** A stump predicts 1 on the points that it cuts off and 0 on the rest, or the other way round. A leaf may be cheaper. */
function costIn(
  { slots, extremes }: Packing,
  slot: number,
  isMarked: boolean,
  gain: number,
  weight: number,
  perSplit: number,
): number {
  const least = isMarked ? slot : slot + 2 * slots;
  const stump = Math.min((weight + gain) / 2 - extremes[least + slots], (weight - gain) / 2 + extremes[least]);
  return Math.min(stump + perSplit, (weight - Math.abs(gain)) / 2);
}
