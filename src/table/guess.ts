import type { ColumnKind } from './column.js';
import { DATE_ORDERS, parseDate } from './dates.js';
import { DECIMAL_MARKS, isCode, parseNumber } from './numbers.js';
import type { ColumnSource, Notation } from './read-column.js';
import { isBooleanWord, isMissingAmongNumbers, isMissingWord } from './words.js';

const SAMPLE_SIZE = 1000;
/** With this share of numbers or dates, the other cells are reported as slips instead of retyping the column. */
const MOSTLY = 0.8;

function presentCells({ cells, missing }: ColumnSource): string[] {
  const isPresent = (text: string): boolean => !missing.has(text) && !isMissingWord(text);
  const sample = cells.sample(SAMPLE_SIZE).filter(isPresent);
  // A sparse column may hide its few values from an even sample.
  if (sample.length >= Math.min(SAMPLE_SIZE, cells.length) / 10) return sample;
  const present: string[] = [];
  for (let row = 0; row < cells.length && present.length < SAMPLE_SIZE; row++) {
    const text = cells.get(row).trim();
    if (isPresent(text)) present.push(text);
  }
  return present;
}

export function guessKind(source: ColumnSource): ColumnKind {
  const sample = presentCells(source);
  if (sample.length > 0 && sample.every(isBooleanWord)) return 'boolean';
  const filled = sample.filter((text) => !isMissingAmongNumbers(text));
  if (filled.length === 0 || filled.some(isCode)) return 'category';
  const mostly = (fits: (text: string) => boolean): boolean => filled.filter(fits).length >= MOSTLY * filled.length;
  if (mostly((text) => DECIMAL_MARKS.some((mark) => !Number.isNaN(parseNumber(text, mark))))) return 'number';
  if (mostly((text) => DATE_ORDERS.some((order) => !Number.isNaN(parseDate(text, order))))) return 'date';
  return 'category';
}

/** The notation of the columns that leave no doubt, if they agree. It settles the columns that do. */
export function guessNotation(sources: readonly ColumnSource[]): Notation {
  const samples = sources.map(({ cells }) => cells.sample(SAMPLE_SIZE).filter((text) => !isMissingAmongNumbers(text)));
  const agreed = <T>(choices: readonly T[], parse: (text: string, choice: T) => number): T | undefined => {
    const fitting = samples.map((texts) => choices.filter((c) => texts.every((text) => !Number.isNaN(parse(text, c)))));
    const certain = new Set(fitting.filter((fits) => fits.length === 1).flat());
    return certain.size === 1 ? [...certain][0] : undefined;
  };
  return { decimal: agreed(DECIMAL_MARKS, parseNumber), dateOrder: agreed(DATE_ORDERS, parseDate) };
}
