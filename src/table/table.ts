import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { oneOf, option, REPEATABLE, texts } from '../base/options.js';
import { quote, quoteList } from '../base/text.js';
import { type Cells, FORM } from './cells.js';
import { COLUMN_KINDS, type Column, type ColumnKind, type ColumnType } from './column.js';
import { DATE_ORDERS, type DateOrder } from './dates.js';
import { guessColumn, guessNotation } from './guess.js';
import { DECIMAL_MARKS, type DecimalMark, isCode } from './numbers.js';
import { type ColumnSource, type Notation, readColumn } from './read-column.js';

/** One row, by column name. */
export type Row = Record<string, unknown>;

export interface TableOptions {
  /** The kind of some columns, by name. The others are guessed. */
  types?: Record<string, ColumnKind>;
  /** More spellings of a missing value, such as "-999". */
  missing?: string[];
  /** The decimal mark. By default it is taken from the cells. */
  decimal?: DecimalMark;
  /** How to read 01/02/2024. By default it is taken from the cells. */
  dateOrder?: DateOrder;
}

export const TABLE_OPTIONS = {
  types: option(z.record(z.string(), oneOf(COLUMN_KINDS), 'an object of column kinds').optional(), {
    value: 'column=kind',
    help: 'read a column as number, date, boolean or category (repeatable)',
    read: (text, earlier: object) => {
      const equals = text.lastIndexOf('=');
      if (equals < 1) throw new InputError('It must be like zip=category.');
      return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
    },
    write: (types: object) => Object.entries(types).map((pair) => pair.join('=')),
  }),
  missing: option(texts.optional(), {
    value: 'text',
    help: 'another spelling of a missing value (repeatable)',
    ...REPEATABLE,
  }),
  decimal: option(oneOf(DECIMAL_MARKS).optional(), {
    value: 'mark',
    help: 'point or comma (default: taken from the cells)',
  }),
  dateOrder: option(oneOf(DATE_ORDERS).optional(), {
    value: 'order',
    help: 'dmy or mdy (default: taken from the cells)',
  }),
};

export interface TableContents extends Pick<ColumnSource, 'locate' | 'remedy' | 'writesCommas'> {
  names: string[];
  cells: Cells[];
  notes?: string[];
  /** The objects that the table was made from. */
  originals?: readonly object[];
}

/** Names that differ only in this way mean the same column, unless a table has both. */
export function looseName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** Rows and typed columns in memory. A row's id is its position, from 0. */
export class Table {
  readonly columnNames: readonly string[];
  readonly rowCount: number;
  /** What had to be guessed about the file, such as which sheet holds the table, in sentences. */
  readonly notes: readonly string[];
  /** @internal */
  readonly options: TableOptions;
  readonly #sources = new Map<string, ColumnSource>();
  readonly #columns = new Map<string, Column>();
  readonly #originals: readonly object[] | undefined;
  #notation: Notation | undefined;

  /** @internal */
  constructor({ names, cells, originals, notes = [], ...places }: TableContents, options: TableOptions) {
    this.columnNames = names;
    this.rowCount = cells[0].length;
    this.notes = notes;
    this.options = options;
    this.#originals = originals;
    const missing = new Set(options.missing?.map((text) => text.trim()));
    for (const [i, name] of names.entries()) this.#sources.set(name, { name, cells: cells[i], missing, ...places });
    for (const name of Object.keys(options.types ?? {})) this.source(name);
  }

  /** A cell as it was written. */
  text(id: number, column: string): string {
    return this.source(column).cells.get(this.#checked(id));
  }

  /** A row as an oracle gets it: the original object, or numbers, booleans, null and otherwise unchanged text. */
  row(id: number): Row {
    if (this.#originals) return this.#originals[this.#checked(id)] as Row;
    return Object.fromEntries(this.columnNames.map((name) => [name, this.#value(id, name)]));
  }

  /** @internal */
  source(name: string): ColumnSource {
    const source = this.#sources.get(name);
    if (source) return source;
    const alike = this.columnNames.filter((other) => looseName(other) === looseName(name));
    if (alike.length === 1) return this.source(alike[0]);
    throw new InputError(`There is no column ${quote(name)}. The columns are ${quoteList(this.columnNames, 30)}.`);
  }

  /** @internal */
  declaredKind(name: string): ColumnKind | undefined {
    return Object.entries(this.options.types ?? {}).find(([given]) => this.source(given).name === name)?.[1];
  }

  /** @internal The column as the kind that was declared or is guessed. */
  column(name: string): Column {
    let column = this.#columns.get(name);
    if (!column) {
      const declared = this.declaredKind(name);
      const readAs = (kind: ColumnKind): Column => this.readAs({ name, kind });
      column = declared ? readAs(declared) : guessColumn(this.source(name), readAs);
      this.#columns.set(name, column);
    }
    return column;
  }

  /** @internal The type's notation applies only where this table leaves its own in doubt; `settled` always does. */
  readAs(
    { name, kind, categories, decimal, dateOrder }: ColumnType,
    missing: string[] = [],
    settled: Notation = {},
  ): Column {
    this.#notation ??= guessNotation([...this.#sources.values()]);
    const likely = { decimal: this.#notation.decimal ?? decimal, dateOrder: this.#notation.dateOrder ?? dateOrder };
    const fixed = {
      decimal: this.options.decimal ?? settled.decimal,
      dateOrder: this.options.dateOrder ?? settled.dateOrder,
    };
    const source = this.source(name);
    const reading = { kind, categories, fixed, likely };
    return readColumn(
      { ...source, missing: new Set([...source.missing, ...missing.map((text) => text.trim())]) },
      reading,
    );
  }

  #value(id: number, name: string): unknown {
    const text = this.text(id, name);
    const { type, values, problem } = this.column(name);
    const form = this.source(name).cells.parts.forms[id];
    if (form === FORM.nested) return JSON.parse(text);
    if (problem && type.kind !== 'category' && form !== FORM.number) return text.trim() === '' ? null : text;
    const value = values[id];
    if (Number.isNaN(value)) return null;
    if (form === FORM.number) return Number(text);
    if (type.kind === 'number' && Math.abs(value) < Number.MAX_VALUE && !isCode(text.trim())) return value;
    return type.kind === 'boolean' && /true|false/i.test(text) ? value === 1 : text;
  }

  #checked(id: number): number {
    if (Number.isInteger(id) && id >= 0 && id < this.rowCount) return id;
    throw new InputError(`A row id must be a whole number from 0 to ${this.rowCount - 1}, got ${id}`);
  }
}
