import type { Label } from '../base/label.js';
import type { ColumnType } from '../table/column.js';
import type { Table } from '../table/table.js';
import type { Model } from '../tree/model.js';
import { goesLeft, type Rule, type Split } from '../tree/rule.js';
import { ruleFromTree } from '../tree/tree.js';
import { COMMON_READINGS, IS_MISSING, keptRow, READINGS, SPLIT } from './tree-decoder.js';

/** Among the rows that reach a split, the one with the greatest value on its left, and the least on its right. */
interface Neighbours {
  split: Split;
  below?: number;
  above?: number;
  left: Label | Neighbours;
  right: Label | Neighbours;
}

/** The rows and the message from which `decodeTree` rebuilds a model that was tidied on this table. */
export function encodeTree(model: Model, table: Table): { kept: number[]; message: number[] } {
  const { columns } = model;
  const kept: number[] = [];
  const message: number[] = [];
  const named = new Set<number>();
  const write = (node: Label | Neighbours): void => {
    if (typeof node === 'number') {
      message.push(node);
      return;
    }
    const { split, below = 0, above = 0 } = node;
    const isMissingTest = split.at === -Infinity;
    const rows = isMissingTest ? [above] : split.ordered ? [below, above] : [below];
    const type = columns[split.feature];
    kept.push(...rows);
    message.push(SPLIT, [...keptRow(table, rows[0]).keys()].indexOf(type.name));
    if (!named.has(split.feature)) message.push(...readingOf(type));
    named.add(split.feature);
    message.push(isMissingTest ? IS_MISSING : Number(split.missingLeft));
    write(node.left);
    write(node.right);
  };
  write(findNeighbours(model, table));
  return { kept, message };
}

function findNeighbours({ tree, columns }: Model, table: Table): Label | Neighbours {
  const copy = (rule: Rule): Label | Neighbours =>
    typeof rule === 'number' ? rule : { split: rule.split, left: copy(rule.left), right: copy(rule.right) };
  const root = copy(ruleFromTree(tree, columns));
  const values = columns.map(({ name }) => table.column(name).values);
  for (let id = 0; id < table.rowCount; id++) {
    for (let node = root; typeof node !== 'number'; ) {
      const xs = values[node.split.feature];
      const isLeft = goesLeft(node.split, xs[id]);
      if (!Number.isNaN(xs[id])) {
        if (isLeft && (node.below === undefined || xs[id] > xs[node.below])) node.below = id;
        if (!isLeft && (node.above === undefined || xs[id] < xs[node.above])) node.above = id;
      }
      node = isLeft ? node.left : node.right;
    }
  }
  return root;
}

/** The numbers that name one of `READINGS`. A type without a notation reads the same in each. */
function readingOf({ kind, decimal, dateOrder, unit, categories = [] }: ColumnType): number[] {
  const position = READINGS.findIndex(
    (reading) =>
      reading.kind === kind &&
      (kind !== 'number' || !reading.unit === !unit) &&
      reading.decimal === (decimal ?? reading.decimal) &&
      reading.dateOrder === (dateOrder ?? reading.dateOrder) &&
      (reading.categories ?? []).includes('NA') === categories.includes('NA'),
  );
  return position < COMMON_READINGS ? [position] : [COMMON_READINGS, position - COMMON_READINGS];
}
