import { spawnSync } from 'node:child_process';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit } from '../../src/index.js';
import { quoted } from '../support/awkward-models.js';
import { dialectContract } from '../support/dialect-contract.js';
import { range } from '../support/random.js';

describe('in SQLite', () => {
  const database = new Database(':memory:');
  // Bound values are exact, and SQLite's reading of a literal need not be.
  const bound = [];
  const bind = (value) => `?${bound.push(value)}`;
  const query = (sql) =>
    sql.startsWith('SELECT')
      ? database.prepare(sql).raw().all()
      : database.prepare(sql).run(sql.startsWith('INSERT') ? bound.splice(0) : []);
  const literals = { number: bind, category: bind, date: (date) => bind(date.toISOString()), boolean: Number };
  const caseless = 'COLLATE NOCASE';
  dialectContract(
    'sqlite',
    { query, literals, quote: quoted('"'), types: { number: '', date: '', boolean: '', category: caseless } },
    { models: 40 },
  );

  it.each([[[1, 9]], [['a', 'b']]])(
    'SQL without a dialect gives NULL if the table lacks the column, of %j',
    async (values) => {
      const { model } = await fit(
        values.map((x, y) => ({ x, y })),
        { labelColumn: 'y' },
      );
      // Python's build takes an unknown name in double quotes for a string, as most do.
      const program = 'import sqlite3, sys; print(sqlite3.connect(":memory:").execute(sys.argv[1]).fetchall())';
      const sql = `SELECT ${exportModel(model, { format: 'sql' })} FROM (SELECT 1 AS z)`;
      expect(spawnSync('python3', ['-c', program, sql], { encoding: 'utf8' }).stdout).toBe('[(None,)]\n');
    },
  );
});

describe('in DuckDB', async () => {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run("SET TimeZone = 'Asia/Kathmandu'");
  const query = async (sql) => (await connection.runAndReadAll(sql)).getRows();
  const types = {
    number: 'DOUBLE',
    date: 'TIMESTAMP(3)',
    boolean: 'BOOLEAN',
    category: 'VARCHAR',
    caseless: 'VARCHAR COLLATE NOCASE',
  };
  dialectContract('duckdb', { query, types }, { models: 40, tags: ['long'] });
});

it('names a column as Snowflake stores it, and refuses two that it would not tell apart', async () => {
  const sqlOn = async (first, second) => {
    const rows = range(4).map((i) => ({ [first]: i % 2, [second]: i >> 1, y: Number(i === 3) }));
    return exportModel((await fit(rows, { labelColumn: 'y' })).model, { format: 'sql', dialect: 'snowflake' });
  };
  expect((await sqlOn('text', 'unit price')).match(/"[^"]+"/g).sort()).toEqual(['"TEXT"', '"unit price"']);
  await expect(sqlOn('a', 'A')).rejects.toThrow('would both be "A"');
});
