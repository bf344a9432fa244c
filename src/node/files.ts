import { readFile, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { InputError, messageOf } from '../errors.js';
import { quote } from '../text.js';

/** A file is decoded into one string, and those end at 2²⁹ − 24 characters. */
const LARGEST_FILE_BYTES = 500_000_000;

/** What went wrong with a file, in words and without the path again. */
export function fileProblem(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

/** The text of a file. A byte order mark overrides `encoding`. */
export async function readText(path: string, encoding = 'utf-8'): Promise<string> {
  if ((normalizeEncoding(encoding) ?? 'replacement') === 'replacement') {
    throw new InputError(`encoding must be a name such as utf-8, utf-16le or windows-1252, got ${quote(encoding)}`);
  }
  try {
    const { size } = await stat(path);
    if (size > LARGEST_FILE_BYTES)
      throw new Error(`it has ${Math.ceil(size / 1e6)} MB, and the limit is ${LARGEST_FILE_BYTES / 1e6} MB`);
    return legacyHookDecode(await readFile(path), encoding);
  } catch (error) {
    throw new InputError(`Cannot read ${JSON.stringify(path)}: ${fileProblem(error)}.`, { cause: error });
  }
}
