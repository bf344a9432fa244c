import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import pg from 'pg';
import { Trino } from 'trino-client';
import type { Measurement } from './database-run.js';
import { type Bench, printHeader, printRow, timed } from './suite.js';

interface Engine {
  name: string;
  rows: number;
  location: string;
  table?: string;
  /** What follows FROM. */
  from: string;
  /** Gives the first row. */
  run(sql: string): Promise<unknown[] | undefined>;
  /** Stores the rows of `select`, which reads a column i. */
  create(select: (numbers: string) => string): Promise<unknown>;
}

const RULE = '(CASE WHEN a < 45 THEN b > 30 ELSE c < 60 END)';
const RUN = fileURLToPath(new URL('./database-run.js', import.meta.url));
const fileOf = (server: string, file: string): string =>
  readFileSync(
    join(process.env.ASKTREE_SERVERS ?? join(tmpdir(), 'asktree-servers'), 'run', server, file),
    'utf8',
  ).trim();

const ENGINES: Record<string, (scratch: string) => Promise<Engine>> = {
  postgres: async () => {
    const location = fileOf('postgres', 'url');
    process.env.PGPASSWORD = fileOf('postgres', 'password');
    const pool = new pg.Pool({ connectionString: location, allowExitOnIdle: true });
    const run: Engine['run'] = async (text) => (await pool.query({ text, rowMode: 'array' })).rows?.[0];
    const create: Engine['create'] = (select) =>
      run(
        `DROP TABLE IF EXISTS bench; CREATE TABLE bench AS ${select('generate_series(1, 5000000) AS numbers(i)')}; ALTER TABLE bench ADD PRIMARY KEY (id)`,
      ).then(() => run('VACUUM ANALYZE bench'));
    return { name: 'PostgreSQL', rows: 5e6, location, table: 'bench', from: 'bench', run, create };
  },
  duckdb: async (scratch) => {
    const connection = await (await DuckDBInstance.create()).connect();
    const location = join(scratch, 'rows');
    const run: Engine['run'] = async (sql) => (await connection.runAndReadAll(sql)).getRows()[0];
    const create: Engine['create'] = (select) =>
      run(
        `COPY (${select('range(100000000) AS numbers(i)')}) TO '${location}' (FORMAT parquet, FILE_SIZE_BYTES '400MB')`,
      );
    return { name: 'Parquet through DuckDB', rows: 1e8, location, from: `'${location}/*.parquet'`, run, create };
  },
  trino: async () => {
    const url = fileOf('trino', 'url');
    const client = Trino.create({ server: `http://${new URL(url).host}`, extraHeaders: { 'X-Trino-User': 'asktree' } });
    const run: Engine['run'] = async (sql) => {
      let first: unknown[] | undefined;
      for await (const { error, data } of await client.query(sql)) {
        if (error) throw new Error(error.message);
        first ??= data?.[0];
      }
      return first;
    };
    const table = 'lake.bench.bench';
    const create: Engine['create'] = async (select) => {
      const numbers =
        '(SELECT 10000 * a + b AS i FROM UNNEST(sequence(0, 9999)) AS s(a), UNNEST(sequence(0, 9999)) AS t(b)) AS numbers';
      await run('CREATE SCHEMA IF NOT EXISTS lake.bench');
      await run(`CREATE TABLE IF NOT EXISTS ${table} AS ${select(numbers)}`);
    };
    return { name: 'Trino, two nodes, Iceberg', rows: 1e8, location: url, table, from: table, run, create };
  },
};

/** Three uniform columns, and a rule of four leaves with 5% noise. */
function selectFrom(numbers: string): string {
  // Trino works out equal expressions once, even random ones.
  const columns = ['a', 'b', 'c', 'noise'].map((name, k) => `100 * random() + 0 * ${k} AS ${name}`);
  const label = `CASE WHEN ${RULE} <> (noise < 5) THEN 1 ELSE 0 END`;
  return `SELECT CAST(i AS BIGINT) AS id, a, b, c, ${label} AS label FROM (SELECT i, ${columns} FROM ${numbers}) AS points`;
}

async function checkTable(run: Engine['run'], from: string): Promise<void> {
  const noise = `AVG(CASE WHEN ${RULE} <> (label = 1) THEN 1e0 ELSE 0e0 END) - 0.05`;
  const offsets = (await run(`SELECT CORR(a, b), CORR(b, c), CORR(a, c), ${noise} FROM ${from}`)) ?? [NaN];
  if (!offsets.every((offset) => Math.abs(Number(offset)) < 0.005))
    throw new Error(`The columns of ${from} are not independent, or its noise is not 5%: ${offsets}`);
}

/** One run at depth 2 in each engine. Two of them need `.ci/databases start`. */
export async function certifyInDatabases({ scratch, only }: Bench): Promise<void> {
  printHeader(
    'Engine',
    'Rows',
    'Stopped',
    'Labels',
    'Scans',
    'Seconds',
    'One scan, s',
    'Multiple',
    'Process MB',
    'Heap and buffers MB',
  );
  for (const [, connect] of Object.entries(ENGINES).filter(([name]) => only.test(name))) {
    const { name, rows, location, table, from, run, create } = await connect(scratch);
    await create(selectFrom);
    await checkTable(run, from);
    const fullScan = (): Promise<unknown> => run(`SELECT SUM(id), SUM(a), SUM(b), SUM(c), SUM(label) FROM ${from}`);
    await fullScan();
    const scan = (await timed(fullScan)).seconds;
    const output = execFileSync(process.execPath, [RUN, location, ...(table ? [table] : [])], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const { stopped, labels, scans, seconds, megabytes, ownMegabytes }: Measurement = JSON.parse(output);
    printRow(
      name,
      rows,
      stopped,
      labels,
      scans,
      seconds.toFixed(0),
      scan.toFixed(2),
      (seconds / scan).toFixed(0),
      Math.ceil(megabytes),
      Math.ceil(ownMegabytes),
    );
  }
}
