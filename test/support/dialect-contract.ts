import { expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit, predict } from '../../src/index.js';
import { answersInSql, awkwardCases, STANDARD_SQL } from './awkward-models.js';
import { awkwardTextCases } from './awkward-texts.js';

/** A rule's SQL, and rows of text on which a careless engine would get it wrong. */
const TRAPS = [
  [{}, [1, 9], ['1', '9', '', 'NA', '9,5', '1.234,5', '$9']],
  [{}, ['Zoë', 'Al'], ['Zoë', 'Al', 'zoë', 'al', 'Al\r', '\tZoë', 'Zoë\u00a0', ' Al ']],
  [
    { text: ['x'] },
    ['a refund', 'a hello'],
    ['refund', 'hello', `${'…'.repeat(300)} REFUND`, `${'…'.repeat(300)} HELLO`],
  ],
];

/**
 * What the export must do in every engine. `engine` is as for `answersInSql`, with `types.caseless` for a text whose
 * collation ignores case. An engine that `takesStandard` must run the export without a dialect.
 */
export function dialectContract(dialect, given, { models = 24, takesStandard = true, tags = [] } = {}) {
  const engine = { ...STANDARD_SQL, ...given };
  const { types } = engine;

  it.each([
    ['names and values', awkwardCases(models)],
    ['words', awkwardTextCases()],
  ])("exported SQL gives predict's answers on awkward %s", { tags, timeout: 300_000 }, async (_, cases) => {
    for (const each of cases) {
      const sql = exportModel(each.model, { format: 'sql', dialect });
      expect(
        await answersInSql(each, sql, { ...engine, types: { ...types, category: types.caseless ?? types.category } }),
        sql,
      ).toEqual(each.expected);
    }
  });

  it.each(TRAPS)('SQL without a dialect is right, NULL or an error: %j %j', async (options, values, cells) => {
    const { model } = await fit(
      [0, 1, 0, 1].map((y) => ({ x: values[y], y })),
      { labelColumn: 'y', depth: 1, ...options },
    );
    const sql = exportModel(model, { format: 'sql' });
    const answers = (kind, xs, category = types.category) =>
      answersInSql({ columns: [{ name: 'x', kind }], rows: xs.map((x) => ({ x })) }, sql, {
        ...engine,
        types: { ...types, category },
      });
    const clean = answers(typeof values[0] === 'number' ? 'number' : 'category', values);
    expect(await clean.catch(() => 'an error')).toEqual(takesStandard ? [0, 1] : 'an error');
    const expected = (x) => {
      try {
        return predict(model, [{ x }])[0];
      } catch {
        return null;
      }
    };
    for (const category of takesStandard ? new Set([types.category, types.caseless ?? types.category]) : [])
      for (const [i, answer] of (await answers('category', cells, category).catch(() => [])).entries())
        expect([null, expected(cells[i])], JSON.stringify(cells[i])).toContain(answer);
  });
}
