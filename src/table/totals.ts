import type { CellsBuilder } from './cells-builder.js';
import { isBlank } from './layout.js';
import { DECIMAL_MARKS, numberIn, parseNumber } from './numbers.js';

const TOTAL = /^\s*(?:(?:grand|sub)[- ]?)?(?:totals?|sum|summe|gesamt|totaal|totale):?\s*$/i;
/** By chance a number may be the sum of a few others. These many terms, or two such sums, are not chance. */
const TERMS_OF_ONE_SUM = 10;
const TERMS_OF_TWO_SUMS = 3;
const CENT = 0.005;

/**
 * The column that marks a row as totals with a word, or −1. Such a row holds nothing else but numbers. "Total" is also
 * a category, so before the last row it must come first and the row must have a gap.
 */
export function findTotalsWord(cells: readonly unknown[], width: number, isLast: boolean): number {
  const isWord = (cell: unknown): boolean => typeof cell === 'string' && TOTAL.test(cell);
  const column = isLast ? cells.findIndex(isWord) : isWord(cells[0]) ? 0 : -1;
  if (column < 0) return -1;
  const others = cells.filter((cell, i) => i !== column && !isBlank(cell));
  const areNumbers = others.length > 0 && others.every((cell) => !Number.isNaN(numberIn(cell)));
  return areNumbers && (isLast || others.length < width - 1) ? column : -1;
}

/** The first column whose cell is the sum of those above it, if all the numbers of the row are; otherwise −1. */
export function findSum(cells: readonly unknown[], columns: readonly CellsBuilder[]): number {
  const sums: { column: number; terms: number }[] = [];
  let words = 0;
  for (const [column, cell] of cells.slice(0, columns.length).entries()) {
    if (isBlank(cell)) continue;
    if (Number.isNaN(numberIn(cell))) {
      if (++words > 1) return -1;
      continue;
    }
    const { total, terms } = addUp(columns[column].numbersSoFar());
    const readings = DECIMAL_MARKS.map((mark) => parseNumber(String(cell).trim(), mark));
    if (!readings.some((x) => Math.abs(x - total) <= Math.min(CENT, 1e-3 * total) + 1e-9 * total)) return -1;
    if (terms >= TERMS_OF_TWO_SUMS) sums.push({ column, terms });
  }
  return sums.length > 1 || sums[0]?.terms >= TERMS_OF_ONE_SUM ? sums[0].column : -1;
}

/** With mixed signs a sum is often as small as one of its terms, and so proves nothing. */
function addUp(numbers: Float64Array): { total: number; terms: number } {
  let total = 0;
  let terms = 0;
  for (let row = 0; row < numbers.length; row++) {
    if (numbers[row] < 0) return { total: NaN, terms };
    if (!(numbers[row] > 0)) continue;
    total += numbers[row];
    terms++;
  }
  return { total, terms };
}
