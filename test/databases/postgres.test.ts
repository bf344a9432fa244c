import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { exportModel } from '../../src/export.js';
import { fill, learn } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { endlessDates } from '../support/endless-dates.js';
import { engineContract } from '../support/engine-contract.js';
import { range } from '../support/random.js';
import { serverContract } from '../support/server-contract.js';
import { server } from '../support/servers.js';

const { read, path } = server('postgres');
const [location, password] = [read('url'), read('password')];
process.env.PGPASSWORD = password;
const pool = new pg.Pool({ connectionString: location });
afterAll(() => pool.end());
const query = async (text) => (await pool.query({ text, rowMode: 'array' })).rows;

const engine = { location, dialect: 'postgresql', query };
const series = (n) => `generate_series(0, ${n - 1}) AS s(i)`;
const { create, open } = engineContract({ ...engine, series, zoned: 'TIMESTAMPTZ' });
endlessDates({ ...engine, series, create, open }, ['date', 'timestamp', 'timestamptz']);
serverContract({ ...engine, secureUrl: location, certificate: path('cert.pem'), password });

it('takes a column of pgvector as a guide', async () => {
  await query('CREATE EXTENSION IF NOT EXISTS vector');
  const isOne = (id) => (id * 37) % 101 < 40;
  await create(
    'embedded',
    `SELECT i AS id, i % 7 AS x, ARRAY[sin(i) + 3 * (i * 37 % 101 < 40)::int, cos(3 * i), sin(7 * i)]::vector(3) AS v FROM ${series(3000)}`,
  );
  const oracle = (_, { id }) => isOne(Number(id));
  const { labels, promise } = await fill(await open('embedded'), oracle, { guide: ['v'], maxError: 0.05, seed: 1 });
  expect([labels < 300, promise.met]).toEqual([true, true]);
});

const CHANGED = 'The table has changed';

