import type { Effort, Task } from '../base/task.js';
import { Frontier } from './frontier.js';
import { type CutBounds, cutsToTry, type Interval } from './interval.js';
import { lanesOf, splitAt } from './lanes.js';
import { type Aim, belowSplit, type Found, targetOf } from './outline.js';
import type { Subset } from './subset.js';
import { type Cut, priceCuts, stumpCost } from './sweep.js';
import { sweepWork } from './work.js';

/** Branch and bound over the root cuts of trees of depth 2. Each sweep tries the most promising intervals together. */
export function* bestOfDepthTwo(subset: Subset, whole: Aim, distinctFeatures: boolean, effort: Effort): Task<Found> {
  const { perSplit } = subset.workspace;
  // From here on, costs leave out the root's split.
  const aim = belowSplit(whole, perSplit);
  const shallower = stumpCost(subset);
  let cost = shallower - perSplit;
  let best: Cut | undefined;
  effort.spent += sweepWork(subset, 0);
  const packing = subset.workspace.packingFor(subset);
  const frontier = new Frontier(lanesOf(subset), subset.weight, shallower);
  while (aim.floor < targetOf(aim, cost) && !effort.exhausted) {
    const target = targetOf(aim, cost);
    const intervals: Interval[] = [];
    while (intervals.length < packing.slots) {
      const interval = frontier.take(target);
      if (!interval) break;
      intervals.push(interval);
    }
    if (intervals.length === 0) break;

    // Slots cost next to nothing, so those left over divide the intervals more finely.
    const cuts: Cut[] = [];
    const tried: CutBounds[][] = [];
    for (let i = 0; i < intervals.length; i++) {
      tried.push(cutsToTry(intervals[i], target, Math.floor((packing.slots - cuts.length) / (intervals.length - i))));
      for (const bounds of tried[i]) cuts.push({ lane: intervals[i].lane, bounds });
    }
    priceCuts(subset, packing, cuts, distinctFeatures);
    for (const cut of cuts) {
      if (cut.bounds.left + cut.bounds.right >= cost) continue;
      cost = cut.bounds.left + cut.bounds.right;
      best = cut;
    }
    for (let i = 0; i < intervals.length; i++) frontier.divide(intervals[i], tried[i], targetOf(aim, cost));
    if (effort.spend(sweepWork(subset, cuts.length))) yield;
  }
  const rule = best ? { split: splitAt(best.lane, best.bounds.cut), left: null, right: null } : null;
  return { rule, cost: cost + perSplit, lower: Math.max(aim.floor, Math.min(frontier.lower, cost)) + perSplit };
}
