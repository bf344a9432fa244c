import { InputError } from '../errors.js';
import { parseOptions } from '../options.js';
import { show } from '../text.js';
import { Cells } from './cells.js';
import { TABLE_OPTIONS, Table, type TableOptions } from './table.js';

/** A table, or one object for each row. */
export type TableInput = Table | readonly object[];

/** Makes a table of objects. A property that is absent, null, undefined or NaN is a missing value. */
export function tableFromRows(rows: readonly object[], options: TableOptions = {}): Table {
  if (!Array.isArray(rows)) throw new InputError(`A table must be a Table or an array of objects, got ${show(rows)}`);
  const settings = parseOptions(TABLE_OPTIONS, options);
  const names = new Set<string>();
  for (const [id, row] of rows.entries()) {
    if (typeof row !== 'object' || row === null) throw new InputError(`Row ${id} must be an object, got ${show(row)}`);
    for (const name of Object.keys(row)) names.add(name);
  }
  if (names.size === 0) throw new InputError('The table is empty.');
  const cells = [...names].map((name) => {
    const column = new Cells();
    for (const row of rows) column.push(Object.hasOwn(row, name) ? textOf(row[name], settings) : '');
    return column;
  });
  return new Table({ names: [...names], cells, locate: (row) => `row ${row}`, originals: [...rows] }, settings);
}

export function toTable(input: TableInput): Table {
  return input instanceof Table ? input : tableFromRows(input);
}

function textOf(value: unknown, { decimal }: TableOptions): string {
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : value.toISOString();
  if (typeof value === 'number') {
    // An exponent keeps a huge number from looking like a code, and a fourth decimal keeps 1.234 from being 1234.
    const digits = Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
    const text = digits.replace(/\.\d{3}(?=e|$)/, '$&0');
    return decimal === 'comma' ? text.replace('.', ',') : text;
  }
  return typeof value === 'object'
    ? JSON.stringify(value, (_, x) => (typeof x === 'bigint' ? String(x) : x))
    : String(value);
}
