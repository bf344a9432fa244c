import type { Label } from '../base/label.js';
import type { ColumnType } from '../table/column.js';
import { parseDate } from '../table/dates.js';
import { parseNumber } from '../table/numbers.js';
import { MISSING, MISSING_AMONG_NUMBERS, TRUTH } from '../table/words.js';

// How `predict` reads a cell, as lists that exported code can hold. `declared` is a model's `missing`.

/** The trimmed texts that mean "no value". Except for a category, they are in lower case. */
export function missingTexts({ kind, categories = [] }: ColumnType, declared: readonly string[]): string[] {
  if (kind === 'category') return distinct([...MISSING, ...declared]).filter((text) => !categories.includes(text));
  return distinct([...MISSING, ...MISSING_AMONG_NUMBERS, ...declared].map((text) => text.toLowerCase()));
}

/** The numbers, or for a date the milliseconds, that stand for "no value", such as −999. */
export function missingValues({ kind, decimal, dateOrder }: ColumnType, declared: readonly string[]): number[] {
  const parse = (text: string): number =>
    kind === 'date' ? parseDate(text, dateOrder ?? 'dmy') : parseNumber(text, decimal ?? 'point');
  return distinct(declared.map(parse)).filter((x) => !Number.isNaN(x));
}

/** The lower-case texts of a boolean's 0 or 1. */
export function booleanTexts(value: Label, declared: readonly string[]): string[] {
  const words = [...TRUTH].filter(([, truth]) => truth === value).map(([word]) => word);
  return [...words, `${value}`, `${value}.0`].filter((word) => !declared.some((text) => text.toLowerCase() === word));
}

/** A category with its accents composed and apart, for engines that cannot normalise text. */
export function spellingsOf(category: string): string[] {
  return distinct([category.normalize('NFC'), category.normalize('NFD')]);
}

/** What `String.prototype.trim` removes. */
export const WHITE_SPACE =
  '\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff';

function distinct<T>(items: T[]): T[] {
  return [...new Set(items)];
}
