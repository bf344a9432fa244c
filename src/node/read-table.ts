import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../base/errors.js';
import { type Given, option, parseOptions, text } from '../base/options.js';
import type { TextReader } from '../table/collector.js';
import type { TableContents } from '../table/contents.js';
import { CSV_OPTIONS, type CsvOptions, CsvReader } from '../table/csv.js';
import { type JsonOptions, JsonReader } from '../table/json.js';
import { looseName, Table } from '../table/table.js';
import { checkLength, checkLines, leastLength } from './file-size.js';
import { type Bytes, cannotRead, decode, encodingOf, nameOfFile, openBytes, STANDARD_INPUT } from './files.js';
import { adviceOnBytes, adviceOnText } from './foreign-formats.js';

export const READ_OPTIONS = {
  ...CSV_OPTIONS,
  /** The encoding of a text, such as shift_jis. UTF-8, UTF-16 and Windows-1252 are recognised without it. */
  encoding: option(text.optional(), { value: 'name', help: 'of a text that is not Unicode or Windows-1252' }),
  /** The name, or the number from 1, of a workbook's sheet. Default: the first that is not empty. */
  sheet: option(text.optional(), {
    value: 'name',
    help: 'the sheet of an xlsx file, by name or number (default: the first)',
  }),
};

export interface ReadTableOptions extends Given<typeof READ_OPTIONS>, CsvOptions {}

const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/;
/** A batch of a wide table has fewer rows, so that it takes no more memory. */
const CELLS_PER_BATCH = 1_000_000;
/** A batch may end after each slice of text. */
const SLICE_CHARACTERS = 1 << 14;

/** Reads CSV, TSV, JSON, JSON Lines, Parquet or xlsx, gzipped or not. The path `-` is standard input. */
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Table> {
  for await (const table of readBatches(path, options, Infinity)) return table;
  throw new InputError('The table is empty.');
}

/**
 * The same table in parts of about `rows` rows, or of a Parquet file's row groups. A caller that prints the other columns from
 * `csvLines` may name those that it `reads`, which saves building the rest.
 */
export async function* readBatches(
  path: string,
  options: ReadTableOptions,
  rows: number,
  reads?: readonly string[],
): AsyncGenerator<Table, void> {
  const settings = parseOptions(READ_OPTIONS, options);
  try {
    for await (const contents of await contentsOf(path, settings, rows, reads)) yield new Table(contents, settings);
  } catch (error) {
    throw cannotRead(path, error);
  }
}

type Batches = AsyncIterable<TableContents> | TableContents[];

async function contentsOf(
  path: string,
  options: ReadTableOptions,
  rows: number,
  reads?: readonly string[],
): Promise<Batches> {
  const bytes = await openBytes(path);
  const start = bytes.start.toString('latin1', 0, 16);
  const isFile = path !== STANDARD_INPUT && (await stat(path)).isFile();
  if (start.startsWith('PK\x03\x04')) {
    const { readWorkbook } = await import('./read-workbook.js');
    return [readWorkbook(await buffer(bytes.pieces), options)];
  }
  if (options.sheet !== undefined)
    throw new InputError(`${nameOfFile(path)} is not an xlsx file, so it has no --sheet.`);
  if (start.startsWith('PAR1\x15')) {
    const { readParquet } = await import('./read-parquet.js');
    if (!isFile || bytes.isGzip) return readParquet(await buffer(bytes.pieces), rows, options.numberDuplicates);
    for await (const _ of bytes.pieces) break;
    return readParquet(path, rows, options.numberDuplicates);
  }
  const advice = adviceOnBytes(start);
  if (advice) throw new InputError(`${nameOfFile(path)} is ${advice}.`);
  return readTextual(bytes, isFile, options, rows, reads);
}

async function* readTextual(
  bytes: Bytes,
  isFile: boolean,
  options: ReadTableOptions,
  rows: number,
  reads?: readonly string[],
) {
  const { path } = bytes;
  const isWhole = rows === Infinity;
  const fileLength = isFile && isWhole ? await leastLength(bytes) : 0;
  checkLength(fileLength, path);
  const encoding = options.encoding ?? (await encodingOf(bytes));
  const readerFor = async (start: string): Promise<TextReader> => {
    const { skipLines, headerLine } = options;
    const advice = (skipLines ?? headerLine) === undefined && adviceOnText(start);
    if (advice) throw new InputError(`${nameOfFile(path)} is ${advice}.`);
    if (!JSON_START.test(start)) return new CsvReader(options, !isWhole);
    const json = { skipLines, isLines: /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path) };
    // A batch needs all columns, and a key may first appear in the last record.
    const names = isFile && !isWhole ? await keysIn(decode(await openBytes(path), encoding), json) : undefined;
    return new JsonReader({ ...json, names });
  };
  let reader: TextReader | undefined;
  let length = 0;
  const wanted = reads && new Set(reads.map(looseName));
  for await (const piece of decode(bytes, encoding)) {
    reader ??= await readerFor(piece);
    const { collector } = reader;
    for (let at = 0; at < piece.length; at += SLICE_CHARACTERS) {
      reader.write(piece.slice(at, at + SLICE_CHARACTERS));
      if (isWhole || (collector.rows < rows && collector.rows * collector.columns.length < CELLS_PER_BATCH)) continue;
      yield collector.take();
      // The first batch is whole, as its last row may be the sum of the others.
      collector.needed = wanted && collector.columns.flatMap(({ name }, i) => (wanted.has(looseName(name)) ? i : []));
    }
    if (length === 0 && fileLength > 0 && options.skipLines === undefined)
      await checkLines(bytes, fileLength, collector);
    length += piece.length;
    if (isWhole) checkLength(length, path);
  }
  const last = reader as TextReader;
  last.end();
  if (encoding === 'windows-1252' && !options.encoding)
    last.collector.notes.push('The text is read as Windows-1252 (--encoding overrides this).');
  if (last.collector.rows > 0) yield last.collector.take();
}

async function keysIn(text: AsyncIterable<string>, options: JsonOptions): Promise<string[]> {
  const reader = new JsonReader({ ...options, keepsNoRows: true });
  for await (const piece of text) reader.write(piece);
  return reader.collector.columns.map(({ name }) => name);
}
