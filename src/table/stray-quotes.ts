import { numberIn } from './numbers.js';
import { isMissingAmongNumbers } from './words.js';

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
