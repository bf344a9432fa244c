import { InputError } from '../base/errors.js';
import { quote } from '../base/text.js';
import type { ColumnType } from '../table/column.js';
import type { GraphWriter } from './graphs.js';
import type { WordsDialect } from './text.js';

/** How an engine quotes, and how it reads a column as asktree does. A `column` is SQL; NULL stays NULL. */
export interface Dialect {
  identifier(name: string): string;
  string(text: string): string;
  /** For comparison with `text`, where `string` will not do. */
  category?(text: string): string;
  /** A literal that the engine reads as exactly this finite double. */
  double(x: number): string;
  /** As a double. Without the cast, some engines would narrow the threshold to the column's type instead. */
  number(column: string): string;
  /** Absent where there is no NaN. */
  isNaN?(double: string): string;
  /** Present where a cast turns any text into a number without complaint. */
  isNumber?(column: string): string;
  /**
   * Whole milliseconds since 1970, rounded down. A value without a zone is UTC, whatever the session's zone. The dates
   * `infinity` and `-infinity` are infinite.
   */
  milliseconds(column: string): string;
  /** Any type as text without the spaces, tabs and line ends around it, to be compared character by character. */
  text(column: string): string;
  /** The same in lower case. */
  lowerText(column: string): string;
  words: WordsDialect;
  /** 1 for an odd number, and otherwise 0. By default with %. */
  parity?(whole: string): string;
  /** Absent where one expression cannot name its values. */
  graph?: GraphWriter;
  /** For an unknown engine: conditions under which it would misread the table, or this column of it. */
  guards?(column?: { sql: string; type: ColumnType }): string[];
}

export function quoted(mark: string): (text: string) => string {
  return (text) => {
    if (text.includes('\0')) throw new InputError(`SQL cannot hold the NUL character in ${quote(text)}.`);
    return mark + text.replaceAll(mark, mark + mark) + mark;
  };
}

export const plainString = quoted("'");

/** Control characters would not survive a copy and paste, and what a backslash means can be a setting. */
export const UNSAFE = /([\p{Cc}\\])/u;

export function stringWith(
  character: string,
  { unsafe = UNSAFE, plain = plainString, join = '||' } = {},
): (text: string) => string {
  return (text) => {
    if (!unsafe.test(text)) return plain(text);
    const pieces = text
      .split(unsafe)
      .map((piece, i) => (i % 2 ? `${character}(${piece.charCodeAt(0)})` : plain(piece)));
    return `(${pieces.filter((piece) => piece !== plain('')).join(` ${join} `)})`;
  };
}

/** Of a text's UTF-8. */
export function hexOf(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Without an exponent, 0.1 is a DECIMAL, whose conversion need not give the nearest double. */
export function withExponent(x: number): string {
  return Number.isSafeInteger(x) || String(x).includes('e') ? String(x) : `${x}e0`;
}

export function trimming(trim: (column: string) => string, collation = ''): Pick<Dialect, 'text' | 'lowerText'> {
  return { text: (column) => trim(column) + collation, lowerText: (column) => `LOWER(${trim(column)})` };
}
