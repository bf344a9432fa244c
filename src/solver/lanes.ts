import type { Split } from '../tree/rule.js';
import { levelOf } from './ranked-rows.js';
import type { Totals } from './stumps.js';
import type { Axis, Subset } from './subset.js';

/**
 * A chain of root splits, each sending more points left than the one before. Cut k sends the runs `firstRun` to k
 * left, and the missing values too if `missingLeft`. A category is a lane with one cut.
 */
export interface Lane {
  axis: Axis;
  missingLeft: boolean;
  firstRun: number;
  firstCut: number;
  lastCut: number;
}

export function lanesOf({ axes }: Subset): Lane[] {
  const lanes: Lane[] = [];
  for (const axis of axes) {
    const hasMissing = axis.ends[0] > 0;
    const last = axis.runs - 1;
    const add = (missingLeft: boolean, firstRun: number, firstCut: number, lastCut: number): void => {
      if (firstCut <= lastCut) lanes.push({ axis, missingLeft, firstRun, firstCut, lastCut });
    };
    if (axis.source.ordered) {
      add(false, 1, 1, last - 1);
      if (hasMissing) add(true, 1, 0, last - 1);
      continue;
    }
    if (hasMissing) add(true, 1, 0, 0);
    // With two categories the second one's splits mirror the first one's; a single one only repeats "is missing".
    for (let run = 1; run <= (last > 2 ? last : last - 1); run++) {
      add(false, run, run, run);
      if (hasMissing) add(true, run, run, run);
    }
  }
  return lanes;
}

export function splitAt({ axis, missingLeft }: Lane, cut: number): Split {
  return {
    feature: axis.feature,
    ordered: axis.source.ordered,
    at: levelOf(axis.source, axis.codes[cut]),
    missingLeft,
  };
}

export function weightLeftOf({ axis: { weight }, missingLeft, firstRun }: Lane, cut: number): number {
  return weight[cut] - weight[firstRun - 1] + (missingLeft ? weight[0] : 0);
}

/** Writes the gain of each point that goes left, and 0 for the subset's other points. */
export function markLeft(lane: Lane, cut: number, gains: Float64Array, marks: Float64Array): Totals {
  const { order, ends, runs, gain } = lane.axis;
  const mark = (from: number, to: number, isLeft: boolean): void => {
    if (isLeft) for (let i = from; i < to; i++) marks[order[i]] = gains[order[i]];
    else for (let i = from; i < to; i++) marks[order[i]] = 0;
  };
  mark(0, ends[0], lane.missingLeft);
  mark(ends[0], ends[lane.firstRun - 1], false);
  mark(ends[lane.firstRun - 1], ends[cut], true);
  mark(ends[cut], ends[runs - 1], false);
  return {
    gain: gain[cut] - gain[lane.firstRun - 1] + (lane.missingLeft ? gain[0] : 0),
    weight: weightLeftOf(lane, cut),
  };
}
