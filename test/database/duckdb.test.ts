import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { loadClient } from '../../src/database/engines/client.js';
import { openDatabase } from '../../src/database.js';
import { learn } from '../../src/index.js';
import { engineContract } from '../support/engine-contract.js';

const dir = mkdtempSync(join(tmpdir(), 'asktree-'));
const location = join(dir, 'test.duckdb');
afterAll(() => rmSync(dir, { recursive: true }));

async function query(sql) {
  const instance = await DuckDBInstance.create(location, /^SELECT/.test(sql) ? { access_mode: 'READ_ONLY' } : {});
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRows();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

engineContract({ location, dialect: 'duckdb', query, series: (n) => `range(${n}) AS s(i)`, zoned: 'TIMESTAMPTZ' });

it('reads a folder of Parquet files, and gives no certificate if one changes during the run', async () => {
  const folder = join(dir, 'rows [a]');
  mkdirSync(folder);
  const write = (part, shift) =>
    query(
      `COPY (SELECT 'r' || i AS id, i + ${shift} AS x FROM range(${part * 1000}, ${part * 1000 + 1000}) s(i)) TO '${folder}/${part}.parquet'`,
    );
  for (const part of [0, 1]) await write(part, 0);
  const source = await openDatabase(folder, { idColumn: 'id' });
  onTestFinished(() => source.close());
  const options = { seed: 1, depth: 1, concurrency: 1 };
  expect(await learn(source, ({ x }) => x > 1500, options)).toMatchObject({
    stopped: 'certified',
    rows: 2000,
    tree: { value: 1500 },
  });
  let asked = 0;
  const result = await learn(source, async ({ x }) => (++asked === 20 ? await write(1, 1) : true) && x > 1500, options);
  expect(result).toMatchObject({
    stopped: 'failed',
    certificate: null,
    labels: asked,
    failure: expect.stringContaining('has changed'),
  });
});

it('a missing client gets the command that installs it', async () => {
  const name = 'asktree-absent-client';
  const load = () =>
    Promise.reject(Object.assign(new Error(`Cannot find package '${name}'`), { code: 'ERR_MODULE_NOT_FOUND' }));
  await expect(loadClient(name, load)).rejects.toThrow(`npm install --global ${name}`);
});
