import { InputError } from '../base/errors.js';
import { count } from '../base/text.js';

const MOST_ROWS = 50_000_000;
const MOST_COLUMNS = 10_000;
/** A cell takes about 9 bytes. */
const MOST_CELLS = 500_000_000;
/** In characters. It also holds for a row of delimited text, so that a quote that is never closed is found early. */
export const LONGEST_CELL = 10_000_000;

export const USE_A_DATABASE = 'Put it in a database, where asktree reads it in place.';

export function checkSize(rows: number, columns: number): void {
  if (columns > MOST_COLUMNS) {
    throw new InputError(`The table has more than ${count(MOST_COLUMNS, 'column')}, which is the limit.`);
  }
  if (rows <= MOST_ROWS && rows * columns <= MOST_CELLS) return;
  const limit = rows > MOST_ROWS ? count(MOST_ROWS, 'row') : count(MOST_CELLS, 'cell');
  throw new InputError(`The table has more than ${limit}, which is the limit in memory. ${USE_A_DATABASE}`);
}
