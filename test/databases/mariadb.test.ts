import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { answersInSql, awkwardCases, quoted, STANDARD_SQL } from '../support/awkward-models.js';
import { server } from '../support/servers.js';

const FLAGS = [
  '--no-defaults',
  `--socket=${server('mariadb').path('socket')}`,
  '--default-character-set=utf8mb4',
  '--binary-mode',
  '-NB',
];

function query(sql) {
  const output = execFileSync('mariadb', FLAGS, {
    input: `CREATE DATABASE IF NOT EXISTS tests; USE tests; ${sql}`,
    encoding: 'utf8',
  });
  return output
    .trim()
    .split('\n')
    .map((line) => [line]);
}

it("runs exported MySQL with predict's answers", async () => {
  const literals = {
    ...STANDARD_SQL.literals,
    number: (x) => (Number.isNaN(x) ? 'NULL' : x.toExponential()),
    category: (text) => `_utf8mb4 X'${Buffer.from(text).toString('hex')}'`,
  };
  const types = { ...STANDARD_SQL.types, date: 'DATETIME(3)', category: 'TEXT' };
  for (const each of awkwardCases(24)) {
    const sql = exportModel(each.model, { format: 'sql', dialect: 'mysql' });
    expect(await answersInSql(each, sql, { quote: quoted('`'), literals, types, query })).toEqual(each.expected);
  }
});
