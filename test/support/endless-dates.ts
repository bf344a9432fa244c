import { expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { learn, predict } from '../../src/index.js';

/** For an engine that has the dates `infinity` and `-infinity`. `create` and `open` are the engine contract's. */
export function endlessDates({ dialect, query, series, create, open }, types) {
  it.each(types)('takes an infinite %s for the first or last date, as the exported rule does', async (type) => {
    const text =
      "CASE i % 5 WHEN 0 THEN '-infinity' WHEN 1 THEN '2020-01-01' WHEN 2 THEN '9999-12-31' WHEN 3 THEN 'infinity' END";
    await create('endless', `SELECT i AS id, CAST(${text} AS ${type}) AS day FROM ${series(100)}`);
    const source = await open('endless');
    const rows = await source.rows([0, 1, 2, 3, 4]);
    const ends = ['0000-01-01', '9999-12-31T23:59:59.999Z'];
    expect([rows[0].day, rows[3].day, rows[4].day]).toEqual([...ends, null]);
    expect((await source.report({}))[1]).toMatchObject({ missing: 20, range: ends.map((end) => Date.parse(end)) });
    for (const positive of [0, 3]) {
      const { model, stopped } = await learn(source, ({ id }) => id % 5 === positive, { seed: 1, depth: 1 });
      const expected = rows.map(({ id }) => Number(id === positive));
      const inEngine = await query(
        `SELECT ${exportModel(model, { format: 'sql', dialect })} FROM endless WHERE id < 5 ORDER BY id`,
      );
      expect([stopped, inEngine.map(Number), [...predict(model, rows)]]).toEqual(['certified', expected, expected]);
    }
  });
}
