import { InputError } from '../errors.js';
import { count, quote } from '../text.js';
import { Cells } from './cells.js';

const MOST_COLUMNS = 10_000;

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

export function hasSecondCell(record: string[]): boolean {
  return record.some((cell, i) => i > 0 && !isBlank(cell));
}

/** Collects records into columns, and remembers the line that each row started on. */
export class Grid {
  names: string[] = [];
  cells: Cells[] = [];
  private line = 1;
  /** From `row` on, a row's line is its position plus `offset`. */
  private readonly offsets: { row: number; offset: number }[] = [];

  constructor(private readonly mayHaveTitle: boolean) {}

  add(record: string[], hasBrokenQuote: boolean): void {
    if (hasBrokenQuote) {
      throw new InputError(`Line ${this.line} has a quoted cell that is not closed. A quote inside one is written "".`);
    }
    const last = record.length - 1;
    if (record[last].endsWith('\r')) record[last] = record[last].slice(0, -1);
    if (!record.every(isBlank)) {
      if (this.names.length > 0) this.addRow(record);
      else if (!this.mayHaveTitle || hasSecondCell(record)) this.setHeader(record);
    }
    this.line++;
    for (const cell of record) if (cell.includes('\n')) this.line += cell.split('\n').length - 1;
  }

  lineOf(row: number): number {
    return row + (this.offsets.findLast((entry) => entry.row <= row)?.offset ?? 0);
  }

  private setHeader(record: string[]): void {
    if (record.length > MOST_COLUMNS) {
      throw new InputError(
        `The table has ${count(record.length, 'column')}; the limit is ${count(MOST_COLUMNS, 'column')}.`,
      );
    }
    this.names = record.map((name, i) => name.trim().normalize() || `column ${i + 1}`);
    const repeated = this.names.find((name, i) => this.names.indexOf(name) < i);
    if (repeated) throw new InputError(`The header on line ${this.line} has two columns named ${quote(repeated)}.`);
    this.cells = this.names.map(() => new Cells());
  }

  private addRow(record: string[]): void {
    const width = this.names.length;
    if (record.length < width || (record.length > width && !record.slice(width).every(isBlank))) {
      throw new InputError(`Line ${this.line} has ${count(record.length, 'cell')}, but the header has ${width}.`);
    }
    const row = this.cells[0].length;
    if (this.offsets.at(-1)?.offset !== this.line - row) this.offsets.push({ row, offset: this.line - row });
    for (let i = 0; i < width; i++) this.cells[i].push(record[i]);
  }
}
