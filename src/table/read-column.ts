import { quote } from '../text.js';
import type { Cells } from './cells.js';
import type { Column, ColumnKind, ColumnType } from './column.js';
import { DATE_ORDERS, type DateOrder, parseDate } from './dates.js';
import { DECIMAL_MARKS, type DecimalMark, parseNumber } from './numbers.js';
import { isMissingAmongNumbers, isMissingWord, parseYesNo } from './words.js';

export interface ColumnSource {
  name: string;
  cells: Cells;
  /** The user's own spellings of a missing value. */
  missing: ReadonlySet<string>;
  /** Where a row is, for messages: "line 12". */
  locate(row: number): string;
}

export interface Notation {
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

export interface Reading {
  kind: ColumnKind;
  /** The notation that the user asked for. */
  fixed: Notation;
  /** The notation to assume if the column's own text fits several. */
  likely: Notation;
  /** A model's categories. Any other value gets the position −1. */
  categories?: string[];
}

export function readColumn(source: ColumnSource, { kind, fixed, likely, categories }: Reading): Column {
  if (kind === 'category') return readCategories(source, categories);
  if (kind === 'boolean') {
    const { values, problem } = readValues(source, kind, (text) => parseYesNo(text) ?? NaN);
    return { type: { name: source.name, kind, categories: ['false', 'true'] }, values, problem };
  }
  return kind === 'number'
    ? readInBestNotation(source, NUMBERS, fixed.decimal, likely.decimal)
    : readInBestNotation(source, DATES, fixed.dateOrder, likely.dateOrder);
}

interface Notations<T> {
  kind: ColumnKind;
  field: keyof Notation;
  choices: readonly T[];
  parse(text: string, notation: T): number;
  /** Whether a cell has a customary reading even if another notation fits it too, as "1.234" does. */
  isUsual(text: string): boolean;
  option: string;
}

const NUMBERS: Notations<DecimalMark> = {
  kind: 'number',
  field: 'decimal',
  choices: DECIMAL_MARKS,
  parse: parseNumber,
  isUsual: (text) => !text.includes(','),
  option: '--decimal point or --decimal comma',
};

const DATES: Notations<DateOrder> = {
  kind: 'date',
  field: 'dateOrder',
  choices: DATE_ORDERS,
  parse: parseDate,
  isUsual: (text) => /^\d{4}/.test(text),
  option: '--date-order dmy or --date-order mdy',
};

function readInBestNotation<T>(source: ColumnSource, notations: Notations<T>, fixed?: T, likely?: T): Column {
  const { kind, field, choices, parse } = notations;
  const readAs = (notation: T): Column & Values => ({
    type: { name: source.name, kind, [field]: notation },
    ...readValues(source, kind, (text) => parse(text, notation), notation === 'point'),
  });
  const first = fixed ?? likely ?? choices[0];
  const other = choices[1 - choices.indexOf(first)];
  const column = readAs(first);
  if (fixed) return column;
  if (column.problem) {
    const second = readAs(other);
    return second.unread < column.unread ? second : column;
  }
  if (likely) return column;
  const row = findAmbiguousRow(source.cells, column.values, notations, other);
  if (row < 0) return column;
  const cell = `${quote(source.cells.get(row))} on ${source.locate(row)}`;
  return {
    ...column,
    problem: `In column ${quote(source.name)}, ${cell} can be read in two ways. Add ${notations.option}.`,
  };
}

/** The first row that the other notation reads differently, provided that it fits the whole column. */
function findAmbiguousRow<T>(cells: Cells, values: Float64Array, { parse, isUsual }: Notations<T>, other: T): number {
  let found = -1;
  for (let row = 0; row < values.length && found < 0; row++) {
    if (!Number.isNaN(cells.plainNumber(row))) continue;
    const text = cells.get(row).trim();
    if (!Number.isNaN(values[row]) && !isUsual(text) && parse(text, other) !== values[row]) found = row;
  }
  if (found < 0) return found;
  const otherFits = values.every((x, row) => Number.isNaN(x) || !Number.isNaN(parse(cells.get(row).trim(), other)));
  return otherFits ? found : -1;
}

interface Values {
  values: Float64Array;
  unread: number;
  problem?: string;
}

function readValues(
  source: ColumnSource,
  kind: ColumnKind,
  parse: (text: string) => number,
  isOftenPlain = false,
): Values {
  const { name, cells, missing } = source;
  const result: Values = { values: new Float64Array(cells.length), unread: 0 };
  for (let row = 0; row < cells.length; row++) {
    result.values[row] = isOftenPlain && missing.size === 0 ? cells.plainNumber(row) : NaN;
    if (!Number.isNaN(result.values[row])) continue;
    const text = cells.get(row).trim();
    const declaredMissing = missing.size > 0 && missing.has(text);
    const value = declaredMissing ? NaN : parse(text);
    result.values[row] = value;
    if (!Number.isNaN(value) || declaredMissing || isMissingAmongNumbers(text)) continue;
    result.unread++;
    result.problem ??=
      `Column ${quote(name)} holds ${kind}s, but ${source.locate(row)} has ${quote(text)}. ` +
      `Correct the cell, or add --missing ${quote(text)} if it means "no value".`;
  }
  return result;
}

function readCategories({ name, cells, missing }: ColumnSource, given?: string[]): Column {
  const firstSeen = new Map<string, number>();
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const text = cells.get(row).trim();
    values[row] = firstSeen.get(text) ?? firstSeen.set(text, firstSeen.size).size - 1;
  }
  const texts = [...firstSeen.keys()];
  const categories = given ?? listCategories(texts.filter((text) => !missing.has(text)));
  const positions = new Map(categories.map((category, position) => [category.normalize(), position]));
  const codes = texts.map(
    (text) => positions.get(text.normalize()) ?? (missing.has(text) || isMissingWord(text) ? NaN : -1),
  );
  const type: ColumnType = { name, kind: 'category', categories };
  for (let row = 0; row < values.length; row++) values[row] = codes[values[row]];
  return { type, values };
}

function listCategories(texts: string[]): string[] {
  const present = texts.filter((text) => !isMissingWord(text));
  // Among codes such as EU and ZA, NA is North America or Namibia.
  const naIsCode = texts.includes('NA') && present.length > 0 && present.every((text) => /^[A-Z]{2,4}$/.test(text));
  return [...new Set([...present, ...(naIsCode ? ['NA'] : [])].map((text) => text.normalize()))].sort();
}
