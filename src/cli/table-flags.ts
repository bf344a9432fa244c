import type { Command } from 'commander';
import { optionsAmong } from '../base/options.js';
import { READ_OPTIONS, type ReadTableOptions, readTable } from '../node/read-table.js';
import type { Table } from '../table/table.js';
import { addFlags } from './flags.js';
import { note } from './output.js';

export type TableFlags = ReadTableOptions;

export function addTableFlags(command: Command): Command {
  return addFlags(command, READ_OPTIONS, 'Reading the table:');
}

export function tableOptions(flags: TableFlags): ReadTableOptions {
  return optionsAmong(READ_OPTIONS, flags);
}

/** Reads a file, and says what had to be guessed about it. */
export async function openTable(path: string, flags: TableFlags): Promise<Table> {
  const table = await readTable(path, tableOptions(flags));
  for (const text of table.notes) note(text);
  return table;
}
