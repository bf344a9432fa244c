import { InputError } from '../errors.js';
import { parseOptions, text } from '../options.js';
import { CSV_OPTIONS, type CsvOptions, tableFromCsv } from '../table/csv.js';
import type { Table } from '../table/table.js';
import { readText } from './files.js';

export interface ReadTableOptions extends CsvOptions {
  /** The encoding of a file without a byte order mark, such as windows-1252. Default utf-8. */
  encoding?: string;
}

const READ_OPTIONS = { ...CSV_OPTIONS, encoding: text.optional() };

/** Reads a CSV or TSV file. */
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Table> {
  const { encoding, ...csvOptions } = parseOptions(READ_OPTIONS, options);
  const csv = await readText(path, encoding);
  const garbled = encoding ? -1 : csv.search(/[\0\uFFFD]/);
  if (garbled >= 0) {
    throw new InputError(
      `Line ${csv.slice(0, garbled).split('\n').length} of ${JSON.stringify(path)} is not UTF-8 text. ` +
        'If the file is CSV, name its encoding, as in --encoding windows-1252 or --encoding utf-16le.',
    );
  }
  return tableFromCsv(csv, csvOptions);
}
