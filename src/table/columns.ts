import { InputError } from '../base/errors.js';
import { parseOptions } from '../base/options.js';
import { count, quote, show } from '../base/text.js';
import { CellsBuilder } from './cells-builder.js';
import type { ColumnType } from './column.js';
import type { StoredType } from './contents.js';
import { checkSize } from './limits.js';
import { looseName, TABLE_OPTIONS, Table, type TableOptions } from './table.js';

/** An array or a typed array for each column, by name. */
export type Columns = Readonly<Record<string, ArrayLike<unknown>>>;

export const locateById = (row: number): string => `row ${row}`;

/** Makes a table of a copy of the columns. Null, undefined and NaN are missing values. */
export function tableFromColumns(columns: Columns, options: TableOptions = {}): Table {
  if (!isColumns(columns)) {
    throw new InputError(`tableFromColumns needs an object with an array for each column, got ${show(columns)}`);
  }
  return readColumns(columns, parseOptions(TABLE_OPTIONS, options));
}

function isArray(value: unknown): boolean {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function isColumns(input: unknown): input is Columns {
  return typeof input === 'object' && input !== null && !isArray(input) && Object.values(input).some(isArray);
}

/** With `needed`, the table may lack all other columns. */
export function readColumns(columns: Columns, options: TableOptions, needed?: readonly ColumnType[]): Table {
  const all = Object.keys(columns);
  const rows = columns[all[0]]?.length;
  for (const name of all) {
    const column = columns[name];
    if (!isArray(column)) throw new InputError(`Column ${quote(name)} must be an array, got ${show(column)}`);
    if (column.length !== rows) {
      throw new InputError(`Column ${quote(name)} has ${count(column.length, 'value')}, but the first has ${rows}.`);
    }
  }
  const kinds = needed?.map(({ name, kind }) => [name, kind]) ?? Object.entries(options.types ?? {});
  const dates = new Set(kinds.filter(([, kind]) => kind === 'date').map(([name]) => looseName(name)));
  return tableOfColumns(all, rows, options, needed, (name, cells) => {
    const column = columns[name];
    if (Array.isArray(column) || !dates.has(looseName(name))) cells.addAll(column);
    else for (let row = 0; row < rows; row++) cells.addDate(Number(column[row]));
  });
}

export function tableOfColumns(
  all: string[],
  rows: number,
  options: TableOptions,
  needed: readonly ColumnType[] | undefined,
  fill: (name: string, cells: CellsBuilder) => void,
  typeOf?: (name: string) => StoredType | undefined,
): Table {
  if (all.length === 0 || (rows === 0 && !needed)) throw new InputError('The table is empty.');
  const wanted = new Set(needed?.map(({ name }) => looseName(name)));
  const found = all.filter((name) => wanted.has(looseName(name)));
  // If a column is lacking, the message should list all that there are.
  const names = found.length > 0 && new Set(found.map(looseName)).size === wanted.size ? found : all;
  checkSize(rows, names.length);
  const cells = names.map((name) => {
    const column = new CellsBuilder(name, locateById, rows);
    fill(name, column);
    return column.finish();
  });
  return new Table({ names, cells, types: typeOf && names.map(typeOf), locate: locateById }, options);
}
