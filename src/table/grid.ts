import { InputError } from '../base/errors.js';
import { count, quote, quoteList } from '../base/text.js';
import type { CellsBuilder } from './cells-builder.js';
import { Collector } from './collector.js';
import { columnLikeData, columnNames, findHeader, furtherHeaders, nameOf } from './header.js';
import { extentOf, GridRecord, isBlank, type LayoutOptions, skipTest } from './layout.js';
import { MOST_COLUMNS } from './limits.js';
import { DECIMAL_MARKS, numberIn, parseNumber } from './numbers.js';
import { csvLine } from './spreadsheet.js';
import type { TableOptions } from './table.js';

export type GridOptions = LayoutOptions & TableOptions;

/** These many records show where the header is. */
export const PREVIEW_RECORDS = 100;
/** A stray line among the first rows may be the true header. */
const EARLY_ROWS = 10;

/** Finds the table among the lines of delimited text or the rows of a sheet. */
export class Grid {
  readonly collector: Collector;
  private readonly isSkipped: (line: number) => boolean;
  private preview: GridRecord[] | undefined = [];
  private header: string[] | undefined;
  /** The latest record waits for the next, as the last one is likelier to be totals. */
  private latest: GridRecord | undefined;
  private followsBlank = false;

  constructor(
    private readonly options: GridOptions,
    private readonly unit: 'line' | 'row',
  ) {
    const isListed = skipTest(options);
    const { headerLine = 0 } = options;
    this.isSkipped = (line) => line < headerLine || isListed(line);
    this.collector = new Collector({
      locate: (line) => `${unit} ${line}`,
      remedy: (line, position) =>
        `If the ${unit} is not data, add --skip-lines ${line}` +
        (position < EARLY_ROWS ? `, or --header-line ${line} if it is the header.` : '.'),
    });
  }

  add(cells: readonly unknown[], line: number, csvLine?: string): void {
    if (this.isSkipped(line)) return;
    const { followsBlank } = this;
    this.followsBlank = cells.every(isBlank);
    if (this.followsBlank) return;
    const record = new GridRecord(cells, line, followsBlank, csvLine);
    if (!this.preview) this.queue(record);
    else {
      this.checkWidth(cells, line);
      if (this.preview.push(record) === PREVIEW_RECORDS) this.start(this.preview);
    }
  }

  end(): void {
    if (this.preview) this.start(this.preview);
    if (this.latest) this.addRow(this.latest, true);
    const { rows, rowsTaken } = this.collector;
    if (rows + rowsTaken === 0) throw new InputError('The table has a header but no rows.');
  }

  /** A line's first cells may show that it has too many. */
  checkWidth(cells: readonly unknown[], line: number): void {
    const extent = extentOf(cells);
    if (extent <= MOST_COLUMNS || this.isSkipped(line)) return;
    const way = this.preview?.length ? ` If it is a stray cell, clear it or add --skip-lines ${line}.` : '';
    throw new InputError(
      `The table has more than ${count(MOST_COLUMNS, 'column')}, which is the limit: ${this.unit} ${line} has ` +
        `${quote(nameOf(cells[extent - 1]))} in column ${extent.toLocaleString('en-US')}.${way}`,
    );
  }

  private checkOneHeader(header: GridRecord, rows: readonly GridRecord[]): void {
    const { missing = [], missingIn = {}, skipLines } = this.options;
    const further = furtherHeaders(rows, [missing, ...Object.values(missingIn)].flat());
    if (further.length === 0) return;
    const [{ cells, line }] = further;
    const lines = [skipLines ?? [], further.map((record) => record.line)].flat().join(',');
    throw new InputError(
      `${this.place(line)} looks like a second header: it has ${quoteList(cells.map(nameOf).filter(Boolean), 3)}. ` +
        `Add --skip-lines ${lines} to leave it out, or --header-line ${header.line} if it is data.`,
    );
  }

  private start(records: GridRecord[]): void {
    this.preview = undefined;
    const { headerLine, numberDuplicates } = this.options;
    if (headerLine && records[0]?.line !== headerLine) {
      throw new InputError(`${this.place(headerLine)} is blank or left out, so it cannot be the --header-line.`);
    }
    if (records.length === 0) throw new InputError('The table is empty.');
    const titles = headerLine === undefined ? findHeader(records) : 0;
    const header = records[titles];
    const rows = records.slice(headerLine === 0 ? 0 : titles + 1);
    const where = `${this.unit} ${header.line}`;
    const column = headerLine === undefined ? columnLikeData(header, rows) : -1;
    if (column >= 0) {
      throw new InputError(
        `${this.place(header.line)} looks like data, not like names: column ${column + 1} has ${quote(nameOf(header.cells[column]))}. ` +
          `Add --header-line 0 if the table has no header, or --header-line ${records[0].line} if it is on that ${this.unit}.`,
      );
    }
    if (headerLine === undefined) this.checkOneHeader(header, rows);
    if (titles > 0) {
      const title = quote(nameOf(records[0].cells.find((cell) => !isBlank(cell))));
      this.collector.notes.push(`The header is on ${where}, below the title ${title} (--header-line overrides this).`);
    }
    // A delimiter at the end of each line makes no column.
    const extent = Math.max(...[header, ...rows].map(({ cells }) => extentOf(cells)));
    const length = this.unit === 'row' ? extent : Math.min(extent, header.cells.length);
    const given = Array.from({ length }, (_, i) => (headerLine === 0 ? '' : nameOf(header.cells[i])));
    if (headerLine !== 0) this.header = given;
    for (const name of columnNames(given, where, numberDuplicates)) this.collector.addColumn(name);
    for (const row of rows) this.queue(row);
  }

