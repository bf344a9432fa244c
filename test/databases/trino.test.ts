import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { Trino } from 'trino-client';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/database.js';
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

it('hands over nested columns of any type as JSON, and learns beside them', async () => {
  const id = '12151fd2-7586-11e9-8f9e-2a86e4085a59';
  const columns = {
    plain: ['ARRAY[i, NULL]', '[1,null]'],
    zoned: ["ARRAY[TIMESTAMP '2024-01-01 05:45:00 +05:45', NULL]", '["2024-01-01 00:00:00 UTC",null]'],
    by_day: ["MAP(ARRAY[DATE '2024-01-01'], ARRAY[ARRAY[X'0aff']])", '{"2024-01-01":["0AFF"]}'],
    fields: [
      `CAST(ROW(i, UUID '${id}', ROW(TIME '01:02:03'), NULL) AS ROW("a, b" bigint, c uuid, d ROW(e time(0)), f ROW(g uuid)))`,
      `{"a, b":1,"c":"${id}","d":{"e":"01:02:03"},"f":null}`,
    ],
    padded: ["ARRAY[CAST('x' AS char(1))]", '["x"]'],
    by_list: ['MAP(ARRAY[ARRAY[i]], ARRAY[true])', '{"[1]":true}'],
  };
  const select = Object.entries(columns).map(([name, [sql]]) => `${sql} AS ${name}`);
  const source = await open(undefined, { query: `SELECT i AS id, i AS x, ${select} FROM ${series(100)}` });
  const expected = Object.entries(columns).map(([name, [, json]]) => [name, json]);
  expect(await source.rows([1])).toEqual([{ id: 1, x: 1, ...Object.fromEntries(expected) }]);
  expect(await learn(source, ({ x }) => x > 50, { seed: 1, depth: 1 })).toMatchObject({ tree: { value: 50 } });
});

/** A gateway in front of Trino. `refuse` may give a status and headers for a request, which is then not passed on. */
async function behindGateway(refuse, options = {}) {
  const gateway = createServer((incoming, reply) => {
    const refusal = refuse(incoming);
    if (refusal) return reply.writeHead(...refusal).end();
    const { method, url: path, headers } = incoming;
    return incoming.pipe(
      request({ host: '127.0.0.1', port: new URL(location).port, method, path, headers }, (answer) =>
        answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => gateway.close().closeAllConnections());
  const source = await openDatabase(`trino://asktree@127.0.0.1:${gateway.address().port}/memory/default`, {
    query: `SELECT i AS id FROM ${series(100)}`,
    idColumn: 'id',
    ...options,
  });
  onTestFinished(() => source.close());
  return source;
}

it('sends the same request again after 429, 502, 503 and 504, and no query twice', async () => {
  const seen = [];
  const refuse = ({ method, url }) =>
    seen.push(`${method} ${url}`) % 2 === 1 && [[429, 502, 503, 504][(seen.length >> 1) % 4]];
  const retries = [];
  const source = await behindGateway(refuse, { onRetry: (retry) => retries.push(retry) });
  expect([source.rowCount, retries]).toEqual([100, []]);
  expect(seen.filter((line) => line.startsWith('GET')).length).toBeGreaterThan(8);
  expect(seen.filter((_, i) => i % 2 === 0)).toEqual(seen.filter((_, i) => i % 2 === 1));
});

it('waits as long as Retry-After says, within reason', async () => {
  const times = [];
  await behindGateway(() => times.push(performance.now()) === 2 && [429, { 'Retry-After': '1' }]);
  expect(times[2] - times[1]).toBeGreaterThan(990);
  await expect(behindGateway(() => [429, { 'Retry-After': '3600' }])).rejects.toThrow('asks to wait 3600 s');
  const signal = AbortSignal.timeout(300);
  await expect(behindGateway(() => [503, { 'Retry-After': '200' }], { signal })).rejects.toThrow('cancelled');
});

it('gives up on a gateway that stays busy, and at once on another error', async () => {
  await expect(behindGateway(() => [503])).rejects.toThrow('503');
  let requests = 0;
  await expect(behindGateway(() => ++requests && [500])).rejects.toThrow('500');
  expect(requests).toBe(1);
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
