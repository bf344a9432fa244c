import Papa from 'papaparse';
import { InputError } from '../base/errors.js';
import { type Given, oneOf, option, parseOptions, text } from '../base/options.js';
import { count, occurrences } from '../base/text.js';
import type { Collector, TextReader } from './collector.js';
import { type Dialect, guessDialect, SEP_LINE, swallowsRows, withoutGaps } from './dialect.js';
import { Grid } from './grid.js';
import { LAYOUT_OPTIONS } from './layout.js';
import { LONGEST_CELL } from './limits.js';
import { TABLE_OPTIONS, Table, type TableOptions } from './table.js';

export const CSV_OPTIONS = {
  ...TABLE_OPTIONS,
  ...LAYOUT_OPTIONS,
  /** What separates the cells. By default: whichever of tab, semicolon, comma and bar fits the first rows. */
  delimiter: option(text.regex(/^[^"\r\n]$/, 'one character other than a quote or line break').optional(), {
    value: 'character',
    help: 'what separates the cells (default: taken from the first rows)',
    read: (character) => character.replace('\\t', '\t'),
  }),
  /**
   * `enclosing` quotes stand around a cell, as in CSV, and `literal` ones are part of its text. By default they
   * enclose, and it is an error if they seem to swallow rows. With `single`, ' stands around cells instead.
   */
  quotes: option(oneOf(['literal', 'enclosing', 'single']).optional(), {
    value: 'role',
    help: `literal if quotes are part of the text, enclosing if they stand around cells, or single if ' does`,
  }),
};

export interface CsvOptions extends Given<typeof CSV_OPTIONS>, TableOptions {}

type Parsed = Pick<Papa.ParseResult<string[]>, 'data' | 'errors'>;

/** This much of a text settles its dialect. */
const START_CHARACTERS = 1 << 19;
/** The records of a piece this small are garbage before the collector has to move them. */
const PIECE_CHARACTERS = 1 << 14;

/** What `csvLine` would put in quotes, in text that has none. */
const NEEDS_QUOTES = /(?:^|[,\n]) | (?:[,\r\n]|$)|\uFEFF|\r(?!\n)/;
const LITERAL_QUOTES = 'If quotes are part of the text, add --quotes literal';

/** Reads delimited text with a header row. Blank rows and a title above the header are passed over. */
export function tableFromCsv(csv: string, options: CsvOptions = {}): Table {
  if (typeof csv !== 'string') throw new InputError('tableFromCsv needs the text of a CSV file, as a string.');
  const settings = parseOptions(CSV_OPTIONS, options);
  const reader = new CsvReader(settings);
  reader.write(csv.replace(/^\uFEFF/, ''));
  reader.end();
  return new Table(reader.collector.take(), settings);
}

export class CsvReader implements TextReader {
  readonly collector: Collector;
  private readonly grid: Grid;
  private dialect: Dialect | undefined;
  /** Text that is not parsed yet, and the length at which to try again. Doubling it keeps a huge row's cost linear. */
  private rest = '';
  private enough = START_CHARACTERS;
  private line = 1;
  private before: string[] = [];

  constructor(
    private readonly options: CsvOptions,
    keepsLines = false,
  ) {
    this.grid = new Grid(options, 'line');
    this.collector = this.grid.collector;
    if (keepsLines) this.collector.csvLines = [];
  }

  write(piece: string): void {
    for (let at = 0; at < piece.length; at += PIECE_CHARACTERS) {
      this.rest += piece.slice(at, at + PIECE_CHARACTERS);
      if (this.rest.length < this.enough) continue;
      if (this.dialect) this.parse(false);
      else this.writeStartAgain();
    }
  }

  end(): void {
    this.parse(true);
    this.grid.end();
  }

  /** Records that outlive a collection teach V8 to put all later ones on the old heap, so the start goes in pieces too. */
  private writeStartAgain(): void {
    this.dialect = this.start();
    const { rest } = this;
    this.rest = '';
    this.enough = 0;
    this.write(rest);
  }

  private parse(isEnd: boolean): void {
    this.dialect ??= this.start();
    const { dialect } = this;
    // V8 puts Papa's parser on the old heap, from where its result would keep every cell alive until a full collection.
    // So the records are moved out of that result, and `chunk` keeps Papa from making a copy.
    const chunk = ({ data, errors }: Papa.ParseResult<string[]>): void =>
      this.addRecords({ data: data.splice(0), errors }, dialect, isEnd);
    // The blank first line keeps Papa from dropping a byte order mark at the start of a piece.
    Papa.parse<string[]>(dialect.newline + this.rest, { ...dialect, chunk } as Papa.ParseConfig<string[]>);
  }

  private addRecords({ data, errors }: Parsed, dialect: Dialect, isEnd: boolean): void {
    const { delimiter, newline, isAligned } = dialect;
    const breaksIn = (record: string[]): number => occurrences(newline, record.join(''));
    const open = isEnd ? [] : (data.pop() as string[]);
    const hasQuotes = this.rest.includes('"') || this.rest.includes(dialect.quoteChar);
    const lines = this.collector.csvLines && delimiter === ',' && !hasQuotes ? plainLines(this.rest) : undefined;
    for (let i = 1; i < data.length; i++) {
      const record = data[i];
      const last = record.length - 1;
      if (i === errors[0]?.row) {
        throw new InputError(
          `Line ${this.line} has a quoted cell that is not closed. A quote inside one is written "". ${LITERAL_QUOTES}.`,
        );
      }
      if (record[last].endsWith('\r')) record[last] = record[last].slice(0, -1);
      const breaks = hasQuotes && record.some((cell) => cell.includes(newline)) ? breaksIn(record) : 0;
      if (breaks > 0) this.checkQuotes(record, breaks, dialect);
      this.grid.add(isAligned ? withoutGaps(record) : record, this.line, lines?.[i - 1]);
      this.line += 1 + breaks;
      if (last > 0) this.before = record;
    }
    this.grid.checkWidth(open.slice(0, -1), this.line);
    this.rest = lastLines(this.rest, 1 + breaksIn(open), newline);
    this.enough = Math.min(2 * this.rest.length, LONGEST_CELL + 1);
    if (!isEnd && this.rest.length > LONGEST_CELL) {
      throw new InputError(
        `The row on line ${this.line} has more than ${count(LONGEST_CELL, 'character')}, which is the limit. ` +
          'It may have a quoted cell that is not closed.',
      );
    }
  }

  private checkQuotes(record: string[], breaks: number, { delimiter, newline }: Dialect): void {
    const { line, options } = this;
    if (options.quotes || !swallowsRows(record, this.before, delimiter, newline)) return;
    throw new InputError(
      `A quote opens on line ${line} and closes on line ${line + breaks}, but those ${breaks + 1} lines look like rows. ` +
        `${LITERAL_QUOTES}, or --quotes enclosing if the lines are one row.`,
    );
  }

  private start(): Dialect {
    const dialect = guessDialect(this.rest.slice(0, START_CHARACTERS), this.options);
    this.rest = this.rest.replace(SEP_LINE, dialect.newline);
    this.collector.writesCommas = dialect.delimiter.startsWith(';');
    if (dialect.isAligned && !this.options.delimiter)
      this.collector.notes.push('The cells are read as separated by spaces (--delimiter overrides this).');
    return dialect;
  }
}

/** The lines of CSV without quotes, if `csvLine` would write each just so. */
function plainLines(text: string): string[] | undefined {
  if (![' ', '\r', '\uFEFF'].some((character) => text.includes(character))) return text.split('\n');
  return NEEDS_QUOTES.test(text) ? undefined : text.split(/\r?\n/);
}

function lastLines(text: string, lines: number, newline: string): string {
  let at = text.length;
  for (let i = 0; i < lines; i++) at = at > 0 ? text.lastIndexOf(newline, at - 1) : -1;
  return text.slice(at + 1);
}
