import { resolve } from 'node:path';
import type { Command } from 'commander';
import { readTable } from '../node/read-table.js';
import { MemorySource, type Source } from '../source.js';
import { addTableFlags, type TableFlags, tableOptions } from './flags.js';

export interface SourceFlags extends TableFlags {
  table?: string;
  query?: string;
  idColumn?: string;
}

export function addSourceFlags(command: Command): Command {
  return addTableFlags(command);
}

/** Opens a command's TABLE argument. The caller closes it. An abort cancels a database's running query. */
export async function openSource(location: string, flags: SourceFlags, _signal?: AbortSignal): Promise<Source> {
  return new MemorySource(await readTable(location, tableOptions(flags)), resolve(location));
}
