import Papa from 'papaparse';
import { InputError } from '../errors.js';
import { parseOptions, text } from '../options.js';
import { count, quote } from '../text.js';
import { Cells } from './cells.js';
import { TABLE_OPTIONS, Table, type TableOptions } from './table.js';

export interface CsvOptions extends TableOptions {
  /** What separates the cells. By default: whichever of tab, semicolon, comma and bar fits the first rows. */
  delimiter?: string;
}

export const CSV_OPTIONS = {
  ...TABLE_OPTIONS,
  delimiter: text.regex(/^[^"\r\n]$/, 'one character other than a quote or line break').optional(),
};

const MOST_COLUMNS = 10_000;
const PREVIEW_ROWS = 100;
const CHUNK_CHARACTERS = 1 << 20;

/** Reads delimited text with a header row. Blank rows and a title above the header are passed over. */
export function tableFromCsv(csv: string, options: CsvOptions = {}): Table {
  if (typeof csv !== 'string') throw new InputError('tableFromCsv needs the text of a CSV file, as a string.');
  const settings = parseOptions(CSV_OPTIONS, options);
  // Splitting at \n alone also serves files that mix it with \r\n.
  const newline = csv.includes('\n') && !/^[^\n"]*\r(?!\r*\n)/.test(csv) ? '\n' : '\r';
  const { delimiter, preview } = chooseDelimiter(csv, newline, settings.delimiter);
  const grid = new Grid(preview.some(hasSecondCell));
  Papa.parse<string[]>(csv, {
    delimiter,
    newline,
    chunkSize: Math.max(CHUNK_CHARACTERS, Math.ceil(csv.length / 256)),
    chunk: ({ data, errors }: Papa.ParseResult<string[]>) => {
      const broken = errors.find(({ row = 0 }) => row < data.length)?.row;
      for (const [i, record] of data.entries()) grid.add(record, i === broken);
    },
    complete: () => {},
  });
  if (grid.names.length === 0) throw new InputError('The table is empty.');
  if (grid.cells[0].length === 0) throw new InputError('The table has a header but no rows.');
  return new Table({ names: grid.names, cells: grid.cells, locate: (row) => `line ${grid.lineOf(row)}` }, settings);
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

function hasSecondCell(record: string[]): boolean {
  return record.some((cell, i) => i > 0 && !isBlank(cell));
}

/** Papa's own guess prefers more cells, and so takes the commas in "1,5;2,5" for delimiters. */
function chooseDelimiter(
  csv: string,
  newline: '\n' | '\r',
  given?: string,
): { delimiter: string; preview: string[][] } {
  const start = csv.slice(0, CHUNK_CHARACTERS);
  const trials = (given ? [given] : ['\t', ';', ',', '|']).map((delimiter) => {
    const preview = Papa.parse<string[]>(start, { delimiter, newline, preview: PREVIEW_ROWS }).data;
    const width = preview.find(hasSecondCell)?.length;
    return { delimiter, preview, fit: preview.filter((record) => record.length === width).length };
  });
  const best = trials.reduce((a, b) => (b.fit > a.fit ? b : a));
  return best.fit > 0 ? best : { delimiter: given ?? ',', preview: [] };
}

/** Collects records into columns, and remembers the line that each row started on. */
class Grid {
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
