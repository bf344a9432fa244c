import { Trino } from 'trino-client';
import { expect, it, onTestFinished } from 'vitest';
import { learn } from '../../src/index.js';
import { engineContract } from '../support/engine-contract.js';
import { serverContract } from '../support/server-contract.js';
import { server } from '../support/servers.js';

const { read, path } = server('trino');
const location = `${read('url')}/memory/default`;
const client = Trino.create({
  server: `http://${new URL(location).host}`,
  catalog: 'memory',
  schema: 'default',
  extraHeaders: { 'X-Trino-User': 'asktree' },
});

async function query(sql) {
  const pages = await client.query(sql);
  const seen = new Set();
  for (let done = false; !done; ) {
    const next = await pages.next();
    if (next.value.error) throw new Error(next.value.error.message);
    seen.add(next.value);
    done = next.done;
  }
  return [...seen].flatMap(({ data = [] }) => data);
}

const series = (n) =>
  `(SELECT 1000 * a + b AS i FROM UNNEST(sequence(0, ${Math.floor(n / 1000)})) AS s(a), UNNEST(sequence(0, 999)) AS t(b) WHERE 1000 * a + b < ${n}) AS numbers`;
const engine = { location, dialect: 'trino', query };
const { create, open } = engineContract({ ...engine, series, zoned: 'TIMESTAMP(6) WITH TIME ZONE' });
serverContract({
  ...engine,
  secureUrl: `${read('tls-url')}/memory/default`,
  certificate: path('cert.pem'),
  password: read('password'),
});

it.each([
  ['holds the snapshot of an Iceberg table', 'lake.tests.moving', { stopped: 'certified', rows: 2000 }],
  ['gives no certificate for another table that changes', 'moving', { stopped: 'failed', certificate: null }],
])('%s', async (_, table, expected) => {
  await query('CREATE SCHEMA IF NOT EXISTS lake.tests');
  await create(table, 'SELECT id, a FROM noisy WHERE id < 2000');
  const source = await open(table);
  await query(`INSERT INTO ${table} VALUES (-1, 7)`);
  expect(await learn(source, ({ a }) => a > 50, { seed: 1, depth: 1 })).toMatchObject(expected);
});

it('runs on two nodes, and leaves no query running', async () => {
  expect(await query('SELECT COUNT(*) FROM system.runtime.nodes')).toEqual([[2]]);
  expect(
    await query("SELECT query FROM system.runtime.queries WHERE source = 'asktree' AND state = 'RUNNING'"),
  ).toEqual([]);
});

it('gets over a worker that stops answering', async () => {
  const worker = (signal) => process.kill(Number(read('worker/pid')), signal);
  onTestFinished(() => worker('SIGCONT'));
  const retries = [];
  let queries = 0;
  const onQuery = () => ++queries === 1 && worker('SIGSTOP');
  const source = await open('lake.tests.moving', {
    onQuery,
    onRetry: (retry) => retries.push(retry) && worker('SIGCONT'),
  });
  expect([source.rowCount, retries.length > 0]).toEqual([2001, true]);
}, 240_000);
