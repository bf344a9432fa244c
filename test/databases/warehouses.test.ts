import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit, tableFromRows } from '../../src/index.js';
import { awkwardCases, quoted } from '../support/awkward-models.js';
import { awkwardTextCases } from '../support/awkward-texts.js';
import { dialectContract } from '../support/dialect-contract.js';
import { server } from '../support/servers.js';

function helper(job) {
  const { read, path } = server('spark');
  const child = spawn(read('python'), [resolve('test/support/warehouses.py'), job], {
    cwd: path(''),
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  afterAll(() => child.stdin.end());
  return async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, error } = JSON.parse((await replies.next()).value);
    if (error) throw new Error(error);
    return value;
  };
}

const query = helper('spark');

describe.each([true, false])('in Spark, with ANSI mode %s', (isAnsi) => {
  beforeAll(() => query(`SET spark.sql.ansi.enabled = ${isAnsi}`), 120_000);
  const literals = {
    number: (x) => `'${x}'`,
    date: (date) => `'${date.toISOString().slice(0, isAnsi ? undefined : -1)}'`,
    boolean: (truth) => `'${truth}'`,
    category: (text) => `X'${Buffer.from(text).toString('hex')}'`,
  };
  const types = {
    number: 'DOUBLE',
    date: isAnsi ? 'TIMESTAMP' : 'TIMESTAMP_NTZ',
    boolean: 'BOOLEAN',
    category: 'STRING',
  };
  dialectContract('spark', { query, literals, types, quote: quoted('`'), isInline: true }, { takesStandard: false });

  async function answers([no, yes], kind, cells) {
    const rows = [no, yes].map((x, y) => ({ x, y }));
    const { model } = await fit(tableFromRows(rows, { types: { x: kind } }), { labelColumn: 'y', depth: 1 });
    const sql = exportModel(model, { format: 'sql', dialect: 'spark' });
    return (await query(`SELECT ${sql} FROM VALUES ${cells.map((cell) => `(${cell})`)} AS t (x)`)).flat();
  }

  it("reads a time the same whatever the session's zone, also in the hour that it lacks", async () => {
    const rule = ['2024-03-10T02:30:00Z', '2024-03-10T02:30:00.001Z'];
    const times = ['2024-03-10 02:30:00.0009', '2024-03-10 02:30:00.001'];
    for (const cellOf of [
      (t) => `TIMESTAMP_NTZ '${t}'`,
      (t) => `TIMESTAMP '${t}Z'`,
      (t) => `'${t}'`,
      (t) => `'${t.replace(' 02', 'T03')}+01:00'`,
    ])
      expect(await answers(rule, 'date', times.map(cellOf))).toEqual([0, 1]);
    expect(
      await answers(['2024-03-01', '2024-03-01T00:00:01Z'], 'date', ["DATE '2024-03-01'", "DATE '2024-03-02'"]),
    ).toEqual([0, 1]);
  });

  it('gives NULL for text that is no number, and ignores a collation', async () => {
    expect(await answers([1, 9], 'number', ["'1'", "'9'", "'1.234,5'"])).toEqual([0, 1, null]);
    const caseless = ['Al', 'al'].map((text) => `'${text}' COLLATE UTF8_LCASE`);
    expect(await answers(['Al', 'al'], 'category', caseless)).toEqual([0, 1]);
  });

  it('takes no part of a category for a variable', async () => {
    const [variable, cell] = ['$'.concat('{env:HOME}'), "'$' || '{env:HOME}'"];
    expect(await answers([variable, 'a'], 'category', [cell, "'a'"])).toEqual([0, 1]);
  });
});

describe('an independent parser', () => {
  const parse = helper('parser');

  it.each([
    ['bigquery', 'bigquery'],
    ['snowflake', 'snowflake'],
    ['sqlserver', 'tsql'],
  ])("finds the rule's columns in the export for %s, and no unknown function", async (dialect, own) => {
    let parsed = 0;
    for (const { model, columns } of [...awkwardCases(40), ...awkwardTextCases()]) {
      if (dialect === 'snowflake' && model.graph && !model.rule.exact) continue;
      const sql = exportModel(model, { format: 'sql', dialect });
      const found = await parse({ sql, dialect: own });
      const names = columns.map(({ name }) =>
        dialect === 'snowflake' && /^\w+$/.test(name) ? name.toUpperCase() : name,
      );
      // The parser has no entry for these two of SQL Server's.
      const unknown = found.unknown.filter((name) => own !== 'tsql' || !['NCHAR', 'DATALENGTH'].includes(name));
      expect([found.columns.filter((name) => !names.includes(name)), unknown], sql).toEqual([[], []]);
      const { op, value } = model.tree ?? {};
      if (op === 'contains' && !/[\p{Cc}\\]/u.test(value)) expect(found.strings, sql).toContain(value.toLowerCase());
      parsed += Number(found.columns.length > 0);
    }
    expect(parsed).toBeGreaterThan(70);
  });
});
