import { open, stat } from 'node:fs/promises';

/** What a TABLE argument is, if an engine can read it. */
export async function kindOf(location: string): Promise<'url' | 'duckdb' | 'folder' | 'parquet' | undefined> {
  if (/^\s*[a-z][\w+.:-]+:\/\//i.test(location)) return 'url';
  const stats = await stat(location).catch(() => undefined);
  if (stats?.isDirectory()) return 'folder';
  // To read from a pipe would take its first bytes away.
  const file = stats?.isFile() ? await open(location).catch(() => undefined) : undefined;
  if (!file) return undefined;
  const start = (await file.read(Buffer.alloc(16), 0, 16).finally(() => file.close())).buffer.toString('latin1');
  // The zero bytes are part of the version. They tell a database from a text that happens to say DUCK there.
  if (start.startsWith('DUCK', 8) && start.endsWith('\0\0')) return 'duckdb';
  return start.startsWith('PAR1') ? 'parquet' : undefined;
}
