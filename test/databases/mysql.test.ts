import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit, tableFromRows } from '../../src/index.js';
import { quoted, STANDARD_SQL } from '../support/awkward-models.js';
import { dialectContract } from '../support/dialect-contract.js';
import { server } from '../support/servers.js';

/** The exported rule that tells the second value of x from the first. */
async function ruleFor(no, yes, kind) {
  const rows = [no, yes].map((x, y) => ({ x, y }));
  const { model } = await fit(tableFromRows(rows, { types: { x: kind } }), { labelColumn: 'y', depth: 1 });
  return exportModel(model, { format: 'sql', dialect: 'mysql' });
}

describe.each(['mariadb', 'mysql'])('the MySQL export in %s', (name) => {
  function query(sql) {
    const { path, read } = server(name);
    const flags = ['--no-defaults', `--socket=${path('socket')}`, '--default-character-set=utf8mb4', '--binary-mode'];
    const output = execFileSync(read('client'), [...flags, ...(name === 'mysql' ? ['--user=root'] : []), '-NB'], {
      input: `CREATE DATABASE IF NOT EXISTS tests; USE tests; ${sql}`,
      encoding: 'utf8',
      stdio: 'pipe',
    });
    return output
      .trim()
      .split('\n')
      .map((line) => [line === 'NULL' ? null : line]);
  }

  /** The rule's answers on cells that were stored in UTC, and are read in `zone`. */
  function answers(rule, type, cells, zone = '+00:00') {
    return query(`
      SET time_zone = '+00:00';
      CREATE TEMPORARY TABLE cells (n INT, x ${type} NULL);
      INSERT INTO cells VALUES ${cells.map((cell, n) => `(${n}, ${cell})`)};
      SET time_zone = '${zone}';
      SELECT ${rule} FROM cells ORDER BY n`)
      .map(([cell]) => cell ?? 'NULL')
      .join();
  }

  const literals = {
    ...STANDARD_SQL.literals,
    number: (x) => (Number.isNaN(x) ? 'NULL' : x.toExponential()),
    category: (text) => `_utf8mb4 X'${Buffer.from(text).toString('hex')}'`,
  };
  const types = { ...STANDARD_SQL.types, date: 'DATETIME(3)', category: 'TEXT' };
  dialectContract('mysql', { quote: quoted('`'), literals, types, query }, { takesStandard: false });

  it("reads a time the same in any of the connection's zones", async () => {
    const rule = await ruleFor('2024-03-01T12:00:00Z', '2024-03-01T12:00:00.001Z', 'date');
    const times = ['09:00:00', '12:00:00.0009', '12:00:00.001', '15:00:00'].map((time) => `'2024-03-01 ${time}'`);
    for (const type of ['TIMESTAMP(6)', 'DATETIME(6)', 'VARCHAR(30)']) {
      // MariaDB gives an expression no way to tell a TIMESTAMP, so there the rule asks for UTC.
      const zones = name === 'mariadb' && type === 'TIMESTAMP(6)' ? ['+00:00'] : ['+00:00', '+05:45', '-08:00'];
      for (const zone of zones) expect([type, zone, answers(rule, type, times, zone)]).toEqual([type, zone, '0,0,1,1']);
    }
    expect(rule).toContain('in MariaDB, a TIMESTAMP needs time_zone +00:00');
  });

  it.each([
    ['boolean', false, true],
    ['number', 0, 1],
    ['category', '0', '1'],
  ])('reads a BIT(1) as a %s', async (kind, no, yes) => {
    expect(answers(await ruleFor(no, yes, kind), 'BIT(1)', [0, 1])).toBe('0,1');
    expect(answers(await ruleFor(yes, no, kind), 'BIT(1)', [0, 1])).toBe('1,0');
  });

  it('reads a longer BIT as its number, and still no other text', async () => {
    const rule = await ruleFor(49, 50, 'number');
    expect(answers(rule, 'BIT(16)', [0, 5, 49, 50, 300, 65_535])).toBe('0,0,0,1,1,1');
    expect(answers(rule, 'VARCHAR(9)', ["'7'", "'70'", "'1.234,5'", "'abc'"])).toBe('0,1,NULL,NULL');
  });
});