  private queue(record: GridRecord): void {
    if (this.latest) this.addRow(this.latest, false);
    this.latest = record;
  }

  private addRow(record: GridRecord, isLast: boolean): void {
    if (this.dropsHeader(record) || this.dropsTotals(record, isLast) || this.dropsShortRow(record)) return;
    const { cells, line } = record;
    const { columns } = this.collector;
    if (cells.length > columns.length && extentOf(cells) > columns.length) {
      const extra = cells.findIndex((cell, i) => i >= columns.length && !isBlank(cell));
      throw new InputError(
        `${this.place(line)} has ${count(extentOf(cells), 'cell')}, but the header has ${columns.length}: ` +
          `${quote(nameOf(cells[extra]))} in column ${extra + 1} has no name. ` +
          (this.adviceOnQuotes(cells) ??
            `${this.unit === 'line' ? 'Put quotes around a cell that holds the delimiter, check --delimiter' : 'Name the column'} and --header-line, or add --skip-lines ${line}.`),
      );
    }
    const { collector } = this;
    const keepsLine = collector.csvLines && this.unit === 'line' && cells.length === columns.length;
    collector.startRow(line, keepsLine ? (record.csvLine ?? csvLine(cells as string[])) : undefined);
    const length = Math.min(cells.length, columns.length);
    const needed = keepsLine ? collector.neededInThisRow : undefined;
    if (needed) for (const i of needed) collector.set(i, cells[i]);
    else for (let i = 0; i < length; i++) collector.set(i, cells[i]);
  }

  private dropsHeader({ cells, line }: GridRecord): boolean {
    const { repeatedHeaders } = this.options;
    if (repeatedHeaders === 'keep' || !this.header?.every((name, i) => nameOf(cells[i]) === name)) return false;
    if (repeatedHeaders === 'skip') return true;
    throw new InputError(
      `${this.place(line)} repeats the header, from column ${quote(this.collector.columns[0].name)} on. ` +
        'Add --repeated-headers skip to leave such rows out, or --repeated-headers keep if they are data.',
    );
  }

  private dropsTotals({ cells, line }: GridRecord, isLast: boolean): boolean {
    const { totals } = this.options;
    if (totals === 'keep') return false;
    const { columns } = this.collector;
    const word = findTotalsWord(cells, columns.length, isLast);
    const column = word < 0 && isLast ? findSum(cells, columns) : word;
    if (column < 0 || column >= columns.length) return false;
    if (totals === 'skip') return true;
    const sign = `${quote(nameOf(cells[column]))}${word < 0 ? ', the sum of the rows above' : ''}`;
    throw new InputError(
      `${this.place(line)} looks like totals: column ${quote(columns[column].name)} has ${sign}. ` +
        'Add --totals skip to leave such rows out, or --totals keep if they are data.',
    );
  }

  private dropsShortRow({ cells, line, followsBlank }: GridRecord): boolean {
    const { shortRows } = this.options;
    const { columns } = this.collector;
    // A spreadsheet fills up the line of a footnote with delimiters.
    const isFootnote = followsBlank && columns.length > 2 && extentOf(cells) === 1 && /\p{L}/u.test(nameOf(cells[0]));
    const isFull = this.unit === 'row' || cells.length >= columns.length;
    if (shortRows === 'pad' || (isFull && !isFootnote)) return false;
    if (shortRows === 'skip') return true;
    const length = isFootnote ? 1 : cells.length;
    throw new InputError(
      `${this.place(line)} has ${count(length, 'cell')}, but the header has ${columns.length}: ` +
        `after ${quote(nameOf(cells[length - 1]))} there is none for column ${quote(columns[length].name)}. ` +
        (this.adviceOnQuotes(cells) ??
          'Add --short-rows pad to fill such rows up with missing values, or --short-rows skip to leave them out.'),
    );
  }

  private adviceOnQuotes(cells: readonly unknown[]): string | undefined {
    const opens = (cell: unknown): boolean => /^'(?:[^']|'')*$/.test(nameOf(cell));
    if (this.unit === 'row' || !cells.some(opens)) return undefined;
    return 'Its cells seem to stand in single quotes. If so, add --quotes single; if not, correct the line.';
  }

  private place(line: number): string {
    return `${this.unit === 'line' ? 'Line' : 'Row'} ${line}`;
  }
}

const TOTAL = /^\s*(?:(?:grand|sub)[- ]?)?(?:totals?|sum|summe|gesamt|totaal|totale):?\s*$/i;
/** By chance a number may be the sum of a few others. These many terms, or two such sums, are not chance. */
const TERMS_OF_ONE_SUM = 10;
const TERMS_OF_TWO_SUMS = 3;
const CENT = 0.005;

/**
 * The column that marks a row as totals with a word, or −1. Such a row holds nothing else but numbers. "Total" is also
 * a category, so before the last row it must come first and the row must have a gap.
 */
function findTotalsWord(cells: readonly unknown[], width: number, isLast: boolean): number {
  const isWord = (cell: unknown): boolean => typeof cell === 'string' && TOTAL.test(cell);
  const column = isLast ? cells.findIndex(isWord) : isWord(cells[0]) ? 0 : -1;
  if (column < 0) return -1;
  const others = cells.filter((cell, i) => i !== column && !isBlank(cell));
  const areNumbers = others.length > 0 && others.every((cell) => !Number.isNaN(numberIn(cell)));
  return areNumbers && (isLast || others.length < width - 1) ? column : -1;
}

/** The first column whose cell is the sum of those above it, if all the numbers of the row are; otherwise −1. */
function findSum(cells: readonly unknown[], columns: readonly CellsBuilder[]): number {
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
