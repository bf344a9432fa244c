import pg from 'pg';
import { afterAll, expect, it } from 'vitest';
import { learn } from '../../src/index.js';
import { engineContract } from '../support/engine-contract.js';
import { serverContract } from '../support/server-contract.js';
import { server } from '../support/servers.js';

const { read, path } = server('postgres');
const [location, password] = [read('url'), read('password')];
process.env.PGPASSWORD = password;
const pool = new pg.Pool({ connectionString: location });
afterAll(() => pool.end());
const query = async (text) => (await pool.query({ text, rowMode: 'array' })).rows;

const engine = { location, dialect: 'postgresql', query };
const { create, open } = engineContract({
  ...engine,
  series: (n) => `generate_series(0, ${n - 1}) AS s(i)`,
  zoned: 'TIMESTAMPTZ',
});
serverContract({ ...engine, secureUrl: location, certificate: path('cert.pem'), password });

it('holds a snapshot while the table changes, and knows when it has lost it', async () => {
  await create('moving', 'SELECT id, a FROM noisy WHERE id < 2000');
  const source = await open('moving');
  await query('UPDATE moving SET a = 0');
  const run = (seed) => learn(source, ({ a }) => a > 50, { seed, depth: 1 });
  expect(await run(1)).toMatchObject({ stopped: 'certified', tree: { value: 50 } });
  await query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'asktree'");
  await expect(run(2)).rejects.toThrow('The table has changed');
});

it('leaves no query running, and lets none write', async () => {
  expect(
    await query("SELECT query FROM pg_stat_activity WHERE application_name = 'asktree' AND state = 'active'"),
  ).toEqual([]);
  await query('CREATE SEQUENCE IF NOT EXISTS counter');
  await expect(open(undefined, { query: "SELECT nextval('counter') AS id" })).rejects.toThrow('read-only');
});
