import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'libsql';
import * as ort from 'onnxruntime-web';
import { describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { parseModel, predict } from '../../src/index.js';
import { formatTree } from '../../src/tree/format.js';
import { answersInSql, STANDARD_SQL } from '../support/awkward-models.js';
import { awkwardTextCases } from '../support/awkward-texts.js';
import { workspace } from '../support/cli.js';

const CASES = awkwardTextCases();
const EXPECTED = CASES.map(({ expected }) => expected);
const filesOf = (format, extension) =>
  Object.fromEntries(CASES.map(({ model }, i) => [`rule${i}.${extension}`, exportModel(model, { format })]));
const modelOf = (tree, columns) =>
  parseModel({ format: 'asktree-model', version: 3, tree, columns, missing: [], labelNames: ['0', '1'], origin: {} });
const split = (test, yes: object = { prediction: 1 }, no: object = { prediction: 0 }) => ({
  missing: 'no',
  ...test,
  yes,
  no,
});
const contains = (value) => ({ column: 'text', op: 'contains', value });
const among = (...values) => ({ column: 'colour', op: 'in', values });
const TEXT = { name: 'text', kind: 'text', words: ['card', 'cards', 'pin'] };
const COLOUR = { name: 'colour', kind: 'category', categories: ['blue', 'green', 'grey', 'red'] };

describe('words, counts and sets mean what the manual says', () => {
  it('in predict, on cases that each have both answers', () => {
    expect(EXPECTED.filter((answers) => new Set(answers).size < 2)).toEqual([]);
    expect(CASES.map(({ model, rows }) => [...predict(model, rows)])).toEqual(EXPECTED);
  });

  it('in SQLite, without a dialect', async () => {
    const database = new Database(':memory:');
    const query = (sql) => (sql.startsWith('SELECT') ? database.prepare(sql).raw().all() : database.exec(sql));
    for (const each of CASES) {
      const sql = exportModel(each.model, { format: 'sql' });
      expect(await answersInSql(each, sql, { ...STANDARD_SQL, query }), sql).toEqual(each.expected);
    }
  });

  it('in DuckDB, without a dialect', async () => {
    const connection = await (await DuckDBInstance.create()).connect();
    const query = async (sql) => (await connection.runAndReadAll(sql)).getRows();
    for (const each of CASES) {
      const sql = exportModel(each.model, { format: 'sql' });
      expect(await answersInSql(each, sql, { ...STANDARD_SQL, query }), sql).toEqual(each.expected);
    }
  });

  it('in TypeScript', async () => {
    const files = filesOf('typescript', 'mts');
    const { dir } = workspace(files);
    const flags = ['--strict', '--noUnusedLocals', '--target', 'es2020'];
    execFileSync(resolve('node_modules/.bin/tsc'), [...flags, ...Object.keys(files)], { cwd: dir, stdio: 'inherit' });
    const answers = CASES.map(async ({ rows }, i) => rows.map((await import(`${dir}/rule${i}.mjs`)).predict));
    expect(await Promise.all(answers)).toEqual(EXPECTED);
  });

  it('in Python, where NaN is blank too', () => {
    const main = `import importlib, json, sys
blank = lambda row: {name: float("nan") if cell is None else cell for name, cell in row.items()}
print([[importlib.import_module("rule%d" % i).predict(blank(row) if i % 2 else row) for row in rows] for i, rows in enumerate(json.load(sys.stdin))])`;
    const { dir } = workspace({ ...filesOf('python', 'py'), 'main.py': main });
    const input = JSON.stringify(CASES.map(({ rows }) => rows));
    const output = execFileSync('python3', ['-X', 'utf8', '-W', 'error', 'main.py'], {
      cwd: dir,
      input,
      encoding: 'utf8',
    });
    expect(JSON.parse(output)).toEqual(EXPECTED);
  });

  it('in onnxruntime for sets, while text is refused by name', async () => {
    ort.env.wasm.numThreads = 1;
    const model = modelOf(split({ ...among('blue', 'red'), missing: 'yes' }), [COLOUR]);
    const session = await ort.InferenceSession.create(exportModel(model, { format: 'onnx' }));
    const { prediction } = await session.run({ colour: new ort.Tensor('string', ['blue', 'green', 'red', '', 'new']) });
    expect(Array.from(prediction.data, Number)).toEqual([1, 0, 1, 1, 0]);
    for (const { model: onText } of [CASES[0], CASES[40]])
      expect(() => exportModel(onText, { format: 'onnx' })).toThrow('cannot look inside the text of column "text"');
  });
});

it('SQLite gives no answer for a text with a NUL, of which it would read only a part', () => {
  const sql = exportModel(modelOf(split(contains('pin')), [TEXT]), { format: 'sql', dialect: 'sqlite' });
  const from = "(SELECT 'a' || CHAR(0) || 'pin' AS text UNION ALL SELECT 'PIN')";
  expect(new Database(':memory:').prepare(`SELECT ${sql} FROM ${from}`).pluck().all()).toEqual([null, 1]);
});

it('is printed for people, without the tests that others imply', () => {
  const digits = { name: 'digits(text)', kind: 'number', count: { what: 'digits', of: 'text' } };
  const tree = split(
    contains('card'),
    split(contains('cards'), undefined, split({ column: digits.name, op: '<=', value: 3 })),
    split(among('blue', 'green', 'red'), split(among('blue', 'red'))),
  );
  const model = modelOf(tree, [TEXT, digits, COLOUR]);
  expect(exportModel(model, { format: 'rules' }).split('\n')).toEqual([
    'IF text contains "cards" THEN 1',
    'IF text contains "card" AND text does not contain "cards" AND digits(text) <= 3 THEN 1',
    'IF text contains "card" AND text does not contain "cards" AND digits(text) > 3 THEN 0',
    'IF text does not contain "card" AND colour in {"blue", "red"} THEN 1',
    'IF text does not contain "card" AND colour in {"blue", "green", "red"} AND colour not in {"blue", "red"} THEN 0',
    'IF text does not contain "card" AND (colour not in {"blue", "green", "red"} or missing) THEN 0',
    '',
  ]);
  expect(formatTree(model)).toMatch(/^text contains "card"\?[\s\S]*colour in \{"blue", "red"\}\?/);
});

it.each([
  ['does not fit the text column', split(contains('unlisted')), TEXT],
  ['does not fit the text column', split({ column: 'text', op: 'missing' }), TEXT],
  ['does not fit the category column', split(among('blue', 'pink')), COLOUR],
  ['does not fit the category column', split(among()), COLOUR],
  ['does not fit the category column', split({ ...contains('red'), column: 'colour' }), COLOUR],
  ['one or more whole characters', split(contains('')), { ...TEXT, words: [''] }],
  ['one or more whole characters', split(contains('\ud83d')), { ...TEXT, words: ['\ud83d'] }],
  ['do not fit a category column', split(among('blue', 'red')), { ...COLOUR, words: ['a'] }],
])('refuses a damaged model: %s', (message, tree, column) => {
  expect(() => modelOf(tree, [column])).toThrow(message);
});
