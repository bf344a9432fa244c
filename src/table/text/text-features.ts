import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { Column } from '../column.js';
import type { Table } from '../table.js';
import { COUNT_NAMES, nameOfCount } from './counts.js';
import { USUAL_VOCABULARY, vocabularyOf } from './vocabulary.js';

/** A project starts its learner anew after each correction. */
const remembered = new WeakMap<Table, Map<string, Column[]>>();

/** A text column's features: its words, and then those of its counts that vary. */
export function textFeatures(table: Table, name: string, size = USUAL_VOCABULARY): Column[] {
  const known = remembered.get(table) ?? new Map<string, Column[]>();
  remembered.set(table, known);
  const key = JSON.stringify([name, size]);
  const columns = known.get(key) ?? [
    table.readAs({ name, kind: 'text', words: vocabularyOf(table.source(name).cells, size) }),
    ...countsOf(table, name).filter(({ values }) => values.some((x) => x !== values[0])),
  ];
  known.set(key, columns);
  return columns;
}

function countsOf(table: Table, of: string): Column[] {
  return COUNT_NAMES.map((what) => {
    const name = nameOfCount({ what, of });
    if (table.columnNames.includes(name))
      throw new InputError(
        `--text names one of its counts ${quote(name)}, but so is a column called. Rename that column.`,
      );
    return table.readAs({ name, kind: 'number', count: { what, of } });
  });
}