describe('a table that is written to', () => {
  const TARGETS = [
    ['a table', { table: 'moving' }],
    ['a query', { query: 'SELECT * FROM moving' }],
  ];
  const refill = () => create('moving', 'SELECT id, a, b FROM noisy WHERE id < 2000');
  const writeElsewhere = () => query('SELECT pg_current_xact_id()');
  /** `change` is called at the tenth question. */
  function run(source, change) {
    let asked = 0;
    const oracle = async ({ a }) => {
      if (++asked === 10) await change();
      return a > 50;
    };
    return learn(source, oracle, { seed: 1, depth: 1, concurrency: 1 });
  }
  async function writerAfter(sql) {
    const writer = await pool.connect();
    onTestFinished(() => writer.release(true));
    await writer.query(`BEGIN; ${sql}`);
    return writer;
  }

  describe.each(TARGETS)('as %s', (_, target) => {
    it('holds no transaction and no lock while the oracle works', async () => {
      await refill();
      let seen = [];
      const result = await run(await open(undefined, target), async () => {
        await query("SET LOCAL lock_timeout = '5s'; ALTER TABLE moving ALTER a SET DEFAULT 1");
        // The learner may still be at a query for the answer before.
        const until = performance.now() + 20_000;
        do seen = await query("SELECT state, backend_xmin FROM pg_stat_activity WHERE application_name = 'asktree'");
        while (seen.some(([state]) => state !== 'idle') && performance.now() < until);
      });
      expect([seen, result.stopped]).toEqual([[['idle', null]], 'certified']);
    });

    it.each([
      'UPDATE moving SET b = -1 WHERE id = 7',
      'INSERT INTO moving VALUES (-1, 0, 0)',
      'DELETE FROM moving WHERE id = 7',
      'TRUNCATE moving',
      'ALTER TABLE moving DROP b, ADD b integer DEFAULT 1',
      'ALTER TABLE moving RENAME a TO c; ALTER TABLE moving RENAME b TO a; ALTER TABLE moving RENAME c TO b',
      'DROP TABLE moving',
    ])('gets no certificate after %s, and keeps its answers', async (sql) => {
      await refill();
      const result = await run(await open(undefined, target), () => query(sql));
      expect([result.stopped, result.certificate, result.answers.length >= 10]).toEqual(['failed', null, true]);
    });

    it.each(['UPDATE moving SET a = a', 'VACUUM FULL moving', 'CREATE INDEX ON moving (a)'])(
      'is certified after %s, which changes no cell',
      async (sql) => {
        await refill();
        expect((await run(await open(undefined, target), () => query(sql))).stopped).toBe('certified');
      },
    );

    it('uses no result that saw a change, though it is undone before the end', async () => {
      await refill();
      const { pool: rows } = await (await open(undefined, target)).dataset({});
      await query('INSERT INTO moving VALUES (-1, 0, 0)');
      await expect(rows.sample([1, 2], 10)).rejects.toThrow(CHANGED);
      await query('DELETE FROM moving WHERE id = -1');
      await expect(rows.confirm()).rejects.toThrow(CHANGED);
    });

    it('sees a change whose transaction began before the run', async () => {
      await refill();
      const writer = await writerAfter('UPDATE moving SET b = -1 WHERE id = 7');
      await writeElsewhere();
      const source = await open(undefined, target);
      await source.rows([1]);
      await writer.query('COMMIT');
      await expect(source.rows([2])).rejects.toThrow(CHANGED);
    });

    it('sees a change that commits while a query waits for its lock', async () => {
      await refill();
      const source = await open(undefined, target);
      const writer = await writerAfter('ALTER TABLE moving DROP b, ADD b integer DEFAULT 1');
      const rows = expect(source.rows([2])).rejects.toThrow(CHANGED);
      while ((await query('SELECT 1 FROM pg_locks WHERE NOT granted')).length === 0) await setTimeout(10);
      await writer.query('COMMIT');
      await rows;
    });
  });

  it("sees a change to a partition, and to an enum's label", async () => {
    await query(`
      DROP TABLE IF EXISTS parted; DROP TYPE IF EXISTS mood; CREATE TYPE mood AS ENUM ('low');
      CREATE TABLE parted (id integer, mood mood) PARTITION BY RANGE (id);
      CREATE TABLE part PARTITION OF parted DEFAULT; INSERT INTO parted VALUES (1, 'low'), (2, 'low')`);
    for (const change of ["ALTER TYPE mood RENAME VALUE 'low' TO 'high'", 'UPDATE part SET mood = NULL']) {
      const source = await open('parted');
      await query(change);
      await expect(source.rows([2])).rejects.toThrow(CHANGED);
    }
  });

  it('is hashed once, however busy the rest of the server is', async () => {
    await refill();
    const hashes = [];
    const source = await open('moving', { onQuery: ({ sql }) => sql.includes('CAST(ROW(') && hashes.push(sql) });
    expect([(await run(source, writeElsewhere)).stopped, hashes.length]).toEqual(['certified', 1]);
  });

  it('stays confirmed if the user stops the run and the last check takes too long', async () => {
    await refill();
    const stop = new AbortController();
    const { pool: rows } = await (await open('moving', { signal: stop.signal })).dataset({});
    await writerAfter('LOCK moving');
    stop.abort();
    await expect(rows.confirm()).resolves.toBeUndefined();
  });
});

