import { resolve } from 'node:path';
import type { Command } from 'commander';
import { STANDARD_INPUT } from '../node/files.js';
import { readTable } from '../node/read-table.js';
import { MemorySource, type Source } from '../source.js';
import type { Table } from '../table/table.js';
import { addTableFlags, FILE_ARGUMENT, type TableFlags, tableOptions } from './flags.js';
import { note } from './output.js';

export interface SourceFlags extends TableFlags {
  table?: string;
  query?: string;
  idColumn?: string;
}

export const SOURCE_ARGUMENT = FILE_ARGUMENT;

export function addSourceFlags(command: Command): Command {
  return addTableFlags(command);
}

/** Reads a file, and says what had to be guessed about it. */
export async function openTable(path: string, flags: TableFlags): Promise<Table> {
  const table = await readTable(path, tableOptions(flags));
  for (const text of table.notes) note(text);
  return table;
}

/** Opens a command's TABLE argument for as long as `use` runs. */
export async function withSource<T>(
  location: string,
  flags: SourceFlags,
  use: (source: Source) => Promise<T>,
): Promise<T> {
  const source = new MemorySource(
    await openTable(location, flags),
    location === STANDARD_INPUT ? undefined : resolve(location),
  );
  try {
    return await use(source);
  } finally {
    await source.close();
  }
}
