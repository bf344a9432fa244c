import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../base/errors.js';

const FIELD = String.raw`((?:\\.|[^:\\])*)`;
const LINE = new RegExp(`^(?!#)${new Array(5).fill(FIELD).join(':')}`);
const OPEN_TO_OTHERS = 0o077;

/** By libpq's rules. The client's own reader takes no path, and is deprecated. */
export async function passwordIn(
  given: string | undefined,
  wanted: readonly [host: string, port: string, database: string, user: string],
): Promise<string> {
  const isWindows = process.platform === 'win32';
  const path = given ?? (isWindows ? `${process.env.APPDATA}/postgresql/pgpass.conf` : join(homedir(), '.pgpass'));
  const file = await stat(path).catch(() => undefined);
  if (file && !isWindows && file.mode & OPEN_TO_OTHERS)
    throw new InputError(
      `Others may read the password file ${JSON.stringify(path)}, so it is not used. Run chmod 600 on it.`,
    );
  const plain = (field: string): string => field.replace(/\\(.)/g, '$1');
  for (const line of file?.isFile() ? (await readFile(path, 'utf8')).split(/\r?\n/) : []) {
    const [, ...fields] = LINE.exec(line) ?? [];
    if (fields.length > 0 && wanted.every((own, i) => fields[i] === '*' || plain(fields[i]) === own))
      return plain(fields[4]);
  }
  throw new Error('the server wants a password. Put it in PGPASSWORD, ~/.pgpass or the URL');
}