describe('a URL', () => {
  const { port } = new URL(location);
  const root = `sslrootcert=${path('cert.pem')}`;
  const folder = path('.');
  const LINE = `SELECT 1 AS id, CASE WHEN inet_server_addr() IS NULL THEN 'socket' WHEN ssl THEN 'tls' ELSE 'plain' END AS line
    FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
  async function lineOf(url) {
    const source = await openDatabase(url, { idColumn: 'id', query: LINE });
    expect(source.location).not.toContain(password);
    return (await source.rows([1]).finally(() => source.close()))[0].line;
  }
  /** libpq's own verdict. */
  const psqlLineOf = (url) =>
    spawnSync('psql', [url, '-XAtwc', LINE], { encoding: 'utf8' }).stdout.trim().split('|')[1] ?? 'refused';

  it.each([
    ['tls', location],
    ['plain', `${location}?sslmode=disable`],
    ['plain', `${location}?sslmode=allow`],
    ['tls', `${location}?sslmode=prefer`],
    ['tls', `${location}?sslmode=require`],
    ['tls', `${location}?ssl=true`],
    ['tls', `${location}?sslmode=verify-ca&${root}`],
    ['refused', `${location}?sslmode=verify-ca`],
    ['refused', `${location}?sslmode=verify-full`],
    ['refused', `${location}?sslmode=verified`],
    ['refused', `${location}?sslmode=require&sslrootcert=${path('other-cert.pem')}`],
    ['refused', `${location}?sslmode=`],
    ['refused', `${location}?ssl_mode=verify-full`],
    ['refused', `${location}?ssl=false`],
    ['tls', `${location}?sslmode=disable&requiressl=1`],
    ['tls', `${location}?channel_binding=require`],
    ['refused', `${location}?channel_binding=require&sslmode=disable`],
    ['refused', `postgresql://asktree@/postgres?host=${folder}&port=${port}&channel_binding=require`],
    ['refused', `${location}?gssencmode=require`],
    ['tls', `${location}?gssencmode=disable&connect_timeout=10&target_session_attrs=any`],
    ['tls', `${location}?ssl_min_protocol_version=TLSv1.3`],
    ['refused', `${location}?ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2`],
    // The certificate does not name this spelling of the loopback address.
    ['tls', `postgres://asktree@127.1:${port}/postgres?sslmode=verify-ca&${root}`],
    ['socket', `postgresql://asktree@/postgres?host=${folder}&port=${port}`],
    ['socket', `postgresql://asktree:${password}@:${port}/postgres?host=${folder}&sslmode=require`],
    ['socket', `postgresql://asktree@${encodeURIComponent(folder)}:${port}/postgres`],
    ['socket', `postgresql://?user=asktree&dbname=postgres&host=${folder}&port=${port}`],
  ])('%# gives a line that is %s, as in psql', async (expected, url) => {
    const ours = await lineOf(url).catch((error) => (error.name === 'InputError' ? 'refused' : error));
    expect([ours, psqlLineOf(url)]).toEqual([expected, expected]);
  });

  it("has the host's name checked under verify-full", async () => {
    const url = `postgres://asktree@127.1:${port}/postgres?sslmode=verify-full&${root}`;
    await expect(lineOf(url)).rejects.toThrow('does not match');
  });

  it('is completed from the environment', async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('PGSSLMODE', 'verify-full');
    await expect(lineOf(location)).rejects.toThrow(/self.signed/);
    vi.stubEnv('PGSSLROOTCERT', path('cert.pem'));
    expect(await lineOf(location)).toBe('tls');
    vi.stubEnv('PGHOST', folder);
    expect(await lineOf(`postgres://asktree@:${port}/postgres`)).toBe('socket');
  });

  it('takes a + for itself, and a password from a file without a warning', async () => {
    await query("DROP ROLE IF EXISTS plus; CREATE ROLE plus LOGIN PASSWORD 'a+b c:d'");
    const url = location.replace('asktree@', 'plus@');
    const { dir, write } = workspace();
    write('passwords', `# first\nelsewhere:*:*:plus:wrong\n127.0.0.1:${port}:*:plus:a+b c\\:d\n`);
    chmodSync(`${dir}/passwords`, 0o600);
    vi.stubEnv('PGPASSWORD', undefined);
    const warned = vi.spyOn(process, 'emitWarning');
    for (const parameter of ['password=a+b%20c:d', `passfile=${dir}/passwords`])
      expect([await lineOf(`${url}?${parameter}`), psqlLineOf(`${url}?${parameter}`)]).toEqual(['tls', 'tls']);
    vi.stubEnv('PGPASSFILE', `${dir}/passwords`);
    expect([await lineOf(url), warned.mock.calls]).toEqual(['tls', []]);
    chmodSync(`${dir}/passwords`, 0o644);
    await expect(lineOf(url)).rejects.toThrow('chmod 600');
  });

  it('may say how the server is to have us log in', async () => {
    expect(await lineOf(`${location}?require_auth=scram-sha-256&channel_binding=require`)).toBe('tls');
    expect(await lineOf(`${location}?require_auth=!password,!none&sslmode=disable`)).toBe('plain');
    await expect(lineOf(`${location}?require_auth=md5`)).rejects.toThrow('asks for scram-sha-256');
  });

  it('goes without TLS where the server refuses it, unless it is required', async () => {
    await query('DROP DATABASE IF EXISTS plain_only');
    await query('CREATE DATABASE plain_only');
    const url = location.replace(/postgres$/, 'plain_only');
    expect(await lineOf(url)).toBe('plain');
    await expect(lineOf(`${url}?sslmode=require`)).rejects.toThrow('rejects connection');
    await expect(lineOf(`${url}?channel_binding=require`)).rejects.toThrow('rejects connection');
    expect(psqlLineOf(`${url}?channel_binding=require`)).toBe('refused');
  });
});

