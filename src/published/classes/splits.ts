import { levelOf, type RankedRows } from '../../solver/ranked-rows.js';
import type { Split } from '../../tree/rule.js';
import { flipRow, noRows } from './bits.js';
import type { Labeling } from './finite-class.js';
import { LabelingSet } from './labeling-set.js';

export interface Cut {
  split: Split;
  /** The rows that go left. */
  left: Labeling;
}

/** The solver's splits: every threshold or single category, with missing values on either side, and "is missing". */
export function everyCut({ features, pointOf }: RankedRows): Cut[] {
  return features.flatMap((source, feature) => {
    const { ordered, levels, codes } = source;
    const rowsOf = Array.from({ length: levels.length + 1 }, (): number[] => []);
    for (let id = 0; id < pointOf.length; id++) rowsOf[codes[pointOf[id]]].push(id);
    const cuts: Cut[] = [];
    for (const missingLeft of rowsOf[0].length > 0 ? [false, true] : [false]) {
      const left = noRows(pointOf.length);
      for (let code = missingLeft ? 0 : 1; code <= levels.length; code++) {
        for (const id of rowsOf[code]) flipRow(left, id);
        cuts.push({ split: { feature, ordered, at: levelOf(source, code), missingLeft }, left: left.slice() });
        if (!ordered && code > 0) for (const id of rowsOf[code]) flipRow(left, id);
      }
    }
    return cuts;
  });
}

export interface Division {
  split: Split;
  sides: [Labeling, Labeling];
  /** The cuts that are open to the children. */
  below: readonly Cut[];
}

/** The different ways to divide `rows` into two parts that are not empty. */
export function* divisionsOf(rows: Labeling, cuts: readonly Cut[], distinctFeatures: boolean): Generator<Division> {
  let seen = new LabelingSet(32 * rows.length);
  let below = cuts;
  let feature = -1;
  for (const { split, left: goesLeft } of cuts) {
    if (distinctFeatures && split.feature !== feature) {
      // The same division by another feature leaves the children other cuts.
      feature = split.feature;
      seen = new LabelingSet(32 * rows.length);
      below = cuts.filter((cut) => cut.split.feature !== feature);
    }
    const left = rows.map((word, w) => word & goesLeft[w]);
    const right = rows.map((word, w) => word & ~goesLeft[w]);
    if (left.some(Boolean) && right.some(Boolean) && seen.add(left) && seen.add(right))
      yield { split, sides: [left, right], below };
  }
}
