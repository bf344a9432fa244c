import { InputError } from '../base/errors.js';
import { count } from '../base/text.js';

const MOST_ROWS = 50_000_000;
export const MOST_COLUMNS = 10_000;
/** A cell takes about 9 bytes. */
const MOST_CELLS = 500_000_000;
/** In characters. It also holds for a row of delimited text, so that a quote that is never closed is found early. */
export const LONGEST_CELL = 10_000_000;

/** From this many cells on, one in `EMPTIEST` must have a value. A table keeps the empty ones too. */
const CELLS_TO_JUDGE_EMPTINESS = 10_000_000;
const EMPTIEST = 500;

export const USE_A_DATABASE = 'Put it in a database, where asktree reads it in place.';

export function isNearlyEmpty(rows: number, columns: number, filled: number): boolean {
  return rows * columns > Math.max(CELLS_TO_JUDGE_EMPTINESS, EMPTIEST * filled);
}

export function checkFilled(rows: number, columns: number, filled: number): void {
  if (!isNearlyEmpty(rows, columns, filled)) return;
  throw new InputError(
    `The table has ${count(rows, 'row')} and ${count(columns, 'column')}, but only ${count(filled, 'cell')} with a value. ` +
      `The limit for a table of this size is one in ${EMPTIEST}. If the names of the columns are data, make them the values of one column.`,
  );
}

export function fitsInMemory(rows: number, columns: number): boolean {
  return rows <= MOST_ROWS && rows * columns <= MOST_CELLS;
}

export function checkSize(rows: number, columns: number): void {
  if (columns > MOST_COLUMNS) {
    throw new InputError(`The table has more than ${count(MOST_COLUMNS, 'column')}, which is the limit.`);
  }
  if (fitsInMemory(rows, columns)) return;
  const limit = rows > MOST_ROWS ? count(MOST_ROWS, 'row') : count(MOST_CELLS, 'cell');
  throw new InputError(`The table has more than ${limit}, which is the limit in memory. ${USE_A_DATABASE}`);
}
