import { countAtMost } from '../base/doubles.js';
import { CellsBuilder } from './cells-builder.js';
import type { TableContents } from './contents.js';
import { checkFilled, checkSize } from './limits.js';

const WHOLE_ROWS = 1000;
const LONGEST_BATCH = 1 << 15;

/** The line of a file that each row starts on. Only the rows after a gap take memory. */
class Lines {
  private readonly rows: number[] = [];
  private readonly offsets: number[] = [];

  set(row: number, line: number): void {
    if (this.offsets.at(-1) === line - row) return;
    this.rows.push(row);
    this.offsets.push(line - row);
  }

  get(row: number): number {
    return row + this.offsets[countAtMost(this.rows, row) - 1];
  }
}

interface Places {
  /** Where a row is, given its line and its position among all of the file's rows. */
  locate(line: number, position: number): string;
  /** What to do if a row is not data. */
  remedy?(line: number, position: number): string;
}

/** Collects a file's rows into columns, and hands them out at once or in batches. */
export class Collector {
  columns: CellsBuilder[] = [];
  /** Since the last `take`. */
  rows = 0;
  /** Before it. */
  rowsTaken = 0;
  notes: string[] = [];
  writesCommas = false;
  /** If this is set, a reader of delimited text keeps each row's line of CSV in it. */
  csvLines: (string | undefined)[] | undefined;
  /** If this is set, a row whose line is kept may lack the cells of all other columns. */
  needed: number[] | undefined;
  private lines = new Lines();
  private filled = 0;

  constructor(private readonly places: Places) {}

  addColumn(name: string, capacity?: number): void {
    checkSize(this.rows, this.columns.length + 1);
    const column = new CellsBuilder(
      name,
      (row) => this.places.locate(this.lines.get(row), this.rowsTaken + row),
      capacity,
    );
    this.columns.push(column);
  }

  /** The caller goes on to `set` the row's cells. */
  startRow(line: number, csvLine?: string): void {
    checkSize(this.rows + 1, this.columns.length);
    this.lines.set(this.rows++, line);
    this.csvLines?.push(csvLine);
  }

  /** Each batch begins with whole rows, as any column may show how numbers and dates are written. */
  get neededInThisRow(): number[] | undefined {
    return this.rows > WHOLE_ROWS ? this.needed : undefined;
  }

  set(column: number, value: unknown): void {
    if (value === null || value === undefined || value === '') return;
    this.columns[column].addAt(this.rows - 1, value);
    this.filled++;
  }

  take(): TableContents & { lineOf(row: number): number } {
    const { columns, lines, rowsTaken, notes, writesCommas, places, csvLines } = this;
    checkFilled(this.rows, columns.length, this.filled);
    const names = columns.map(({ name }) => name);
    const cells = columns.map((column) => column.finish(this.rows));
    this.rowsTaken += this.rows;
    this.rows = this.filled = 0;
    this.csvLines &&= [];
    this.lines = new Lines();
    this.notes = [];
    this.columns = [];
    // The next batch is about as long. Memory that is never written to costs nothing.
    for (const name of names) this.addColumn(name, Math.min(LONGEST_BATCH, 2 * cells[0].length));
    return {
      names,
      cells,
      notes,
      writesCommas,
      isFromFile: true,
      lines: csvLines,
      lineOf: (row) => lines.get(row),
      locate: (row) => places.locate(lines.get(row), rowsTaken + row),
      remedy: (row) => places.remedy?.(lines.get(row), rowsTaken + row) ?? '',
    };
  }
}

/** Turns text into rows, piece by piece. */
export interface TextReader {
  readonly collector: Collector;
  write(piece: string): void;
  end(): void;
}
