import { justBelow } from '../../src/base/doubles.js';
import { ASK, parseAnyModel, predict } from '../../src/index.js';
import { randomSource, range } from './random.js';

const NAMES = [
  'select',
  'a"b',
  "it's",
  'two\nlines',
  'back\\slash',
  '`tick`',
  'größe €',
  'prediction',
  'n_0',
  '*/ --',
  'constructor',
];
const CATEGORIES = [
  "O'Brien",
  'a"b',
  'line\nbreak',
  'back\\slash',
  'Zoë',
  'zoë',
  'NULL or 1',
  '{x} $1 %s',
  '日本😀',
  '</script>',
];
const THRESHOLDS = [0, 0.1, -2.5, 0.0797333, 1e-7, 1 / 3, 123456.789, 2 ** 53, 1e21, Math.fround(0.1)];
const TIMES = ['2024-02-29', '1969-12-31T23:59:59.999Z', '2024-03-31T01:30:00Z', '1999-12-31T12:00:00.250Z'];
const VALUES = {
  number: [...THRESHOLDS.flatMap((x) => (x ? [x, justBelow(x), -justBelow(-x)] : x)), -999, NaN, null],
  date: [...TIMES.flatMap((time) => [-1, 0, 1].map((step) => new Date(Date.parse(time) + step))), null],
  boolean: [true, false, null],
  category: [...CATEGORIES, 'unseen', 'ZOË', 'Zoë'.normalize('NFD'), '', 'N/A', null],
};

/**
 * Models of every form with troublesome names and values, each with rows that lie on and beside its thresholds, and
 * `predict`'s answers. Some have 32 classes, and some have leaves that ask, whose answer here is null.
 */
export function awkwardCases(count) {
  return range(count).map((seed) => {
    const random = randomSource(seed + 1);
    const { pick } = random;
    const columns = Object.keys(VALUES).map((kind, i) => ({
      name: NAMES[(3 * seed + i) % NAMES.length],
      kind,
      ...(kind === 'category' && { categories: CATEGORIES.toSorted() }),
      ...(kind === 'boolean' && { categories: ['false', 'true'] }),
    }));
    const test = ({ name, kind } = pick(columns)) => {
      if (random.below(6) === 0) return { column: name, op: 'missing', missing: 'yes' };
      const value = pick({ number: THRESHOLDS, date: TIMES, boolean: [true, false], category: CATEGORIES }[kind]);
      return { column: name, op: ['number', 'date'].includes(kind) ? '<=' : '=', value, missing: pick(['yes', 'no']) };
    };
    const classes = seed % 8 === 1 || seed % 16 === 13 ? [0, 1, 2, 7, 31] : [0, 1];
    const outcomes = seed === 12 ? ['ask'] : seed % 8 === 5 ? [...classes, 'ask'] : classes;
    const labelNames = range(classes.at(-1) + 1).map(
      (label) => ['<b>no</b>', 'yes & "more"'][label] ?? `<b>no</b> ${label}`,
    );
    const tree = (depth) =>
      depth === 0 ? { prediction: pick(outcomes) } : { ...test(), yes: tree(depth - 1), no: tree(depth - 1) };
    const terms = range(3).map(() => range(2).map(() => ({ ...test(), is: pick(['yes', 'no']) })));
    const nodes = () => range(3).filter(() => random.below(2));
    const levels = columns.map((column, i) => ({
      tests: [test(column), test(column)],
      width: 3,
      edges: range(3).map(() => range(i ? 3 : 1).map(nodes)),
    }));
    const graph = { levels, ends: [0, 2] };
    const rule = { form: pick(['any', 'odd']), prediction: random.below(2), terms, exact: seed % 4 === 2 };
    const decision = seed % 4 < 2 ? { tree: tree(seed === 0 ? 0 : 3) } : { graph, rule };
    const model = parseAnyModel({
      ...{
        format: 'asktree-model',
        version: 3,
        ...decision,
        columns,
      },
      ...{ missing: seed % 3 ? [] : ['-999'], labelNames, origin: {} },
    });
    const rows = range(120).map(() => Object.fromEntries(columns.map(({ name, kind }) => [name, pick(VALUES[kind])])));
    return {
      model,
      columns,
      rows,
      expected: Array.from(predict(model, rows), (label) => (label === ASK ? null : label)),
    };
  });
}

/**
 * Runs each case's SQL in an engine. `types` and `literals` say how it stores each kind of value, and `query` returns
 * rows as lists. With `isInline` the rows are part of the query, for an engine in which a table is slow.
 */
export async function answersInSql({ columns, rows }, sql, { table = 't', quote, types, literals, query, isInline }) {
  const cell = (kind, value) => `${value === null ? 'NULL' : literals[kind](value)}`;
  const values = rows.map((row, id) => `(${id}, ${columns.map(({ name, kind }) => cell(kind, row[name]))})`);
  const typed = columns.map(({ name, kind }, i) =>
    isInline ? `CAST(c${i} AS ${types[kind]}) AS ${quote(name)}` : `${quote(name)} ${types[kind]}`,
  );
  const inline = `(SELECT ${typed} FROM VALUES ${values} AS cells (id, ${columns.map((_, i) => `c${i}`)}))`;
  if (!isInline) {
    await query(`DROP TABLE IF EXISTS ${table}`);
    await query(`CREATE TABLE ${table} (id INTEGER, ${typed})`);
    await query(`INSERT INTO ${table} VALUES ${values}`);
  }
  const answers = await query(`SELECT ${sql} FROM ${isInline ? inline : `${table} ORDER BY id`}`);
  return answers.map(([answer]) => (answer === null ? null : Number(answer)));
}

export const quoted = (mark) => (text) => mark + text.replaceAll(mark, mark + mark) + mark;

export const STANDARD_SQL = {
  quote: quoted('"'),
  literals: {
    number: (x) => `CAST('${x}' AS DOUBLE PRECISION)`,
    date: (date) => `TIMESTAMP '${date.toISOString().replace('T', ' ').replace('Z', '')}'`,
    boolean: String,
    category: quoted("'"),
  },
  types: { number: 'DOUBLE PRECISION', date: 'TIMESTAMP(3)', boolean: 'BOOLEAN', category: 'VARCHAR' },
};
