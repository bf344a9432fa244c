import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { exportModel } from '../../src/export.js';
import { estimate, fill, fit, learn, predict } from '../../src/index.js';
import { serving, workspace } from './cli.js';
import { poolContract } from './pool-contract.js';

/**
 * What every engine must do. `series(n)` is SQL for a table with a column i from 0 to n − 1, `zoned` names its type of
 * timestamps with a zone, and `query` may write.
 */
export function engineContract({ location, dialect, query, series, zoned }) {
  const create = async (name, select) => {
    await query(`DROP TABLE IF EXISTS ${name}`);
    await query(`CREATE TABLE ${name} AS ${select}`);
  };
  const open = async (table, options = {}) => {
    const source = await openDatabase(location, { table, idColumn: 'id', ...options });
    onTestFinished(() => source.close());
    return source;
  };
  const NOISY = `CASE WHEN (i % 97 = 0) <> (CASE WHEN i % 200 < 90 THEN i * 7 % 101 > 30 ELSE i * 13 % 103 < 60 END) THEN 1 ELSE 0 END`;

  beforeAll(async () => {
    const c = "CASE i % 4 WHEN 0 THEN 'a' WHEN 1 THEN 'b''' WHEN 2 THEN 'B' END";
    await create(
      'contract',
      `SELECT i AS id, CASE WHEN i % 100 <> 99 THEN i END AS x, ${c} AS c, i % 3 AS w FROM ${series(10_000)}`,
    );
    await create(
      'noisy',
      `SELECT i AS id, i % 200 AS a, i * 7 % 101 AS b, i * 13 % 103 AS c, ${NOISY} AS label FROM ${series(200_000)}`,
    );
  }, 120_000);

  describe('its pool', () =>
    poolContract(async (_, weightColumn) => {
      const source = await open('contract');
      // Small fetches make the order go back to the engine.
      source.opened.profile.rowsPerFetch = 3000;
      return (await source.dataset({ weightColumn, features: ['x', 'c'] })).pool;
    }));

  it.each([
    { leaves: 4, budget: 150 },
    { minPrecision: 0.9, budget: 200 },
  ])('splits on words, with %j', { tags: 'long' }, async (options) => {
    const said = "CASE i % 7 WHEN 0 THEN 'a REFUND, please' WHEN 1 THEN 'Rückgabe' WHEN 2 THEN NULL ELSE 'thanks' END";
    await create(
      'messages',
      `SELECT i AS id, ${said} || ' for order ' || CAST(i AS VARCHAR) AS body FROM ${series(7000)}`,
    );
    const source = await open('messages');
    source.opened.profile.rowsPerFetch = 2000;
    const oracle = ({ body }) => /refund|rückgabe/i.test(body ?? '');
    const { model, certificate, leafRows, futureError } = await learn(source, oracle, {
      text: ['body'],
      seed: 1,
      ...options,
    });
    const sql = exportModel(model, { format: 'sql', dialect });
    const [[wrong]] = await query(`SELECT COUNT(*) FROM messages WHERE (${sql} = 1) <> (id % 7 < 2)`);
    expect([Number(wrong), certificate.errorRate[0], futureError ?? null]).toEqual([0, 0, null]);
    expect(certificate.precision[0]).toBeGreaterThan(0.7);
    expect(leafRows.every((rows) => rows % 1000 === 0)).toBe(true);
  });

  it('fills every row, a page at a time, and keeps its promise on the whole table', { tags: 'long' }, async () => {
    const source = await open('noisy');
    source.opened.profile.rowsPerFetch = 30_000;
    const { promise, labels, batches } = await fill(source, { labelColumn: 'label' }, { maxError: 0.05, seed: 1 });
    const truth = new Map((await query('SELECT id, label FROM noisy')).map((cells) => cells.map(Number)));
    let wrong = 0;
    for await (const { ids, predictions } of batches()) {
      expect(ids.length).toBeLessThanOrEqual(30_000);
      for (const [row, id] of ids.entries()) {
        wrong += Number(predictions[row] !== truth.get(id));
        truth.delete(id);
      }
    }
    expect([promise.met, truth.size, wrong <= 0.05 * 200_000, labels < 1000]).toEqual([true, 0, true, true]);
  });

  it('estimates shares by group, with weights, as SQL counts them', async () => {
    const oracle = ({ x }) => Number(x) > 7000;
    const { groups } = await estimate(await open('contract'), oracle, {
      group: 'c',
      weightColumn: 'w',
      budget: 300,
      seed: 1,
    });
    const counted = await query(
      'SELECT c, COUNT(*), SUM(CASE WHEN x > 7000 THEN w ELSE 0 END), SUM(w) FROM contract GROUP BY c',
    );
    expect(groups).toHaveLength(4);
    for (const [value, rows, ones, all] of counted) {
      const { rows: size, shares } = groups.find((group) => group.value === (value ?? ''));
      const [[low, high], share] = [shares[1].interval, Number(ones) / Number(all)];
      expect([size, low <= share && share <= high, high - low < 0.6]).toEqual([Number(rows), true, true]);
    }
  });

  it('certifies in few scans, truly', { tags: 'long' }, async () => {
    let scans = 0;
    // PostgreSQL's light scans follow whatever else writes on the server, such as autovacuum.
    const source = await open('noisy', { onQuery: ({ sql }) => (scans += Number(!sql.includes('xmin'))) });
    const { stopped, model, certificate } = await learn(source, { labelColumn: 'label' }, { seed: 1 });
    expect(stopped).toBe('certified');
    expect(scans).toBeLessThanOrEqual(25);
    const rows = (await query('SELECT a, b, c, label FROM noisy')).map((cells) =>
      Object.fromEntries(cells.map((cell, i) => ['abcy'[i], Number(cell)])),
    );
    const mistakes = predict(model, rows).filter((call, i) => call !== rows[i].y).length;
    expect(mistakes).toBeLessThanOrEqual(certificate.factor * (await fit(rows, { labelColumn: 'y' })).mistakes);
    const [[counted]] = await query(
      `SELECT COUNT(*) FROM noisy WHERE label <> ${exportModel(model, { format: 'sql', dialect })}`,
    );
    expect(Number(counted)).toBe(mistakes);
  });

  it('keeps a promise, and counts the rows that a rule defers', { tags: 'long' }, async () => {
    await create('few', 'SELECT * FROM noisy WHERE id < 5000');
    const source = await open('few');
    const countOf = async (model, where) => {
      const rule = exportModel(model, { format: 'sql', dialect });
      return Number((await query(`SELECT COUNT(*) FROM few WHERE ${where(`(${rule})`)}`))[0][0]);
    };
    const recall = await learn(source, { labelColumn: 'label' }, { minRecall: 0.9, budget: 300, seed: 1 });
    const [found, missed] = [
      await countOf(recall.model, (rule) => `label = 1 AND ${rule} = 1`),
      await countOf(recall.model, (rule) => `label = 1 AND ${rule} = 0`),
    ];
    expect([recall.promise.met, found >= 9 * missed]).toEqual([true, true]);
    const options = { maxError: 0.05, defer: true, depth: 2, budget: 300, seed: 1 };
    const { model, promise, deferredRows } = await learn(source, { labelColumn: 'label' }, options);
    expect([promise.met, await countOf(model, (rule) => `${rule} IS NULL`)]).toEqual([true, deferredRows]);
    expect(await countOf(model, (rule) => `label <> ${rule}`)).toBeLessThanOrEqual(0.05 * 5000);
  });

  it('compares awkward types as the exported rule and predict do, and hands ids over unchanged', async () => {
    const columns = {
      big: 'CAST(i AS BIGINT) * 1024 + 9007199254740993',
      price: 'CAST(i AS DECIMAL(12, 3)) * 0.001',
      single: "CASE WHEN i % 7 = 0 THEN CAST('NaN' AS REAL) ELSE CAST(i * 0.1 AS REAL) END",
      moment: `CAST('2024-03-31 00:00:00.0005+05:45' AS ${zoned}) + i * INTERVAL '1' MINUTE`,
      word: "CASE WHEN i > 120 THEN 'Yes ''x''' WHEN i > 60 THEN 'yes ''x''' ELSE 'other' END",
      flag: 'CASE WHEN i % 50 > 0 THEN i > 120 END',
    };
    const select = Object.entries(columns).map(([name, sql]) => `${sql} AS "${name} ""q"""`);
    await create('awkward', `SELECT ${columns.big} AS id, i AS n, ${select} FROM ${series(300)}`);
    const source = await open('awkward');
    for (const name of Object.keys(columns)) {
      const asked = new Map();
      const oracle = (row, { id }) => asked.set(id, row) && row.n > 120;
      const { model, certificate } = await learn(source, oracle, { seed: 1, depth: 1, features: [`${name} "q"`] });
      expect([name, model.tree.column, certificate.factor <= 1.1]).toEqual([name, `${name} "q"`, true]);
      const [[id, row]] = asked;
      expect([id, row.id]).toEqual(Array(2).fill(String(9007199254740993n + 1024n * BigInt(row.n))));
      const inEngine = await query(
        `SELECT CAST(id AS VARCHAR), ${exportModel(model, { format: 'sql', dialect })} FROM awkward ORDER BY n`,
      );
      const rows = await source.rows(inEngine.map(([text]) => text));
      expect(inEngine.map(([, call]) => Number(call))).toEqual([...predict(model, rows)]);
      expect(predict(model, rows).filter((call, n) => call !== Number(n > 120)).length).toBeLessThan(30);
    }
  });

  it.each([
    ['CASE WHEN i = 700 THEN 33 ELSE i END', 'has the value "33" more than once'],
    ['CAST(i % 999 AS VARCHAR)', 'has the value "0" more than once'],
    ['NULLIF(i, 5)', 'is NULL in 1 row'],
  ])('refuses the ids %s', async (id, message) => {
    await expect(open(undefined, { query: `SELECT ${id} AS id, i FROM ${series(1000)}` })).rejects.toThrow(message);
  });

  it('only reads, and takes a name for a name', async () => {
    await expect(open(undefined, { query: 'SELECT 1 AS id) AS x; DROP TABLE contract; --' })).rejects.toThrow(
      'Cannot open',
    );
    await expect(open('contract; DROP TABLE contract')).rejects.toThrow('Cannot open');
    expect((await open('contract')).rowCount).toBe(10_000);
  });

  it('cancels the running query on an abort', async () => {
    const slow = `SELECT MIN(s.i + t.i * u.i) AS id FROM (SELECT id AS i FROM contract) s, (SELECT id AS i FROM contract) t, (SELECT id AS i FROM contract) u`;
    await expect(open(undefined, { query: slow, signal: AbortSignal.timeout(2000) })).rejects.toThrow('cancelled');
  });

  it(
    'serves inspect, learn with a project, verify, audit and label, and notices a change on resume',
    { tags: 'long' },
    async () => {
      await create('small', 'SELECT id, a, b, label FROM noisy WHERE id < 3000');
      const space = workspace();
      const table = [location, '--table', 'small', '--id-column', 'id'];
      const learning = [
        ...table,
        '--label-column',
        'label',
        '--depth',
        '1',
        '--seed',
        '1',
        '--budget',
        '60',
        '--bins',
        '16',
      ];
      expect((await space.run('inspect', ...table)).stdout).toMatch(
        /3,000 rows.*id +number +not split on.*a +number +split on +0 to 199/s,
      );
      const first = await space.run('learn', ...learning, '--project', 'p', '--out', 'm.json', '--json');
      expect((await space.run('learn', ...learning, '--project', 'p', '--json')).json()).toEqual(first.json());
      expect((await space.run('verify', 'm.json', '--project', 'p')).stdout).toMatch(/^Verified/);
      expect((await space.run('audit', ...learning, '--rule', 'm.json', '--json')).json().audit.verdict).toBeDefined();
      const server = await serving(space, ['label', ...table]);
      const { card } = await server.call('next', { by: 'Ada', wait: true });
      expect(card.row.a).toBe(String(card.id % 200));
      await server.stop();
      await query('INSERT INTO small VALUES (-1, 0, 0, 0)');
      expect((await space.run('learn', ...learning, '--project', 'p')).stderr).toMatch(
        /not the one.*3,001 rows.*--table-changed/,
      );
    },
    240_000,
  );

  return { create, open };
}
