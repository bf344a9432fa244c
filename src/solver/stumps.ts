import type { Label, Rule } from '../tree/rule.js';
import type { Solution } from './problem.js';
import { levelOf } from './ranked-rows.js';
import type { Axis, Subset } from './subset.js';

export function bestLeaf({ costOfZero, costOfOne }: Subset): Solution {
  const cost = Math.min(costOfZero, costOfOne);
  return { rule: costOfOne < costOfZero ? 1 : 0, cost, lower: cost };
}

/** The best tree with at most one split. Predicting 1 on a set of points saves the sum of their gains. */
export function bestStump(subset: Subset): Solution {
  const { costOfZero, costOfOne } = subset;
  let { rule, cost }: { rule: Rule; cost: number } = bestLeaf(subset);
  for (const { feature, source, runs, codes, gain } of subset.axes) {
    const { ordered } = source;
    const missing = gain[0];
    for (let run = 0; run < runs; run++) {
      const present = run === 0 ? 0 : gain[run] - (ordered ? missing : gain[run - 1]);
      const ifLeftIsOne = costOfZero - present - Math.max(0, missing);
      const ifLeftIsZero = costOfOne + present + Math.min(0, missing);
      if (Math.min(ifLeftIsOne, ifLeftIsZero) >= cost) continue;
      cost = Math.min(ifLeftIsOne, ifLeftIsZero);
      const left: Label = cost === ifLeftIsOne ? 1 : 0;
      const split = {
        feature,
        ordered,
        at: levelOf(source, codes[run]),
        missingLeft: left ? missing > 0 : missing < 0,
      };
      rule = { split, left, right: left ? 0 : 1 };
    }
  }
  return { rule, cost, lower: cost };
}

/** The least and greatest sums of gains that one split can cut off, among the left points and among the right. */
interface Extremes {
  leastLeft: number;
  mostLeft: number;
  leastRight: number;
  mostRight: number;
}

/**
 * What the best stumps of both children cost, in one pass for each feature and without dividing the points.
 * `leftGains` holds a point's gain if it goes left, and else 0.
 */
export function childStumpCosts(
  subset: Subset,
  leftGains: Float64Array,
  left: Totals,
  without: number,
): [number, number] {
  const extremes = { leastLeft: 0, mostLeft: 0, leastRight: 0, mostRight: 0 };
  for (const axis of subset.axes) if (axis.feature !== without) widenExtremes(extremes, axis, leftGains);
  const leftZero = (left.weight + left.gain) / 2;
  const leftOne = left.weight - leftZero;
  return [
    Math.min(leftZero - extremes.mostLeft, leftOne + extremes.leastLeft),
    Math.min(subset.costOfZero - leftZero - extremes.mostRight, subset.costOfOne - leftOne + extremes.leastRight),
  ];
}

export interface Totals {
  gain: number;
  weight: number;
}

function widenExtremes(extremes: Extremes, { source, order, runs, ends, gain }: Axis, leftGains: Float64Array): void {
  const { ordered } = source;
  let i = 0;
  let missingLeft = 0;
  for (; i < ends[0]; i++) missingLeft += leftGains[order[i]];
  const missingRight = gain[0] - missingLeft;
  let before = gain[0];
  let left = 0;
  let leastLeft = 0;
  let mostLeft = 0;
  let leastRight = 0;
  let mostRight = 0;
  for (let run = 1; run < runs; run++) {
    for (const end = ends[run]; i < end; i++) left += leftGains[order[i]];
    const right = gain[run] - before - left;
    if (left < leastLeft) leastLeft = left;
    if (left > mostLeft) mostLeft = left;
    if (right < leastRight) leastRight = right;
    if (right > mostRight) mostRight = right;
    if (!ordered) {
      before = gain[run];
      left = 0;
    }
  }
  extremes.leastLeft = Math.min(extremes.leastLeft, leastLeft + Math.min(0, missingLeft));
  extremes.mostLeft = Math.max(extremes.mostLeft, mostLeft + Math.max(0, missingLeft));
  extremes.leastRight = Math.min(extremes.leastRight, leastRight + Math.min(0, missingRight));
  extremes.mostRight = Math.max(extremes.mostRight, mostRight + Math.max(0, missingRight));
}
