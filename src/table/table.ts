import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { type Given, oneOf, option, REPEATABLE, texts } from '../base/options.js';
import { quote, quoteList } from '../base/text.js';
import { type ColumnSource, FORM } from './cells.js';
import { CELL_KINDS, type Column, type ColumnKind, type ColumnType, isOfText, sourceNameOf } from './column.js';
import { cellsUnder, type StoredColumn, storedColumns, type TableContents } from './contents.js';
import { DATE_ORDERS } from './dates.js';
import { declaredUnit, guessColumn, guessNotation, type ReadAs } from './guess.js';
import { DECIMAL_MARKS, isCode } from './numbers.js';
import { type Notation, readColumn, readText } from './read-column.js';

/** One row, by column name. */
export type Row = Record<string, unknown>;

export const TABLE_OPTIONS = {
  /** The kind of some columns, by name. The others are guessed. */
  types: option(z.record(z.string(), oneOf<ColumnKind>(CELL_KINDS), 'an object of column kinds').optional(), {
    value: 'column=kind',
    help: 'read a column as number, date, time, band, boolean or category (repeatable)',
    read: (text, earlier: object) => {
      const equals = text.lastIndexOf('=');
      if (equals < 1) throw new InputError('It must be like zip=category.');
      return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
    },
    write: (types: object) => Object.entries(types).map((pair) => pair.join('=')),
  }),
  /** More spellings of a missing value, such as "-999". */
  missing: option(texts.optional(), {
    value: 'text',
    help: 'another spelling of a missing value (repeatable)',
    ...REPEATABLE,
  }),
  /** More spellings of a missing value for some columns, by name. */
  missingIn: option(z.record(z.string(), texts, 'an object with a list of texts for each column').optional(), {
    value: 'column=text',
    help: 'the same for one column (repeatable)',
    read: (text, earlier: Record<string, string[]> = {}) => {
      const equals = text.lastIndexOf('=');
      if (equals < 1) throw new InputError('It must be like pressure=0.');
      const name = text.slice(0, equals);
      return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? earlier[name] : []), text.slice(equals + 1)] };
    },
    write: (all: Record<string, string[]>) =>
      Object.entries(all).flatMap(([name, own]) => own.map((text) => `${name}=${text}`)),
  }),
  /** The decimal mark. By default it is taken from the cells. */
  decimal: option(oneOf(DECIMAL_MARKS).optional(), {
    value: 'mark',
    help: 'point or comma (default: taken from the cells)',
  }),
  /** How to read 01/02/2024. By default it is taken from the cells. */
  dateOrder: option(oneOf(DATE_ORDERS).optional(), {
    value: 'order',
    help: 'dmy or mdy (default: taken from the cells)',
  }),
};

export interface TableOptions extends Given<typeof TABLE_OPTIONS> {
  /**
   * @internal For a sample of a table that has types of its own. Only plain kinds are guessed: objects stay whole, text
   * holds no times, bands or units, counting makes no id, and nothing is refused as a likely slip.
   */
  isPlain?: boolean;
}

/** Names that differ only in this way mean the same column, unless a table has both. */
export function looseName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function withTexts(known: Iterable<string>, more: readonly string[] = []): Set<string> {
  return new Set([...known, ...more.map((text) => text.trim())]);
}

/** Rows and typed columns in memory. A row's id is its position, from 0. */
export class Table {
  readonly columnNames: readonly string[];
  readonly rowCount: number;
  /** What had to be guessed about the file, such as which sheet holds the table, in sentences. */
  readonly notes: readonly string[];
  /** @internal */
  readonly options: TableOptions;
  /** @internal The columns as the file has them, with each column of objects in one piece. */
  readonly storedNames: readonly string[];
  /** @internal */
  readonly contents: TableContents;
  readonly #sources = new Map<string, ColumnSource>();
  readonly #parts = new Map<string, string[]>();
  readonly #columns = new Map<string, Column>();
  readonly #ownMissing = new Map<string, string[]>();
  #notation: Notation | undefined;

