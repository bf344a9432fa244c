import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { InputError, messageOf } from '../errors.js';
import { quote } from '../text.js';

/** A table's text stays in memory, and Node's heap ends at 2 to 4 GB. */
const LARGEST_FILE_BYTES = 1.5e9;
const PIECE_BYTES = 1 << 18;

/** What went wrong with a file, in words and without the path again. */
export function fileProblem(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

/** The text of a file, in pieces. A byte order mark overrides `encoding`. */
export async function* readPieces(path: string, encoding = 'utf-8'): AsyncGenerator<string, void> {
  if ((normalizeEncoding(encoding) ?? 'replacement') === 'replacement') {
    throw new InputError(`encoding must be a name such as utf-8, utf-16le or windows-1252, got ${quote(encoding)}`);
  }
  try {
    const { size } = await stat(path);
    if (size > LARGEST_FILE_BYTES)
      throw new Error(`it has ${Math.ceil(size / 1e6)} MB, and the limit is ${LARGEST_FILE_BYTES / 1e6} MB`);
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const bytes of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding);
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder?.decode() ?? '';
  } catch (error) {
    throw new InputError(`Cannot read ${JSON.stringify(path)}: ${fileProblem(error)}.`, { cause: error });
  }
}

export async function readText(path: string): Promise<string> {
  let text = '';
  for await (const piece of readPieces(path)) text += piece;
  return text;
}
