import { InputError, OracleError } from '../base/errors.js';
import { quote, quoteList } from '../base/text.js';
import type { Row } from '../table/table.js';
import type { Oracle } from './oracle.js';

/** An oracle that never gets these columns. A row need not have them. */
export function hiding(oracle: Oracle, hidden: readonly string[]): Oracle {
  return hidden.length === 0 ? oracle : (row, context) => oracle(withoutColumns(row, hidden), context);
}

/** Names match in any case, and `data` covers the columns that its keys make, such as `data.email`. */
export function isHidden(column: string, hidden: readonly string[]): boolean {
  return hidden.some((name) => `${column}.`.toLowerCase().startsWith(`${name}.`.toLowerCase()));
}

/** A misspelt column would be shown, so it is refused. */
export function checkHidden(hidden: readonly string[], columnNames: readonly string[], use = 'hide'): void {
  const unknown = hidden.find((name) => !columnNames.some((column) => isHidden(column, [name])));
  if (unknown !== undefined)
    throw new InputError(
      `There is no column ${quote(unknown)} to ${use}. The columns are ${quoteList(columnNames, 30)}.`,
    );
}

/** Names match in any case, and `data.email` is also the key `email` of the object in `data`. */
export function withoutColumns(row: Row, hidden: readonly string[]): Row {
  const names = hidden.map((name) => name.toLowerCase());
  return Object.fromEntries(
    Object.entries(row).flatMap(([name, value]) => {
      const own = name.toLowerCase();
      if (isHidden(own, names)) return [];
      const inner = names.flatMap((path) => (path.startsWith(`${own}.`) ? path.slice(own.length + 1) : []));
      if (inner.length === 0 || typeof value !== 'object' || value === null) return [[name, value]];
      const kept = withoutColumns(value as Row, inner);
      return [[name, Array.isArray(value) ? value.map((_, i) => kept[i] ?? null) : kept]];
    }),
  );
}

/** Takes columns out of rows. A misspelt one would be sent, so a name that no row has had yet is an error. */
export function hiderOf(hidden: readonly string[]): (row: Row) => Row {
  let unseen = hidden;
  return (row) => {
    unseen = unseen.filter((name) => textOf(withoutColumns(row, [name])) === textOf(row));
    const unknown = unseen.find((name) => !isUnderBlank(row, name.toLowerCase()));
    if (unknown === undefined) return withoutColumns(row, hidden);
    throw new OracleError(`there is no column ${quote(unknown)} to hide. The columns are ${quoteList(pathsOf(row))}.`);
  };
}

function textOf(row: Row): string {
  return JSON.stringify(row, (_, cell) => (cell === undefined || typeof cell === 'bigint' ? null : cell));
}

/** Where `data` is blank, there is no telling whether `data.email` is spelt right, and nothing to give away. */
function isUnderBlank(row: Row, path: string): boolean {
  return leavesOf(row).some(([name, cell]) => (cell ?? null) === null && path.startsWith(`${name.toLowerCase()}.`));
}

function pathsOf(row: Row): string[] {
  return leavesOf(row).map(([path]) => path);
}

function leavesOf(row: Row, prefix = ''): [string, unknown][] {
  return Object.entries(row).flatMap(([name, cell]): [string, unknown][] =>
    cell?.constructor === Object ? leavesOf(cell as Row, `${prefix}${name}.`) : [[prefix + name, cell]],
  );
}