  /** @internal */
  constructor(contents: TableContents, options: TableOptions) {
    this.contents = contents;
    this.storedNames = contents.names;
    this.rowCount = contents.cells[0].length;
    this.notes = contents.notes ?? [];
    this.options = options;
    for (const { parts, ...column } of storedColumns(contents, options.isPlain)) {
      this.#addSource(column);
      for (const [name, cells] of parts ?? []) this.#addSource({ name, cells });
      if (parts) this.#parts.set(column.name, [...parts.keys()]);
    }
    this.columnNames = this.storedNames.flatMap((name) => this.#parts.get(name) ?? name);
    for (const name of Object.keys(options.types ?? {})) this.source(name);
    for (const [name, texts] of Object.entries(options.missingIn ?? {})) {
      const source = this.source(name);
      this.#ownMissing.set(source.name, [...(this.#ownMissing.get(source.name) ?? []), ...texts]);
      source.missing = withTexts(source.missing, texts);
    }
    const misplaced = options.missing?.find((text) => this.columnNames.some((name) => text.startsWith(`${name}=`)));
    if (misplaced && !options.isPlain)
      throw new InputError(`--missing is for all columns. For one, write --missing-in ${quote(misplaced)}.`);
  }

  /** A cell as it was written. */
  text(id: number, column: string): string {
    return this.source(column).cells.get(this.#checked(id));
  }

  /** A row as an oracle gets it: the original object, or numbers, booleans, null and otherwise unchanged text. */
  row(id: number): Row {
    const { originals } = this.contents;
    if (originals) return originals[this.#checked(id)] as Row;
    return Object.fromEntries(this.storedNames.map((name) => [name, this.#value(id, name)]));
  }

  /** @internal */
  source(name: string): ColumnSource {
    const source = this.#find(name);
    if (source) return source;
    const [first, ...others] = this.columnNames;
    const isSpaced = others.length === 0 && first.includes(' ');
    const hint = isSpaced
      ? ' If spaces separate the cells, add --delimiter " ".'
      : /\[\d/.test(name)
        ? ' A place in a list is written as in tags.0.name.'
        : '';
    throw new InputError(
      `There is no column ${quote(name)}. The columns are ${quoteList(this.columnNames, 30)}.${hint}`,
    );
  }

  /** @internal The columns that a name stands for: itself, or those made of its objects' keys. */
  partsOf(given: string): string[] {
    const { name } = this.source(given);
    const parts = this.columnNames.includes(name) ? [] : this.columnNames.filter((part) => part.startsWith(`${name}.`));
    return parts.length > 0 ? parts : [name];
  }

  /** @internal Whether the name is that of a key in a column of objects, which none of them has. */
  lacksKey(name: string): boolean {
    return !this.#find(name) && this.#parentOf(name) !== undefined;
  }

  /** @internal */
  get csvLines(): TableContents['lines'] {
    return this.contents.lines;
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
      const source = this.source(name);
      const readAs: ReadAs = (type) => this.readAs({ name, ...type });
      const unit = declared ? declaredUnit(source, declared) : undefined;
      column = declared ? readAs({ kind: declared, unit }) : guessColumn(source, readAs, this.options.isPlain);
      this.#columns.set(name, column);
    }
    return column;
  }

  /** @internal The type's notation applies only where this table leaves its own in doubt; `settled` always does. */
  readAs(type: ColumnType, missing: string[] = [], settled: Notation = {}): Column {
    if (isOfText(type)) return readText(this.source(sourceNameOf(type)), type);
    const { name, kind, categories, decimal, dateOrder, unit, missing: ownMissing = [] } = type;
    const fixed = {
      decimal: this.options.decimal ?? settled.decimal,
      dateOrder: this.options.dateOrder ?? settled.dateOrder,
    };
    const isSettled = (kind === 'number' && fixed.decimal) || (kind === 'date' && fixed.dateOrder);
    if (!isSettled) this.#notation ??= guessNotation([...this.#sources.values()]);
    const likely = { decimal: this.#notation?.decimal ?? decimal, dateOrder: this.#notation?.dateOrder ?? dateOrder };
    const source = this.source(name);
    const reading = { kind, categories, unit, fixed, likely };
    const column = readColumn({ ...source, missing: withTexts(source.missing, [...missing, ...ownMissing]) }, reading);
    const own = this.#ownMissing.get(source.name);
    return own ? { ...column, type: { ...column.type, missing: own } } : column;
  }

  #addSource(column: StoredColumn): ColumnSource {
    const { locate, remedy, writesCommas, isFromFile } = this.contents;
    const missing = withTexts([], this.options.missing);
    const source = { ...column, missing, locate, remedy, writesCommas, isFromFile };
    this.#sources.set(column.name, source);
    return source;
  }

  #find(name: string): ColumnSource | undefined {
    const source = this.#sources.get(name);
    if (source) return source;
    const alike = [...this.#sources.values()].filter((other) => looseName(other.name) === looseName(name));
    if (alike.length === 1) return alike[0];
    // Whether objects become columns depends on all their cells, so a model's key may still be inside them.
    const parent = this.#parentOf(name);
    const cells = parent && cellsUnder(name, parent.name, parent.cells, parent.locate);
    return cells && this.#addSource({ name, cells });
  }

  #parentOf(name: string): ColumnSource | undefined {
    if (this.options.isPlain) return undefined;
    return [...this.#sources.values()].find(
      ({ name: parent, cells: { parts } }) =>
        name.startsWith(`${parent}.`) && (parts.used === FORM.empty || parts.used & FORM.nested),
    );
  }

  #value(id: number, name: string): unknown {
    const { forms, vectors } = this.source(name).cells.parts;
    const vector = vectors.get(this.#checked(id));
    if (vector) return Array.from(vector);
    const [text, form] = [this.text(id, name), forms[id]];
    if (form === FORM.empty && vectors.size > 0) return null;
    if (form === FORM.nested) return JSON.parse(text);
    const { type, values, problem } = this.column(name);
    if (problem && type.kind !== 'category' && form !== FORM.number) return text.trim() === '' ? null : text;
    const value = values[id];
    if (Number.isNaN(value)) return null;
    if (form === FORM.number) return Number(text);
    if (type.kind === 'number' && !type.unit && Math.abs(value) < Number.MAX_VALUE && !isCode(text.trim()))
      return value;
    return type.kind === 'boolean' && /true|false/i.test(text) ? value === 1 : text;
  }

  #checked(id: number): number {
    if (Number.isInteger(id) && id >= 0 && id < this.rowCount) return id;
    throw new InputError(`A row id must be a whole number from 0 to ${this.rowCount - 1}, got ${id}`);
  }
}
