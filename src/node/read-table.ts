import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../base/errors.js';
import { option, parseOptions, text } from '../base/options.js';
import type { TextReader } from '../table/collector.js';
import { CSV_OPTIONS, type CsvOptions, CsvReader } from '../table/csv.js';
import { JsonReader } from '../table/json.js';
import { USE_A_DATABASE } from '../table/limits.js';
import { Table, type TableContents } from '../table/table.js';
import { type Bytes, cannotRead, decode, encodingOf, nameOfFile, openBytes, STANDARD_INPUT } from './files.js';

export interface ReadTableOptions extends CsvOptions {
  /** The encoding of a text, such as shift_jis. UTF-8, UTF-16 and Windows-1252 are recognised without it. */
  encoding?: string;
  /** The name, or the number from 1, of a workbook's sheet. Default: the first that is not empty. */
  sheet?: string;
}

export const READ_OPTIONS = {
  ...CSV_OPTIONS,
  encoding: option(text.optional(), { value: 'name', help: 'of a text that is not UTF-8, UTF-16 or Windows-1252' }),
  sheet: option(text.optional(), {
    value: 'name',
    help: 'the sheet of an xlsx file, by name or number (default: the first)',
  }),
};

/** Text that is no number stays on Node's heap, which ends at 2 to 4 GB. */
const LARGEST_TEXT = 1.5e9;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/;
/** By their first bytes. */
const OTHER_FORMATS: [start: RegExp, advice: string][] = [
  [/^\xd0\xcf.\xe0/, 'an old Excel file, or one with a password. Save it as .xlsx without one, or as CSV'],
  [/^SQLite format 3/, 'an SQLite database. Export the table as CSV'],
  [/^ARROW1/, 'an Arrow file. Save it as Parquet, or pass it to the library as an Arrow table'],
  [/^(?:BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/, 'compressed with something other than gzip. Unpack it first'],
];

/** Reads CSV, TSV, JSON, JSON Lines, Parquet or xlsx, gzipped or not. The path `-` is standard input. */
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Table> {
  for await (const table of readBatches(path, options, Infinity)) return table;
  throw new InputError('The table is empty.');
}

/** The same table in parts of about `rows` rows, or of a Parquet file's row groups. */
export async function* readBatches(path: string, options: ReadTableOptions, rows: number): AsyncGenerator<Table, void> {
  const settings = parseOptions(READ_OPTIONS, options);
  const { types, missing, decimal, dateOrder } = settings;
  try {
    for await (const contents of await contentsOf(path, settings, rows))
      yield new Table(contents, { types, missing, decimal, dateOrder });
  } catch (error) {
    throw cannotRead(path, error);
  }
}

async function contentsOf(
  path: string,
  options: ReadTableOptions,
  rows: number,
): Promise<AsyncIterable<TableContents> | TableContents[]> {
  const bytes = await openBytes(path);
  const start = bytes.start.toString('latin1', 0, 16);
  const isFile = path !== STANDARD_INPUT && (await stat(path)).isFile();
  if (start.startsWith('PK\x03\x04')) {
    const { readWorkbook } = await import('./read-workbook.js');
    return [await readWorkbook(await buffer(bytes.pieces), options)];
  }
  if (options.sheet !== undefined)
    throw new InputError(`${nameOfFile(path)} is not an xlsx file, so it has no --sheet.`);
  if (start.startsWith('PAR1\x15')) {
    const { readParquet } = await import('./read-parquet.js');
    if (!isFile || bytes.isGzip) return readParquet(await buffer(bytes.pieces), rows);
    for await (const _ of bytes.pieces) break;
    return readParquet(path, rows);
  }
  const advice = OTHER_FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (advice) throw new InputError(`${nameOfFile(path)} is ${advice}.`);
  if (isFile && rows === Infinity) checkLength((await stat(path)).size, path);
  return readTextual(path, bytes, options, { rows, isFile });
}

async function* readTextual(
  path: string,
  bytes: Bytes,
  options: ReadTableOptions,
  { rows, isFile }: { rows: number; isFile: boolean },
): AsyncGenerator<TableContents, void> {
  const encoding = options.encoding ?? (await encodingOf(bytes));
  const textOf = (source: Bytes): AsyncIterable<string> =>
    options.encoding ? decode(source, encoding) : refuseGarbled(decode(source, encoding), encoding, path);
  const json = { skipLines: options.skipLines, isLines: /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path) };
  let reader: TextReader | undefined;
  let length = 0;
  for await (const piece of textOf(bytes)) {
    if (!reader && JSON_START.test(piece)) {
      // A batch needs all columns, and a key may first appear in the last record.
      const names = isFile && rows < Infinity ? await keysIn(textOf(await openBytes(path)), json) : undefined;
      reader = new JsonReader({ ...json, names });
    }
    reader ??= new CsvReader(options);
    reader.write(piece);
    length += piece.length;
    if (rows === Infinity) checkLength(length, path);
    else if (reader.collector.rows >= rows) yield reader.collector.take();
  }
  const last = reader as TextReader;
  last.end();
  if (encoding === 'windows-1252' && !options.encoding)
    last.collector.notes.push('The text is read as Windows-1252 (--encoding overrides this).');
  if (last.collector.rows > 0) yield last.collector.take();
}

async function keysIn(
  text: AsyncIterable<string>,
  options: ConstructorParameters<typeof JsonReader>[0],
): Promise<string[]> {
  const reader = new JsonReader(options);
  reader.acceptsLateColumns = true;
  for await (const piece of text) {
    reader.write(piece);
    reader.collector.take();
  }
  return reader.collector.columns.map(({ name }) => name);
}

function checkLength(bytes: number, path: string): void {
  if (bytes <= LARGEST_TEXT) return;
  throw new InputError(
    `${nameOfFile(path)} has more than ${LARGEST_TEXT / 1e9} GB of text, which is the limit in memory. ${USE_A_DATABASE}`,
  );
}

/** A byte that the encoding does not allow would silently change a cell. */
async function* refuseGarbled(
  pieces: AsyncIterable<string>,
  encoding: string,
  path: string,
): AsyncGenerator<string, void> {
  let line = 1;
  for await (const piece of pieces) {
    const garbled = piece.search(/[\0\uFFFD]/);
    const end = garbled < 0 ? piece.length : garbled;
    for (let at = piece.indexOf('\n'); at >= 0 && at < end; at = piece.indexOf('\n', at + 1)) line++;
    if (garbled >= 0) {
      throw new InputError(
        `Line ${line} of ${nameOfFile(path)} is not ${encoding.toUpperCase()} text. ` +
          'If the file is a table, name its encoding, as in --encoding windows-1252 or --encoding utf-16le.',
      );
    }
    yield piece;
  }
}
