import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { InputError } from '../errors.js';
import { parseOptions, text } from '../options.js';
import { CSV_OPTIONS, type CsvOptions, csvReader, START_CHARACTERS } from '../table/csv.js';
import type { Table } from '../table/table.js';
import { readPieces } from './files.js';

export interface ReadTableOptions extends CsvOptions {
  /** The encoding of a file without a byte order mark, such as windows-1252. Default utf-8. */
  encoding?: string;
}

const READ_OPTIONS = { ...CSV_OPTIONS, encoding: text.optional() };

/** Reads a CSV or TSV file. */
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Table> {
  const { encoding, ...csvOptions } = parseOptions(READ_OPTIONS, options);
  const pieces = encoding ? readPieces(path, encoding) : refuseGarbled(readPieces(path), path);
  let start = '';
  while (start.length < START_CHARACTERS) {
    const { done, value } = await pieces.next();
    if (done) break;
    start += value;
  }
  const { config, table } = csvReader(start, csvOptions);
  const stream = Readable.from(prepend(start, pieces));
  try {
    await new Promise((complete, error) => Papa.parse<string[]>(stream, { ...config, complete, error }));
  } finally {
    stream.destroy();
  }
  return table();
}

async function* prepend(first: string, rest: AsyncIterable<string>): AsyncGenerator<string, void> {
  yield first;
  yield* rest;
}

async function* refuseGarbled(pieces: AsyncIterable<string>, path: string): AsyncGenerator<string, void> {
  let line = 1;
  for await (const piece of pieces) {
    const garbled = piece.search(/[\0\uFFFD]/);
    const end = garbled < 0 ? piece.length : garbled;
    for (let at = piece.indexOf('\n'); at >= 0 && at < end; at = piece.indexOf('\n', at + 1)) line++;
    if (garbled >= 0) {
      throw new InputError(
        `Line ${line} of ${JSON.stringify(path)} is not UTF-8 text. ` +
          'If the file is CSV, name its encoding, as in --encoding windows-1252 or --encoding utf-16le.',
      );
    }
    yield piece;
  }
}
