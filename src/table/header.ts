import { InputError } from '../base/errors.js';
import { quote } from '../base/text.js';
import { DATE_ORDERS, formatDate, parseDate } from './dates.js';
import { extentOf, type GridRecord, isBlank } from './layout.js';
import { numberIn } from './numbers.js';
import { isMissingAmongNumbers } from './words.js';

/** The position of the header among the first records: the first that is not a title or a detail of the export. */
export function findHeader(records: readonly GridRecord[]): number {
  const filled = records.map(({ cells }) => cells.filter((cell) => !isBlank(cell)).length);
  const extents = records.map(({ cells }) => extentOf(cells));
  const [usualFilled, usualExtent] = [filled, extents].map(upperQuartile);
  const firstWide = extents.findIndex((extent) => extent >= usualExtent);
  const isTitle = ({ cells }: GridRecord, i: number): boolean => {
    if (extents[i] < usualExtent && String(cells[0]).startsWith('#')) return true;
    // An index column often has no name, so ",a" is a header.
    if (filled[i] <= usualFilled / 2 && (extents[i] < usualExtent || usualExtent > 2)) return true;
    return records.slice(i + 1, firstWide + 1).some(({ followsBlank }) => followsBlank);
  };
  const first = records.findIndex((record, i) => !isTitle(record, i));
  return Math.max(0, first);
}

/** Titles are narrow and a broken row may be wide, but most of the records are rows. */
function upperQuartile(counts: number[]): number {
  return counts.toSorted((a, b) => a - b)[Math.ceil(0.75 * counts.length) - 1];
}

/** If the header is probably the first row of a file that has none, a column that shows it. Otherwise −1. */
export function columnLikeData(header: GridRecord, rows: readonly GridRecord[]): number {
  const names = header.cells.map(nameOf);
  // pandas numbers the columns that it has no names for.
  if (names.filter(Boolean).every((name, i) => name === String(i))) return -1;
  if (hasNumbersForNames(header, rows)) return names.findIndex((name) => /\d/.test(name));
  // Files that were joined repeat their header.
  const others = rows.filter(({ cells }) => names.some((name, column) => nameOf(cells[column]) !== name));
  if (others.length < CELLS_TO_JUDGE) return -1;
  const likenesses = names.map((name, column) =>
    likenessOf(
      name,
      others.map(({ cells }) => nameOf(cells[column])),
    ),
  );
  return likenesses.includes('unlike') ? -1 : likenesses.indexOf('like');
}

const WORDS_OF_A_SENTENCE = 6;

/** Of a name to the cells below it. */
function likenessOf(name: string, cells: readonly string[]): 'like' | 'unlike' | 'open' {
  const present = cells.filter((cell) => !isMissingAmongNumbers(cell));
  if (isMissingAmongNumbers(name) || present.length === 0) return name === '' ? 'unlike' : 'open';
  if (present.every(isValue))
    return !isValue(name)
      ? 'unlike'
      : present.includes(name) || (isDate(name) && present.every(isDate))
        ? 'like'
        : 'open';
  if (present.includes(name)) return 'like';
  const lengths = present.map(({ length }) => length);
  const isAsLong = name.length >= 0.7 * Math.min(...lengths) && name.length <= 1.5 * Math.max(...lengths);
  if (!isAsLong || new Set(present).size <= present.length / 4) return 'unlike';
  const isSentence = name.split(/\s+/).length >= WORDS_OF_A_SENTENCE || /[，。]/.test(name);
  const asks = (text: string): boolean => /[?:？]$/.test(text);
  return isSentence && (!asks(name) || present.every(asks)) ? 'like' : 'open';
}

function isDate(text: string): boolean {
  return DATE_ORDERS.some((order) => !Number.isNaN(parseDate(text, order)));
}

function isValue(text: string): boolean {
  return !Number.isNaN(numberIn(text)) || isDate(text);
}

/** Above every column of numbers. Years and a count may be names. */
function hasNumbersForNames(header: GridRecord, rows: readonly GridRecord[]): boolean {
  const isNumeric = (column: number): boolean => {
    const present = rows.map(({ cells }) => cells[column]).filter((cell) => !isMissingAmongNumbers(nameOf(cell)));
    return present.length > 0 && present.every((cell) => !Number.isNaN(numberIn(cell)));
  };
  const names = header.cells.filter((cell, column) => !isBlank(cell) && isNumeric(column)).map(numberIn);
  if (names.length === 0 || names.some(Number.isNaN)) return false;
  const areYears = names.every((x) => Number.isInteger(x) && x >= 1900 && x <= 2100);
  const areCounted = names.every((x, i) => x === names[0] + i) && (names.length > 2 || names[0] === 0);
  return !areYears && !areCounted;
}

/** A column shows what it holds with these many cells. */
const CELLS_TO_JUDGE = 10;
const PROMPT = /[?:]$|^[{([]|\S\s+\S+\s+\S/;

/**
 * The first rows that go on with the header, as a survey's questions or a line of units do. All of such a row is new
 * text, and in two columns it stands above numbers, or is a question above a few short answers.
 */
export function furtherHeaders(rows: readonly GridRecord[], missing: readonly string[]): GridRecord[] {
  const isPresent = (text: string): boolean => !isMissingAmongNumbers(text) && !missing.includes(text);
  const isHeaderOf = (below: readonly GridRecord[], { cells }: GridRecord): boolean => {
    let signs = 0;
    for (let column = 0; column < cells.length; column++) {
      const text = nameOf(cells[column]);
      if (!isPresent(text)) continue;
      const others = below.map((row) => nameOf(row.cells[column])).filter(isPresent);
      if (isValue(text) || others.includes(text)) return false;
      const isQuestion =
        PROMPT.test(text) &&
        new Set(others).size <= others.length / 4 &&
        others.every((other) => other.length < text.length);
      if (others.length >= CELLS_TO_JUDGE && (isQuestion || others.every(isValue))) signs++;
    }
    return signs >= 2;
  };
  const size = [3, 2, 1].find(
    (size) => rows.length > size && rows.slice(0, size).every((row) => isHeaderOf(rows.slice(size), row)),
  );
  return rows.slice(0, size ?? 0);
}

export function nameOf(cell: unknown): string {
  return cell instanceof Date ? formatDate(cell.getTime()) : String(cell ?? '').trim();
}

/** `where` is the header's place, for a message. */
export function columnNames(cells: readonly unknown[], where: string, numberDuplicates = false): string[] {
  const given = cells.map((cell, i) => nameOf(cell).normalize() || `column ${i + 1}`);
  const taken = new Set(given);
  const firstColumns = new Map<string, number>();
  return given.map((name, i) => {
    const first = firstColumns.get(name);
    if (first === undefined) {
      firstColumns.set(name, i);
      return name;
    }
    let number = 2;
    while (taken.has(`${name} ${number}`)) number++;
    taken.add(`${name} ${number}`);
    if (numberDuplicates) return `${name} ${number}`;
    throw new InputError(
      `The header on ${where} has two columns named ${quote(name)}: columns ${first + 1} and ${i + 1}. ` +
        `Add --number-duplicates to call the second ${quote(`${name} ${number}`)}, or --header-line if this is not the header.`,
    );
  });
}
