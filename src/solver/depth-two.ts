import type { Effort, Task } from '../task.js';
import { Frontier } from './frontier.js';
import { cutsToTry, type Interval, type Probe } from './interval.js';
import { lanesOf, splitAt } from './lanes.js';
import { type Found, type Goal, targetOf } from './outline.js';
import type { Subset } from './subset.js';
import { type Cut, priceCuts, stumpCost } from './sweep.js';
import { sweepWork } from './work.js';

/** Branch and bound over the root cuts of trees of depth 2. Each sweep tries the most promising intervals together. */
export function* bestOfDepthTwo(subset: Subset, goal: Goal, distinctFeatures: boolean, effort: Effort): Task<Found> {
  let cost = stumpCost(subset);
  let best: Cut | undefined;
  effort.spent += sweepWork(subset, 0);
  const packing = subset.workspace.packingFor(subset);
  const frontier = new Frontier(lanesOf(subset), subset.weight, cost);
  while (goal.floor < targetOf(goal, cost) && !effort.exhausted) {
    const target = targetOf(goal, cost);
    const intervals: Interval[] = [];
    while (intervals.length < packing.slots) {
      const interval = frontier.take(target);
      if (!interval) break;
      intervals.push(interval);
    }
    if (intervals.length === 0) break;

    // Slots cost next to nothing, so those left over divide the intervals more finely.
    const cuts: Cut[] = [];
    const probes: Probe[][] = [];
    for (let i = 0; i < intervals.length; i++) {
      probes.push(cutsToTry(intervals[i], target, Math.floor((packing.slots - cuts.length) / (intervals.length - i))));
      for (const probe of probes[i]) cuts.push({ lane: intervals[i].lane, probe });
    }
    priceCuts(subset, packing, cuts, distinctFeatures);
    for (const cut of cuts) {
      if (cut.probe.left + cut.probe.right >= cost) continue;
      cost = cut.probe.left + cut.probe.right;
      best = cut;
    }
    for (let i = 0; i < intervals.length; i++) frontier.divide(intervals[i], probes[i], targetOf(goal, cost));
    if (effort.spend(sweepWork(subset, cuts.length))) yield;
  }
  const rule = best ? { split: splitAt(best.lane, best.probe.cut), left: null, right: null } : null;
  return { rule, cost, lower: Math.max(goal.floor, Math.min(frontier.lower, cost)) };
}
