import { type Command, Option } from 'commander';
import { InputError } from '../base/errors.js';
import { eachOracle } from '../node/each-oracle.js';
import { LinesOracle } from '../node/lines-oracle.js';
import { httpOracle } from '../oracle/http.js';
import type { Oracle } from '../oracle/oracle.js';
import type { ColumnOracle } from '../source/column-oracle.js';

const HEADERS_VARIABLE = 'ASKTREE_ORACLE_HEADERS';

export interface OracleFlags {
  labelColumn?: string;
  positive?: string;
  ask?: boolean;
  oracle?: string;
  oracleEach?: string;
  oracleUrl?: string;
}

export interface Answerer<T = Oracle> {
  oracle: T;
  /** For a project's log. A command or URL may hold a secret, so only its kind is named. */
  name: string;
  close?(): Promise<void>;
}

export function addOracleFlags(
  command: Command,
  own = [
    new Option('--label-column <column>', 'a rehearsal: hide this column and read it one answer at a time'),
    new Option('--ask', 'you, in this terminal'),
  ],
): Command {
  const sources = [
    ...own,
    new Option('--oracle <command>', 'one command that speaks JSON Lines: {"id","row"} in, {"id","label"} out'),
    new Option('--oracle-each <command>', 'a command run for each row: the row as JSON in, the label out'),
    new Option('--oracle-url <url>', `POST {"id","row"} here; headers come from ${HEADERS_VARIABLE}`),
  ];
  command.optionsGroup('Where answers come from (choose one):');
  for (const source of sources)
    command.addOption(
      source.conflicts(sources.filter((other) => other !== source).map((other) => other.attributeName())),
    );
  return command;
}

export function oracleFrom(flags: OracleFlags): Answerer<Oracle | ColumnOracle> {
  const { labelColumn, positive } = flags;
  const answerer =
    labelColumn === undefined ? programFrom(flags) : { oracle: { labelColumn, positive }, name: 'label column' };
  if (answerer) return answerer;
  throw new InputError('Say where answers come from: --ask, --label-column, --oracle, --oracle-each or --oracle-url.');
}

/** Nothing is started or contacted before the first question. */
export function programFrom({ oracle, oracleEach, oracleUrl }: OracleFlags): Answerer | undefined {
  if (oracleUrl) return { oracle: httpOracle(oracleUrl, { headers: headersFromEnvironment() }), name: 'URL oracle' };
  if (oracleEach) return { oracle: eachOracle(oracleEach), name: 'command oracle' };
  if (!oracle) return undefined;
  const lines = new LinesOracle(oracle);
  return { oracle: lines.ask, name: 'command oracle', close: () => lines.close() };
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
