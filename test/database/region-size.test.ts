import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { WHOLE_TABLE } from '../../src/pool/region.js';
import { toSource } from '../../src/source/source.js';
import { range } from '../support/random.js';

const dir = mkdtempSync(join(tmpdir(), 'asktree-'));
afterAll(() => rmSync(dir, { recursive: true }));

const ROWS = range(60_000).map((id) => ({ id, x: id, w: (id % 7) / 10 }));
const KNOWN = [1, 50];
const ROWS_PER_FETCH = 200;
const SETTINGS = { weightColumn: 'w', features: ['x'] };
/** Each closes a fifth of the rows that are left. The last one is wider than the one before. */
const LIMITS = [...range(36).map((i) => Math.floor(60_000 * 0.8 ** (i + 1))), 1000];
const upTo = (atMost) => ({ yes: [[{ feature: 0, missing: false, atMost, above: Infinity }]], no: [[]] });

const inMemory = async () => (await toSource(ROWS).dataset(SETTINGS)).pool;

async function inDatabase(onQuery = undefined) {
  const path = join(dir, `${crypto.randomUUID()}.parquet`);
  const duckdb = await (await DuckDBInstance.create()).connect();
  await duckdb.run(`COPY (SELECT i AS id, i AS x, (i % 7) / 10 AS w FROM range(${ROWS.length}) s(i)) TO '${path}'`);
  const source = await openDatabase(path, { idColumn: 'id', onQuery });
  onTestFinished(() => source.close());
  source.opened.profile.rowsPerFetch = ROWS_PER_FETCH;
  return (await source.dataset(SETTINGS)).pool;
}

async function sizesOf(pool, seed, drawsPerStep) {
  const order = pool.drawOrder(seed, KNOWN);
  const sizes = [];
  for (const region of [WHOLE_TABLE, ...LIMITS.map(upTo)]) {
    await order.restrict(region);
    sizes.push(await order.size());
    await order.next(drawsPerStep);
  }
  return sizes;
}

const TRUTH = [Infinity, ...LIMITS].map((_, step, limits) => {
  const limit = Math.min(...limits.slice(0, step + 1));
  const inside = ROWS.filter(({ id, x, w }) => x <= limit && w > 0 && !KNOWN.includes(id));
  return { rows: inside.length, weight: inside.reduce((total, { w }) => total + w, 0) };
});

it.each([
  ['in memory', inMemory],
  ['in a database', inDatabase],
])('the size of a draw order %s is the same to the last bit, whatever the keys and the draws', async (_, poolOf) => {
  const pool = await poolOf();
  const sizes = await sizesOf(pool, [1, 2], 0);
  for (const draws of [1, 40, 500]) expect(await sizesOf(pool, [draws, 7], draws)).toEqual(sizes);
});

it('in memory it is exact', async () => {
  expect(await sizesOf(await inMemory(), [3, 4], 10)).toEqual(TRUTH);
});

it('in a database it is never too low, stays near, ends exact, and takes few scans', async () => {
  let scans = 0;
  const pool = await inDatabase(() => scans++);
  scans = 0;
  const sizes = await sizesOf(pool, [3, 4], 0);
  for (const [step, { rows, weight }] of sizes.entries()) {
    expect(rows).toBeGreaterThanOrEqual(TRUTH[step].rows);
    expect(weight).toBeGreaterThanOrEqual(TRUTH[step].weight * (1 - 1e-12));
    expect(rows).toBeLessThan(6 * TRUTH[step].rows);
  }
  expect(sizes.at(-1)).toEqual({ rows: TRUTH.at(-1).rows, weight: expect.closeTo(TRUTH.at(-1).weight, 9) });
  expect(scans).toBeLessThanOrEqual(9);
});
