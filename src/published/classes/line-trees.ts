import type { BinaryLabel } from '../../base/label.js';
import type { TreeClass } from '../../solver/problem.js';
import type { RankedRows } from '../../solver/ranked-rows.js';
import type { Table } from '../../table/table.js';
import type { Rule, Split } from '../../tree/rule.js';
import { everyRow } from './bits.js';
import { FiniteClass, type Labeling } from './finite-class.js';
import { LabelingSet } from './labeling-set.js';
import { type Cut, divisionsOf, everyCut } from './splits.js';

/** The way to a leaf, from its last step back. */
type Path = { split: Split; isLeft: boolean; before: Path } | undefined;

/** Definition 3.4: one label for the rows that reach one leaf of a tree, and the other label for the rest. */
export function listLineTrees(table: Table, ranked: RankedRows, treeClass: TreeClass): FiniteClass<Rule> {
  const all = everyRow(table.rowCount);
  const found = new LabelingSet(table.rowCount);
  const paths: Path[] = [];
  const visit = (rows: Labeling, path: Path, cuts: readonly Cut[], depth: number): void => {
    // Members come in pairs: the leaf says 0 in the even one, and 1 in the odd one.
    if (found.add(all.map((word, w) => word ^ rows[w])) && found.add(rows)) paths.push(path);
    if (depth === 0) return;
    for (const { split, sides, below } of divisionsOf(rows, cuts, treeClass.distinctFeatures)) {
      for (const [i, side] of sides.entries()) visit(side, { split, isLeft: i === 0, before: path }, below, depth - 1);
    }
  };
  visit(all, undefined, everyCut(ranked), treeClass.depth);
  return new FiniteClass(table, found.bits, (member) => lineTree(paths[member >> 1], (member & 1) as BinaryLabel));
}

function lineTree(path: Path, label: BinaryLabel): Rule {
  const other = label ? 0 : 1;
  let rule: Rule = label;
  for (let step = path; step; step = step.before)
    rule = { split: step.split, left: step.isLeft ? rule : other, right: step.isLeft ? other : rule };
  return rule;
}
