import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import iconv from 'iconv-lite';
import { InputError, messageOf, OptionError } from '../base/errors.js';
import { quote } from '../base/text.js';

export const STANDARD_INPUT = '-';
/** The format and the encoding are recognised from this much of a file. */
const START_BYTES = 1 << 20;
const PIECE_BYTES = 1 << 18;
/** The detector chooses among these. Each entry is the decoder's name for it; a start in ASCII may go on as UTF-8. */
const ENCODINGS: Record<string, string> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'utf-32': 'utf-32',
  'utf-32-le': 'utf-32le',
  'utf-32-be': 'utf-32be',
  cp1252: 'windows-1252',
};

let onOpen: ((path: string) => void) | undefined;

/** The paths that are opened for reading from now on, as they come. */
export function trackReading(): ReadonlySet<string> {
  const paths = new Set<string>();
  onOpen = (path) => paths.add(path);
  return paths;
}

/** A file's contents, after gunzip if it needs that. */
export interface Bytes {
  path: string;
  start: Buffer;
  /** All of them, `start` included. They can be read once. */
  pieces: AsyncIterable<Buffer>;
  isGzip?: boolean;
}

/** What went wrong with a file, in words and without the path again. */
export function fileProblem(error: unknown): string {
  const { errno, code } = error as NodeJS.ErrnoException;
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
    return 'not all of it is UTF-8. Name its encoding, as in --encoding windows-1252';
  if (code?.startsWith('Z_')) return `its gzip data is damaged (${messageOf(error)})`;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

export function nameOfFile(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : JSON.stringify(path);
}

export function cannotRead(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`Cannot read ${nameOfFile(path)}: ${fileProblem(error)}.`, { cause: error });
}

export async function openBytes(path: string): Promise<Bytes> {
  onOpen?.(path);
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: PIECE_BYTES });
  const bytes = { path, ...(await withStart(stream)) };
  if (bytes.start[0] !== 0x1f || bytes.start[1] !== 0x8b) return bytes;
  const unzipped = pipeline(bytes.pieces, createGunzip({ chunkSize: PIECE_BYTES }), () => {});
  return { path, ...(await withStart(unzipped)), isGzip: true };
}

async function withStart(stream: AsyncIterable<Buffer>): Promise<Omit<Bytes, 'path'>> {
  const rest = stream[Symbol.asyncIterator]();
  const first: Buffer[] = [];
  for (let size = 0; size < START_BYTES; ) {
    const { done, value } = await rest.next();
    if (done) break;
    first.push(value);
    size += value.length;
  }
  const start = Buffer.concat(first);
  async function* pieces(): AsyncGenerator<Buffer, void> {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { start, pieces: pieces() };
}

export async function encodingOf({ start }: Bytes): Promise<string> {
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(start, {
    includeEncodings: Object.keys(ENCODINGS),
    noMatchEncoding: 'utf-8',
    maxBytes: START_BYTES,
    compatNames: false,
  });
  return ENCODINGS[encoding ?? 'utf-8'];
}

export async function* decode(bytes: Bytes, encoding: string): AsyncGenerator<string, void> {
  if (!iconv.encodingExists(encoding))
    throw new OptionError('encoding', `must be a name such as utf-8, utf-16le or windows-1252, got ${quote(encoding)}`);
  const decoder = encoding === 'utf-8' ? strictUtf8() : iconv.getDecoder(encoding);
  for await (const piece of bytes.pieces) yield decoder.write(piece);
  yield decoder.end() ?? '';
}

/** iconv-lite would put U+FFFD for a stray byte, and so change a cell in silence. */
function strictUtf8(): ReturnType<typeof iconv.getDecoder> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  return { write: (piece) => decoder.decode(piece, { stream: true }), end: () => decoder.decode() };
}

export async function readText(path: string): Promise<string> {
  try {
    const bytes = await openBytes(path);
    let text = '';
    for await (const piece of decode(bytes, await encodingOf(bytes))) text += piece;
    return text;
  } catch (error) {
    throw cannotRead(path, error);
  }
}
