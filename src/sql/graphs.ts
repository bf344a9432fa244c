// Each engine's way to name the values of a graph's level inside one expression.

import { InputError } from '../base/errors.js';
import { indent } from './logic.js';

/** The SQL of some values, given that of the values of the step before. */
export type Step = (before: (node: number) => string) => string[];

/** Gives lines. The names that it makes start with `prefix`. */
export type GraphWriter = (steps: Step[], end: Step, prefix: string) => string[];

/** MySQL and MariaDB join at most 61 tables. */
const MOST_MYSQL_LEVELS = 61;

function listed(values: string[]): string[] {
  return indent(values.map((value, i) => (i < values.length - 1 ? `${value},` : value)));
}

/** The `fence` keeps the planner from writing the expressions out after all. */
export function withCommonTables(fence: string): GraphWriter {
  return (steps, end, prefix) => {
    const table = (level: number): string => `${prefix}level${level}`;
    const named = (node: number): string => `${prefix}${node}`;
    const tables = steps.flatMap((step, level) => [
      `${level === 0 ? 'WITH' : ','} ${table(level)} AS (SELECT`,
      ...listed(step(level === 0 ? () => '1' : named).map((value, node) => `${value} AS ${named(node)}`)),
      `${level === 0 ? '' : `FROM ${table(level - 1)} `}${fence})`,
    ]);
    return ['(', ...indent([...tables, `SELECT ${end(named)} FROM ${table(steps.length - 1)}`]), ')'];
  };
}

interface Lambdas {
  transform: string;
  lambda(name: string): string;
  /** Those after ARRAY, and the position of its first item. */
  brackets: '[]' | '()';
  first: number;
}

export function withLambdas({ transform, lambda, brackets: [open, close], first }: Lambdas): GraphWriter {
  return (steps, end, prefix) => {
    const named = (node: number): string => `${prefix}[${node + first}]`;
    return [
      `${`${transform}(`.repeat(steps.length + 1)}ARRAY${open}ARRAY${open}1${close}${close}`,
      ...steps.flatMap((step) => [`, ${lambda(prefix)} ARRAY${open}`, ...listed(step(named)), `${close})`]),
      `, ${lambda(prefix)} ${end(named)})[${first}]`,
    ];
  };
}

/** A table of one row, which sees the outer row and the tables before it. */
type RowWriter = (values: string[], names: string[], table: string) => [open: string, values: string[], close: string];

export function withLateralRows(join: string, rowOf: RowWriter): GraphWriter {
  return (steps, end, prefix) => {
    const named = (level: number) => (node: number) => (level < 0 ? '1' : `${prefix}level${level}.${prefix}${node}`);
    const tables = steps.flatMap((step, level) => {
      const own = step(named(level - 1));
      const [open, values, close] = rowOf(
        own,
        own.map((_, node) => `${prefix}${node}`),
        `${prefix}level${level}`,
      );
      return [`${level === 0 ? 'FROM' : join} ${open}`, ...listed(values), close];
    });
    return ['(', ...indent([`SELECT ${end(named(steps.length - 1))}`, ...tables]), ')'];
  };
}

/** JSON_TABLE is the one table that sees the outer row in both MySQL and MariaDB. */
export const withJsonTables: GraphWriter = (steps, end, prefix) => {
  if (steps.length > MOST_MYSQL_LEVELS)
    throw new InputError(
      `MySQL can run a graph of up to ${MOST_MYSQL_LEVELS} levels, but this one has ${steps.length}.`,
    );
  const rowOf: RowWriter = (values, names, table) => [
    'JSON_TABLE(JSON_ARRAY(',
    values,
    `), '$' COLUMNS (${names.map((name, node) => `${name} INT PATH '$[${node}]'`).join(', ')})) AS ${table}`,
  ];
  return withLateralRows(',', rowOf)(steps, end, prefix);
};
