import Papa from 'papaparse';
import { InputError } from '../errors.js';
import { parseOptions, text } from '../options.js';
import { Grid, hasSecondCell } from './grid.js';
import { TABLE_OPTIONS, Table, type TableOptions } from './table.js';

export interface CsvOptions extends TableOptions {
  /** What separates the cells. By default: whichever of tab, semicolon, comma and bar fits the first rows. */
  delimiter?: string;
}

export const CSV_OPTIONS = {
  ...TABLE_OPTIONS,
  delimiter: text.regex(/^[^"\r\n]$/, 'one character other than a quote or line break').optional(),
};

const PREVIEW_ROWS = 100;
/** This much of a text settles its dialect. */
export const START_CHARACTERS = 1 << 20;

/** Reads delimited text with a header row. Blank rows and a title above the header are passed over. */
export function tableFromCsv(csv: string, options: CsvOptions = {}): Table {
  if (typeof csv !== 'string') throw new InputError('tableFromCsv needs the text of a CSV file, as a string.');
  const { config, table } = csvReader(csv.slice(0, START_CHARACTERS), parseOptions(CSV_OPTIONS, options));
  // Papa recurses once for each chunk of a string.
  Papa.parse<string[]>(csv, {
    ...config,
    chunkSize: Math.max(START_CHARACTERS, Math.ceil(csv.length / 256)),
    complete: () => {},
  });
  return table();
}

export interface CsvReader {
  /** Has Papa Parse collect a text or a stream. */
  config: { delimiter: string; newline: '\n' | '\r'; chunk(result: Papa.ParseResult<string[]>): void };
  /** What it collected. */
  table(): Table;
}

/** Takes the dialect from the start of a text. */
export function csvReader(start: string, options: CsvOptions): CsvReader {
  // Splitting at \n alone also serves files that mix it with \r\n.
  const newline = start.includes('\n') && !/^[^\n"]*\r(?!\r*\n)/.test(start) ? '\n' : '\r';
  const { delimiter, preview } = chooseDelimiter(start, newline, options.delimiter);
  const grid = new Grid(preview.some(hasSecondCell));
  const chunk = ({ data, errors }: Papa.ParseResult<string[]>): void => {
    const broken = errors.find(({ row = 0 }) => row < data.length)?.row;
    for (let i = 0; i < data.length; i++) grid.add(data[i], i === broken);
  };
  const table = (): Table => {
    if (grid.names.length === 0) throw new InputError('The table is empty.');
    if (grid.cells[0].length === 0) throw new InputError('The table has a header but no rows.');
    return new Table({ names: grid.names, cells: grid.cells, locate: (row) => `line ${grid.lineOf(row)}` }, options);
  };
  return { config: { delimiter, newline, chunk }, table };
}

/** Papa's own guess prefers more cells, and so takes the commas in "1,5;2,5" for delimiters. */
function chooseDelimiter(
  start: string,
  newline: '\n' | '\r',
  given?: string,
): { delimiter: string; preview: string[][] } {
  const trials = (given ? [given] : ['\t', ';', ',', '|']).map((delimiter) => {
    const preview = Papa.parse<string[]>(start, { delimiter, newline, preview: PREVIEW_ROWS }).data;
    const width = preview.find(hasSecondCell)?.length;
    return { delimiter, preview, fit: preview.filter((record) => record.length === width).length };
  });
  const best = trials.reduce((a, b) => (b.fit > a.fit ? b : a));
  return best.fit > 0 ? best : { delimiter: given ?? ',', preview: [] };
}
