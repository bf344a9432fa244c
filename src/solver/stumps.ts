import type { Label } from '../base/label.js';
import type { Rule } from '../tree/rule.js';
import { bestClassStump, classTotalsOf } from './class-stumps.js';
import { twoClassLeafCost } from './packing.js';
import type { Gains, Solution } from './problem.js';
import { levelOf, type RankedFeature, type RankedRows } from './ranked-rows.js';
import { totalsOfAll } from './subset.js';

export function leafCostOf({ gains, byClass }: Gains): number {
  if (!byClass) return twoClassLeafCost(totalsOfAll(gains));
  const { totals, weight } = classTotalsOf(gains, byClass);
  return weight - Math.max(...totals);
}

/** The best tree with at most one split. Predicting 1 on a set of points saves the sum of their gains. */
export function bestStump(
  rows: RankedRows,
  { gains, byClass, perSplit }: Gains,
  barred: readonly number[] = [],
): Solution {
  if (byClass) return bestClassStump(rows, gains, byClass, perSplit, barred);
  const { features } = rows;
  const { gain, weight } = totalsOfAll(gains);
  const [costOfZero, costOfOne] = [(weight + gain) / 2, (weight - gain) / 2];
  let rule: Rule = costOfOne < costOfZero ? 1 : 0;
  const costOfLeaf = Math.min(costOfZero, costOfOne);
  // Without the split's own cost, which a stump must save to beat a leaf.
  let cost = costOfLeaf - perSplit;
  for (let feature = 0; feature < features.length && cost > 0; feature++) {
    if (barred.includes(feature)) continue;
    const source = features[feature];
    const { missing, least, leastCode, most, mostCode } = extremesOf(source, gains);
    const ifLeftIsOne = costOfZero - most - Math.max(0, missing);
    const ifLeftIsZero = costOfOne + least + Math.min(0, missing);
    if (Math.min(ifLeftIsOne, ifLeftIsZero) >= cost) continue;
    cost = Math.min(ifLeftIsOne, ifLeftIsZero);
    const left: Label = ifLeftIsOne < ifLeftIsZero || (cost === ifLeftIsOne && mostCode <= leastCode) ? 1 : 0;
    const at = levelOf(source, left ? mostCode : leastCode);
    const split = { feature, ordered: source.ordered, at, missingLeft: left ? missing > 0 : missing < 0 };
    rule = { split, left, right: left ? 0 : 1 };
  }
  return { rule, cost: cost + perSplit, lower: cost + perSplit };
}

/** The gain of the missing values, and the least and greatest that a split cuts off among the rest, with their codes. */
type Extremes = Record<'missing' | 'least' | 'leastCode' | 'most' | 'mostCode', number>;

function extremesOf({ ordered, order, codes }: RankedFeature, gains: Float64Array): Extremes {
  let i = 0;
  let missing = 0;
  for (; i < order.length && codes[order[i]] === 0; i++) missing += gains[order[i]];
  let sum = 0;
  let least = 0;
  let leastCode = 0;
  let most = 0;
  let mostCode = 0;
  while (i < order.length) {
    const code = codes[order[i]];
    do sum += gains[order[i++]];
    while (i < order.length && codes[order[i]] === code);
    if (sum < least) {
      least = sum;
      leastCode = code;
    }
    if (sum > most) {
      most = sum;
      mostCode = code;
    }
    if (!ordered) sum = 0;
  }
  return { missing, least, leastCode, most, mostCode };
}
