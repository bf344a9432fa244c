import type { Label } from '../base/label.js';
import { type ColumnType, isOfText, isOrdered, sourceNameOf } from '../table/column.js';
import { formatDate, parseDate } from '../table/dates.js';
import { parseNumber } from '../table/numbers.js';
import { foldCase } from '../table/text/case.js';
import { COUNTED } from '../table/text/counts.js';
import { MISSING, MISSING_AMONG_NUMBERS, TRUTH } from '../table/words.js';
import type { Test } from '../tree/tree.js';
import type { Dialect } from './dialect.js';
import { numberOf } from './logic.js';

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

/** A column in SQL, read as `predict` reads it. Conditions may stand beside AND and OR as they are. */
export interface SqlColumn {
  /** A double, milliseconds, 0 or 1, or trimmed text. It means nothing where the value is missing. */
  value: string;
  /** Never NULL. */
  isMissing: string;
  /** Holds for a cell that is neither a value nor missing, where the engine would not raise an error itself. */
  isUnreadable?: string;
  /** TRUE if the row goes to `yes`, and otherwise FALSE or NULL. */
  passes(test: Test): string;
}

interface TypedColumn extends Omit<SqlColumn, 'passes'> {
  /** As `passes`, for a test that a missing value fails. */
  compares(test: Test): string;
}

export function sqlColumn(type: ColumnType, missing: readonly string[], dialect: Dialect): SqlColumn {
  const read = isOfText(type) ? text : isOrdered(type) ? ordered : type.kind === 'boolean' ? boolean : category;
  const { compares, ...reading } = read(dialect.identifier(sourceNameOf(type)), type, missing, dialect);
  const passes = (test: Test): string => {
    if (test.op === 'missing') return reading.isMissing;
    return test.missing === 'yes' ? `(${compares(test)} OR ${reading.isMissing})` : compares(test);
  };
  return { ...reading, passes };
}

/** What a column's `value` is where it holds this category. */
export function categoryLiterals(category: string, dialect: Dialect): string[] {
  return spellingsOf(category).map(dialect.category ?? dialect.string);
}

function isIn(value: string, literals: readonly string[]): string {
  return literals.length === 1 ? `${value} = ${literals[0]}` : `${value} IN (${literals.join(', ')})`;
}

function category(column: string, type: ColumnType, missing: readonly string[], dialect: Dialect): TypedColumn {
  const value = dialect.text(column);
  const literalsOf = (each: string): string[] => categoryLiterals(each, dialect);
  return {
    value,
    isMissing: `(${column} IS NULL OR ${isIn(value, missingTexts(type, missing).map(dialect.category ?? dialect.string))})`,
    compares: (test) => isIn(value, (test.values ?? [String(test.value)]).flatMap(literalsOf)),
  };
}

/** NULL is the empty text. */
function text(column: string, type: ColumnType, _missing: readonly string[], dialect: Dialect): TypedColumn {
  const { whole, contains, length, count, isUnreadable } = dialect.words(dialect.string);
  const what = type.count?.what;
  const cell = whole(column);
  const value = what ? `COALESCE(${what === 'length' ? length(cell) : count(cell, COUNTED[what])}, 0)` : cell;
  return {
    value,
    isMissing: '1 = 0',
    isUnreadable: isUnreadable?.(cell),
    compares: (test) =>
      what ? `${value} <= ${dialect.double(numberOf(test, type))}` : contains(cell, foldCase(String(test.value))),
  };
}

/** Through text, as a column of BOOLEAN, of 0 and 1, or of yes and no must all be read. */
function boolean(column: string, type: ColumnType, missing: readonly string[], dialect: Dialect): TypedColumn {
  const is = (label: Label): string =>
    isIn(dialect.lowerText(column), booleanTexts(label, missing).map(dialect.string));
  const value = `CASE WHEN ${is(1)} THEN 1 WHEN ${is(0)} THEN 0 END`;
  return { value, isMissing: `${value} IS NULL`, compares: (test) => is(numberOf(test, type) as Label) };
}

function ordered(column: string, type: ColumnType, missing: readonly string[], dialect: Dialect): TypedColumn {
  const isDate = type.kind === 'date';
  const value = isDate ? dialect.milliseconds(column) : dialect.number(column);
  const isNumber = isDate ? undefined : dialect.isNumber?.(column);
  const isOtherText = isNumber ? `NOT (${isNumber})` : dialect.isNumber && `${value} IS NULL`;
  const standIns = missingValues(type, missing).map(dialect.double);
  const isStandIn = standIns.length > 0 && isIn(value, standIns);
  const words = missingTexts(type, missing).map(dialect.string);
  const reasons = [
    `${isDate ? value : column} IS NULL`,
    !isDate && dialect.isNaN?.(value),
    !isDate && isOtherText,
    isStandIn,
  ];
  return {
    value,
    isMissing: `(${reasons.filter(Boolean).join(' OR ')})`,
    isUnreadable: isOtherText && `${isOtherText} AND ${dialect.lowerText(column)} NOT IN (${words.join(', ')})`,
    compares: (test) => {
      // NaN is either unordered or above every number, so it fails without a guard.
      const isAtMost = `${value} <= ${dialect.double(numberOf(test, type))}`;
      const parts = [isNumber, isDate ? `${isAtMost} /* ${formatDate(numberOf(test, type))} */` : isAtMost];
      return [...parts, isStandIn && `NOT (${isStandIn})`].filter(Boolean).join(' AND ');
    },
  };
}
