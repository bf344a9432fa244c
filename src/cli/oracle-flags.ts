import { type Command, Option } from 'commander';
import { InputError } from '../errors.js';
import { eachOracle } from '../node/each-oracle.js';
import { LinesOracle } from '../node/lines-oracle.js';
import type { ColumnOracle } from '../oracle/conduct.js';
import { httpOracle } from '../oracle/http.js';
import type { Oracle } from '../oracle/oracle.js';
import { numberFlag } from './flags.js';

const HEADERS_VARIABLE = 'ASKTREE_ORACLE_HEADERS';

export interface OracleFlags {
  labelColumn?: string;
  positive?: string;
  oracle?: string;
  oracleEach?: string;
  oracleUrl?: string;
  concurrency?: number;
  timeout?: number;
  retries?: number;
}

export function addOracleFlags(command: Command): Command {
  const sources = [
    new Option('--label-column <column>', 'a rehearsal: hide this column and read it one answer at a time'),
    new Option('--oracle <command>', 'one command that speaks JSON Lines: {"id","row"} in, {"id","label"} out'),
    new Option('--oracle-each <command>', 'a command run for each row: the row as JSON in, the label out'),
    new Option('--oracle-url <url>', `POST {"id","row"} here; headers come from ${HEADERS_VARIABLE}`),
  ];
  command.optionsGroup('Where answers come from (choose one):');
  for (const source of sources) {
    command.addOption(
      source.conflicts(sources.filter((other) => other !== source).map((other) => other.attributeName())),
    );
  }
  return command
    .optionsGroup('Asking:')
    .option('--positive <value>', 'the value of a label column that means 1')
    .addOption(numberFlag('--concurrency <n>', 'the most questions at a time (default: 4)'))
    .addOption(numberFlag('--timeout <seconds>', 'for one answer (default: 120)'))
    .addOption(numberFlag('--retries <n>', 'for a failed --oracle-each or --oracle-url call (default: 4)'));
}

/** Nothing is started or contacted before the first question. */
export function oracleFrom(flags: OracleFlags): { oracle: Oracle | ColumnOracle; close?: () => Promise<void> } {
  const { labelColumn, positive, oracle, oracleEach, oracleUrl } = flags;
  if (labelColumn !== undefined) return { oracle: { labelColumn, positive } };
  if (oracleUrl) return { oracle: httpOracle(oracleUrl, { headers: headersFromEnvironment() }) };
  if (oracleEach) return { oracle: eachOracle(oracleEach) };
  if (!oracle)
    throw new InputError('Say where answers come from: --label-column, --oracle, --oracle-each or --oracle-url.');
  const lines = new LinesOracle(oracle);
  return { oracle: lines.ask, close: () => lines.close() };
}

/** Secrets on a command line would show in process lists and shell history. */
function headersFromEnvironment(): Record<string, string> {
  const lines = (process.env[HEADERS_VARIABLE] ?? '').split('\n').filter((line) => line.trim() !== '');
  return Object.fromEntries(
    lines.map((line, i) => {
      const [, name, value] = /^\s*([\w-]+):(.*)$/s.exec(line) ?? [];
      if (!name) throw new InputError(`Line ${i + 1} of ${HEADERS_VARIABLE} is not of the form "Name: value".`);
      return [name, value.trim()];
    }),
  );
}
