import { type Command, InvalidArgumentError, Option } from 'commander';
import Papa from 'papaparse';
import { TREE_OPTIONS, type TreeOptions } from '../contract/settings.js';
import { READ_OPTIONS, type ReadTableOptions } from '../node/read-table.js';
import type { ColumnKind } from '../table/column.js';
import { flagOf } from '../words/flags.js';

export const FILE_ARGUMENT = 'a CSV, JSON, Parquet or xlsx file, or - for standard input';

/** Ranges are checked by the library, so that they are stated once. */
export function numberFlag(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('It must be a number.');
    return Number(text);
  });
}

/** A CSV row, so that a name with a comma can be quoted. */
export function addNames(text: string, earlier: string[] = []): string[] {
  const [names = []] = Papa.parse<string[]>(text, { delimiter: ',' }).data;
  return [...earlier, ...names.map((name) => name.trim()).filter(Boolean)];
}

function addType(text: string, earlier: Record<string, ColumnKind> = {}): Record<string, ColumnKind> {
  const equals = text.lastIndexOf('=');
  if (equals < 1) throw new InvalidArgumentError('It must be like zip=category.');
  return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) as ColumnKind };
}

export interface TableFlags extends Omit<ReadTableOptions, 'types'> {
  type?: ReadTableOptions['types'];
}

export function addTableFlags(command: Command): Command {
  return command
    .optionsGroup('Reading the table:')
    .option('--missing <text>', 'another spelling of a missing value (repeatable)', (text, all: string[] = []) => [
      ...all,
      text,
    ])
    .option('--decimal <mark>', 'point or comma (default: taken from the cells)')
    .option('--date-order <order>', 'dmy or mdy (default: taken from the cells)')
    .option('--delimiter <character>', 'what separates the cells (default: taken from the first rows)', (text) =>
      text.replace('\\t', '\t'),
    )
    .option('--encoding <name>', 'of a text that is not UTF-8, UTF-16 or Windows-1252')
    .option('--sheet <name>', 'the sheet of an xlsx file, by name or number (default: the first)')
    .addOption(numberFlag('--header-line <n>', 'the line with the names of the columns, or 0 for none'))
    .option('--skip-lines <lines>', 'lines to leave out, such as 2,40-42')
    .option('--totals <action>', 'skip or keep rows that look like totals')
    .option('--repeated-headers <action>', 'skip or keep rows that repeat the header')
    .option('--short-rows <action>', 'skip or pad rows with too few cells')
    .option('--number-duplicates', 'call the second column named a "a 2"');
}

/** The flags that are given, of those that a library call takes under the same names. */
export function flagsAmong<T extends object>(flags: T, options: object): Partial<T> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => Object.hasOwn(options, name))) as Partial<T>;
}

export function tableOptions(flags: TableFlags): ReadTableOptions {
  return { ...flagsAmong(flags, READ_OPTIONS), types: flags.type };
}

export function addColumnFlags(command: Command): Command {
  return command
    .option('--features <a,b>', 'split on these columns only', addNames)
    .addOption(new Option('--ignore <a,b>', 'never split on these columns').argParser(addNames).conflicts('features'))
    .option('--type <column=kind>', 'read a column as number, date, boolean or category (repeatable)', addType);
}

export function addClassFlags(command: Command): Command {
  command
    .optionsGroup('Which trees, and how rows count:')
    .addOption(numberFlag('--depth <d>', 'the most splits on a path, from 1 to 4 (default: 2)'));
  return addColumnFlags(command)
    .addOption(numberFlag('--bins <b>', 'cut only between this many quantile bins (default: any threshold)'))
    .option('--distinct-features', 'no column twice on a path')
    .option('--weight-column <column>', 'how many times each row counts');
}

export function addTreeFlags(command: Command): Command {
  return addClassFlags(command)
    .addOption(numberFlag('--false-positive-cost <cost>', 'of predicting 1 for a 0 (default: 1)'))
    .addOption(numberFlag('--false-negative-cost <cost>', 'of predicting 0 for a 1 (default: 1)'));
}

export function treeOptions(flags: TreeOptions): TreeOptions {
  return flagsAmong(flags, TREE_OPTIONS);
}

export interface OutputFlags {
  out?: string;
  json?: boolean;
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--out <model>', 'save the model as JSON')
    .option('--json', 'print the result as one JSON object');
}

/** Rewrites a message about a library option, "timeLimitSeconds must be …", as one about its flag. */
export function inFlagTerms(message: string): string {
  return message.replace(
    /^([a-z][A-Za-z]*)(\..*?)?(?= must be )/,
    (_, option, entry = '') => flagOf(option) + entry.replace('.', ' '),
  );
}
