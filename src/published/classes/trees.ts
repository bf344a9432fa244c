import { Effort } from '../../base/task.js';
import type { TreeClass } from '../../solver/problem.js';
import type { RankedRows } from '../../solver/ranked-rows.js';
import { solve } from '../../solver/solve.js';
import type { Rule } from '../../tree/rule.js';
import { everyRow, hasRow, noRows } from './bits.js';
import type { Labeling } from './finite-class.js';
import { LabelingSet } from './labeling-set.js';
import { type Cut, divisionsOf, everyCut } from './splits.js';

/** The labelings of all trees. The first is the all-zero rule, the second the all-one rule. */
export function listTrees(ranked: RankedRows, { depth, distinctFeatures }: TreeClass): LabelingSet {
  const rowCount = ranked.pointOf.length;
  const joined = noRows(rowCount);
  const words = joined.length;

  /** What trees make of `rows`, with 0 for every other row. */
  const list = (rows: Labeling, cuts: readonly Cut[], levels: number): LabelingSet => {
    const found = new LabelingSet(rowCount);
    found.add(joined.fill(0));
    found.add(rows);
    if (levels === 1) {
      for (const { left } of cuts) {
        for (let w = 0; w < words; w++) joined[w] = rows[w] & left[w];
        if (!found.add(joined)) continue;
        for (let w = 0; w < words; w++) joined[w] ^= rows[w];
        found.add(joined);
      }
      return found;
    }
    for (const { sides, below } of divisionsOf(rows, cuts, distinctFeatures)) {
      const [left, right] = sides.map((side) => list(side, below, levels - 1).bits);
      for (let l = 0; l < left.length; l += words) {
        for (let r = 0; r < right.length; r += words) {
          for (let w = 0; w < words; w++) joined[w] = left[l + w] | right[r + w];
          found.add(joined);
        }
      }
    }
    return found;
  };
  return list(everyRow(rowCount), everyCut(ranked), depth);
}

/** A tree of the least depth that gives a member's labeling. Finding it again is cheaper than storing every tree. */
export function treeFor(labeling: Labeling, ranked: RankedRows, treeClass: TreeClass): Rule {
  const ifZero = ranked.pointOf.map((_, id) => Number(hasRow(labeling, id)));
  const ifOne = ifZero.map((cost) => 1 - cost);
  const search = solve(ranked, [ifZero, ifOne], treeClass, { effort: new Effort(Infinity) });
  for (;;) {
    const step = search.next();
    if (step.done) return step.value.rule;
  }
}
