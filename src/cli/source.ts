import type { Command } from 'commander';
import { readTable } from '../node/read-table.js';
import { MemorySource, type Source } from '../source.js';
import { addTableFlags, type TableFlags, tableOptions } from './flags.js';

export type SourceFlags = TableFlags;

export function addSourceFlags(command: Command): Command {
  return addTableFlags(command);
}

/** Opens a command's TABLE argument. The caller closes it. */
export async function openSource(location: string, flags: SourceFlags): Promise<Source> {
  return new MemorySource(await readTable(location, tableOptions(flags)));
}
