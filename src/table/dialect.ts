import Papa from 'papaparse';
import { parseDate } from './dates.js';
import { PREVIEW_RECORDS } from './grid.js';
import { extentOf } from './layout.js';
import { numberIn } from './numbers.js';
import { isMissingAmongNumbers } from './words.js';

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
  /** Papa's word for taking quotes as any other character. */
  fastMode: boolean;
  quoteChar: string;
  /** Whether a run of spaces is one delimiter, as between columns that are lined up. */
  isAligned?: boolean;
}

interface DialectOptions {
  delimiter?: string;
  headerLine?: number;
  quotes?: 'literal' | 'enclosing' | 'single';
}

const DELIMITERS = ['\t', ';', ',', '|'];
/** A first line that tells Excel the delimiter. */
export const SEP_LINE = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r?\n|\r)/i;

/** Takes the dialect from the start of a text. */
export function guessDialect(start: string, options: DialectOptions): Dialect {
  const { delimiter: given, headerLine = 1 } = options;
  const fastMode = options.quotes === 'literal';
  const quoteChar = options.quotes === 'single' ? "'" : '"';
  // Splitting at \n alone also serves files that mix it with \r\n.
  const hasOnlyReturns = start.includes('\n') ? /^[^\n"]*\r(?!\r*\n)/.test(start) : start.includes('\r');
  const newline = hasOnlyReturns ? '\r' : '\n';
  const linesAbove = Math.max(0, headerLine - 1);
  const text = start.split(newline).slice(linesAbove).join(newline);
  const stated = given ?? SEP_LINE.exec(start)?.[1];
  // Papa takes a quote after a space for text, unless the space is part of the delimiter.
  const candidates = (stated ? [stated] : DELIMITERS).flatMap((delimiter) =>
    text.includes(`${delimiter} ${quoteChar}`) && !fastMode ? [`${delimiter} `, delimiter] : [delimiter],
  );
  const trials = candidates.map((delimiter) => ({
    delimiter,
    fit: fitOf(text, { delimiter, newline, fastMode, quoteChar }),
  }));
  const best = trials.reduce((a, b) => (b.fit > a.fit ? b : a));
  if (stated === ' ' || (!stated && best.fit === 0)) {
    const spaces: Dialect = { delimiter: ' ', newline, fastMode, quoteChar };
    const records = previewOf(text, spaces).filter((record) => extentOf(record) > 0);
    const words = records.map(withoutGaps);
    if (areEven(words) && (stated ? !areEven(records) : areColumns(words))) return { ...spaces, isAligned: true };
  }
  return { delimiter: best.fit > 0 ? best.delimiter : (stated ?? ','), newline, fastMode, quoteChar };
}

export function withoutGaps(record: string[]): string[] {
  return record.filter((cell) => cell !== '' && cell !== '\r');
}

/** The last record of a text's start may be cut. */
function areEven(records: string[][]): boolean {
  return records.length > 2 && records.slice(0, -1).every(({ length }) => length > 1 && length === records[0].length);
}

/** Whether the words are cells, and not parts of one such as "1248 CC", "1 234" or "3 May 2024". */
function areColumns([, ...rows]: string[][]): boolean {
  const isValue = (text: string): boolean =>
    !Number.isNaN(numberIn(text)) || !Number.isNaN(parseDate(text.trim(), 'dmy'));
  const numeric = rows[0].filter((_, i) =>
    rows.every(({ [i]: cell = '' }) => isValue(cell) || isMissingAmongNumbers(cell.trim())),
  );
  const isQuantity = rows[0].length === 2 && numeric.length === 1 && isValue(rows[0][0]);
  return numeric.length > 0 && !isQuantity && !rows.every((cells) => isValue(cells.join(' ')));
}

function previewOf(text: string, dialect: Dialect): string[][] {
  return Papa.parse<string[]>(text, { ...dialect, preview: PREVIEW_RECORDS }).data;
}

/**
 * How many of the first records have the commonest width above 1. Papa's own guess prefers more cells, and so takes
 * the commas in "1,5;2,5" for delimiters.
 */
function fitOf(text: string, dialect: Dialect): number {
  const data = previewOf(text, dialect);
  const widths = new Map<number, number>();
  for (const record of data) {
    if (record.length > 1 && extentOf(record) > 0) widths.set(record.length, (widths.get(record.length) ?? 0) + 1);
  }
  const fit = Math.max(0, ...widths.values());
  // In a file of one column, a few cells may hold a semicolon or a bar.
  const isOneColumn = data[0]?.length === 1 && 4 * fit < data.filter((record) => extentOf(record) > 0).length;
  return isOneColumn ? 0 : fit;
}

/**
 * Whether a record that spans lines is likelier to be several rows, of which one opens a quote and one happens to end
 * a cell with one. Each line then has the cells of the record before, with numbers where that has them.
 */
export function swallowsRows(record: string[], before: string[], delimiter: string, newline: string): boolean {
  const lines = record
    .join(delimiter)
    .split(newline)
    .filter((line) => line.trim() !== '')
    .map((line) => line.split(delimiter));
  if (before.length < 2 || lines.length < 2 || lines.some(({ length }) => length !== before.length)) return false;
  const isNumber = (cell: string): boolean => !Number.isNaN(numberIn(cell));
  const holdsNumbers = (i: number): boolean =>
    lines.every((cells) => isNumber(cells[i]) || isMissingAmongNumbers(cells[i].trim()));
  if (before.some((cell, i) => isNumber(cell) && !holdsNumbers(i))) return false;
  // Two lines of prose may each hold the right number of commas, but hardly of tabs.
  const hasNumbers = before.some((_, i) => lines.every((cells) => isNumber(cells[i])));
  return hasNumbers || delimiter === '\t' || lines.length > 3;
}
