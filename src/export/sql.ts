import { InputError } from '../base/errors.js';
import type { Dialect } from '../sql/dialect.js';
import { DIALECTS, type DialectName } from '../sql/dialects.js';
import type { Step } from '../sql/graphs.js';
import { checkPlainColumns, freePrefix, indent, logicOf, type Passes, sourcesOf } from '../sql/logic.js';
import { type SqlColumn, sqlColumn } from '../sql/sql-column.js';
import { type ColumnType, sourceNameOf } from '../table/column.js';
import { dialectFor } from '../table/first-release.js';
import type { Graph, TermRule } from '../tree/graph.js';
import type { AnyModel } from '../tree/model.js';
import { asks, type Tree, type TreeLeaf } from '../tree/tree.js';

/** One expression that gives the class's position, or NULL where a leaf asks or an engine would silently misread a cell. */
export function toSql(model: AnyModel, dialect: DialectName): string {
  const { decision, columns } = logicOf(model);
  checkPlainColumns(columns, 'SQL');
  const engine: Dialect = dialectFor(model, dialect, DIALECTS[dialect]);
  const readings = new Map(
    columns.map((type) => [type.name, sqlColumn(type, [...model.missing, ...(type.missing ?? [])], engine)]),
  );
  const passes: Passes = (test) => (readings.get(test.column) as SqlColumn).passes(test);
  const named = columns.map((type) => ({ type, sql: engine.identifier(sourceNameOf(type)) }));
  checkDistinct(named);
  const doubts = [
    ...[undefined, ...named].flatMap((column) => (named.length > 0 && engine.guards?.(column)) || []),
    ...[...readings.values()].flatMap(({ isUnreadable }) => isUnreadable ?? []),
  ];
  const guards = new Set(doubts.map((doubt) => `WHEN ${doubt} THEN NULL`));
  const clauses =
    'levels' in decision
      ? ['ELSE', ...indent(graphSql(decision, passes, engine, freePrefix('n_', columns)))]
      : decision.form === 'tree'
        ? treeClauses(decision.tree, passes)
        : termClauses(decision, passes, engine);
  return `${caseOf([...guards, ...clauses]).join('\n')}\n`;
}

function checkDistinct(named: readonly { type: ColumnType; sql: string }[]): void {
  const owners = new Map(named.map(({ type, sql }) => [sql, sourceNameOf(type)]));
  const twin = named.find(({ type, sql }) => owners.get(sql) !== sourceNameOf(type));
  if (twin) throw new InputError(`In this dialect two of the rule's columns would both be ${twin.sql}. Rename one.`);
}

function caseOf(clauses: string[]): string[] {
  const [first, ...rest] = clauses;
  if (first === 'ELSE') return rest.map((line) => line.slice(2));
  // A bare number would be a column's position in GROUP BY and ORDER BY.
  return ['CASE', ...indent(first.startsWith('ELSE') ? [`WHEN 1 = 1 THEN${first.slice(4)}`] : clauses), 'END'];
}

function treeClauses(tree: Tree, passes: Passes): string[] {
  if ('prediction' in tree) return [`ELSE ${leafSql(tree)}`];
  const when = `WHEN ${passes(tree)} THEN`;
  const yes =
    'prediction' in tree.yes
      ? [`${when} ${leafSql(tree.yes)}`]
      : [when, ...indent(caseOf(treeClauses(tree.yes, passes)))];
  return [...yes, ...treeClauses(tree.no, passes)];
}

function leafSql(leaf: TreeLeaf): string {
  return asks(leaf) ? 'NULL' : String(leaf.prediction);
}

function termClauses({ form, prediction, terms }: TermRule, passes: Passes, dialect: Dialect): string[] {
  const conditions = terms.map((term) => {
    // NOT would leave a NULL as it is, and SQL Server has no value TRUE.
    const parts = term.map((test) =>
      test.is === 'yes' ? passes(test) : `CASE WHEN ${passes(test)} THEN 1 ELSE 0 END = 0`,
    );
    return parts.join(' AND ') || '1 = 1';
  });
  const otherwise = `ELSE ${1 - prediction}`;
  if (form === 'any' || terms.length < 2)
    return [...conditions.map((holds) => `WHEN ${holds} THEN ${prediction}`), otherwise];
  const counts = conditions.map((holds, i) => `${i > 0 ? '+ ' : ''}CASE WHEN ${holds} THEN 1 ELSE 0 END`);
  const [open, close] = parityOf('\n', dialect).split('\n');
  return [`WHEN ${open}`, ...indent(counts), `${close} = 1 THEN ${prediction}`, otherwise];
}

/**
 * A graph as one expression, with a 0 or 1 for each node. Writing a node's expression out wherever it is used would
 * take exponential space, and each engine has its own way to name a value instead. Names start with `prefix`.
 */
function graphSql(graph: Graph, passes: Passes, dialect: Dialect, prefix: string): string[] {
  const parity = (bits: string[]): string => (bits.length > 1 ? parityOf(bits.join(' + '), dialect) : (bits[0] ?? '0'));
  const steps = graph.levels.map(({ tests, edges, width }): Step => {
    const cases = edges.map((fromNodes) => sourcesOf(fromNodes, width));
    const conditions = tests.map(passes);
    return (before) =>
      Array.from({ length: width }, (_, node) => {
        const values = cases.map((sources) => parity(sources[node].map(before)));
        const otherwise = values[tests.length];
        const needed = values.findLastIndex((value) => value !== otherwise) + 1;
        const whens = conditions.slice(0, needed).map((condition, i) => `WHEN ${condition} THEN ${values[i]}`);
        return needed > 0 ? `CASE ${whens.join(' ')} ELSE ${otherwise} END` : otherwise;
      });
  });
  const end: Step = (before) => [parity(graph.ends.map(before))];
  if (steps.length === 0) return end(() => '1');
  if (!dialect.graph)
    throw new InputError(
      'This dialect cannot hold a graph in one expression. Name another, or export to Python or TypeScript.',
    );
  return dialect.graph(steps, end, prefix);
}

function parityOf(whole: string, { parity = (own) => `(${own}) % 2` }: Dialect): string {
  return parity(whole);
}