describe('in the encoding', () => {
  async function databaseIn(encoding, values) {
    const name = `in_${encoding.toLowerCase()}`;
    await query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    await query(`CREATE DATABASE ${name} ENCODING '${encoding}' LOCALE 'C' TEMPLATE template0`);
    const url = location.replace(/postgres$/, name);
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(
      `CREATE TABLE words AS SELECT i AS id, (ARRAY[${values}])[i % ${values.length} + 1] AS word FROM ${series(60)}`,
    );
    const openThere = async (target) => {
      const source = await openDatabase(url, { idColumn: 'id', ...target });
      onTestFinished(() => source.close());
      return source;
    };
    return { client, openThere };
  }

  it.each([
    ['UTF8', ['café', 'voilà', 'plain'], true],
    ['LATIN1', ['café', 'voilà', 'plain'], true],
    ['SQL_ASCII', ['café', 'voilà', 'plain'], true],
    ['WIN866', ['да', 'мой', 'plain'], false],
    ['EUC_JP', ['が', '日本', 'plain'], false],
  ])('%s, learns on the words %j', async (encoding, words, isExported) => {
    const { client, openThere } = await databaseIn(
      encoding,
      words.map((word) => `'${word}'`),
    );
    const source = await openThere({ table: 'words' });
    for (const [position, value] of words.slice(0, 2).entries()) {
      const { stopped, model } = await learn(source, ({ word }) => word === value, { seed: 1, depth: 1 });
      expect([stopped, model.tree.value]).toEqual(['certified', value]);
      if (!isExported) continue;
      // A generated column takes only an immutable expression.
      const rule = exportModel(model, { format: 'sql', dialect: 'postgresql' });
      const [, , { rows }] = await client.query(`
        CREATE TEMPORARY TABLE called (id integer, word text, call integer GENERATED ALWAYS AS (${rule}) STORED);
        INSERT INTO called SELECT * FROM words; SELECT call FROM called ORDER BY id; DROP TABLE called`);
      expect(rows.map(({ call }) => call)).toEqual(range(60).map((id) => Number(id % 3 === position)));
    }
  });

  it('SQL_ASCII, says how to convert bytes that are not UTF-8', async () => {
    const { openThere } = await databaseIn('SQL_ASCII', ["E'caf\\xe9'", "'plain'"]);
    const { message } = await openThere({ table: 'words' }).catch((error) => error);
    const [, advice] = /encoding is SQL_ASCII.* as with (.*)\.$/.exec(message);
    const source = await openThere({
      query: `SELECT id, ${advice} AS word FROM (SELECT id, word AS name FROM words) AS t`,
    });
    expect(await source.rows([0])).toEqual([{ id: 0, word: 'café' }]);
  });
});

it('learns on a table with as many columns as PostgreSQL allows', async () => {
  const columns = range(1599).map(
    (c) => `CAST(${c === 1500 ? 'i' : `(i * ${c + 2} + i / 3) % 7`} AS smallint) AS c${c}`,
  );
  await create('wide', `SELECT i AS id, ${columns} FROM ${series(60)}`);
  const source = await open('wide');
  expect(await source.rows([9])).toMatchObject([{ id: 9, c1500: 9, c1598: (9 * 1600 + 3) % 7 }]);
  const result = await learn(source, ({ c1500 }) => c1500 > 20, { seed: 1, depth: 1 });
  expect(result).toMatchObject({ stopped: 'certified', tree: { column: 'c1500', value: 20 } });
});

it('leaves no query running, and lets none write', async () => {
  expect(
    await query("SELECT query FROM pg_stat_activity WHERE application_name = 'asktree' AND state = 'active'"),
  ).toEqual([]);
  await query('CREATE SEQUENCE IF NOT EXISTS counter');
  await expect(open(undefined, { query: "SELECT nextval('counter') AS id" })).rejects.toThrow('read-only');
});
