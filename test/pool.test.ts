import { describe, expect, it } from 'vitest';
import { datasetOf } from '../src/dataset.js';
import { tableFromRows } from '../src/index.js';
import { threefry } from '../src/pool/keys.js';
import { allRows, rowsInRegion } from '../src/pool/match.js';
import { holds, WHOLE_TABLE } from '../src/pool/region.js';
import { randomFeatures, randomSource, range } from './support/random.js';

const POOLS = {
  memory: async (rows, weightColumn) => (await datasetOf(tableFromRows(rows), { weightColumn })).pool,
};

const upTo = (atMost) => ({ yes: [[{ feature: 0, missing: false, atMost, above: Infinity }]], no: [[]] });

describe.each(Object.entries(POOLS))('the %s pool', (_, poolOf) => {
  const rows = range(10_000).map((x) => ({ x: x % 100 === 99 ? null : x, w: x % 3 }));

  it('lists each row once by rising key, however it is asked', async () => {
    const pool = await poolOf(rows);
    const all = await pool.drawOrder([1, 2], [5]).next(20_000);
    expect(all.map(({ id }) => id).sort((a, b) => a - b)).toEqual(range(10_000).filter((id) => id !== 5));
    expect(all.every(({ key }, i) => i === 0 || key >= all[i - 1].key)).toBe(true);
    const order = pool.drawOrder([1, 2], [5]);
    expect([...(await order.next(3)), ...(await order.next(5000))]).toEqual(all.slice(0, 5003));
  });

  it('closes rows for good, and keeps the keys of the others', async () => {
    const pool = await poolOf(rows);
    const all = await pool.drawOrder([1, 2], []).next(10_000);
    const order = pool.drawOrder([1, 2], []);
    await order.next(10);
    const open = all.slice(10).filter(({ values }) => values[0] <= 500);
    expect(await order.restrict(upTo(500))).toEqual({ rows: open.length, weight: open.length });
    await order.restrict(WHOLE_TABLE);
    expect(await order.next(10_000)).toEqual(open);
  });

  it('draws in proportion to weight, whatever the id', async () => {
    const pool = await poolOf(rows.slice(0, 9), 'w');
    const firsts = Array(9).fill(0);
    for (const seed of range(4500)) firsts[(await pool.drawOrder([seed, 0], []).next(1))[0].id]++;
    for (const [id, times] of firsts.entries()) {
      const expected = 500 * (id % 3);
      expect(Math.abs(times - expected)).toBeLessThanOrEqual(4 * Math.sqrt(expected));
    }
  });

  it('gives a sample that stands for the whole table', async () => {
    const { ids, standsFor, values } = await (await poolOf(rows, 'w')).sample([3, 4], 2000);
    expect(new Set(ids).size).toBe(2000);
    expect([...values[0]]).toEqual(ids.map((id) => rows[id].x ?? NaN));
    expect(standsFor.reduce((a, b) => a + b) / 9999).toBeCloseTo(1, 1);
  });

  it('measures regions, gaps and quantiles', async () => {
    const pool = await poolOf(rows, 'w');
    expect(await pool.measure(upTo(5))).toEqual({ rows: 6, weight: 6 });
    expect(await pool.findEmpty([upTo(0), upTo(-1)])).toBe(1);
    expect(await pool.gaps([{ box: [], feature: 0, at: 99.5 }])).toEqual([{ below: 98, above: 100, missing: 100 }]);
    expect(await pool.quantiles(0, 4)).toEqual([2498, 4998, 7498]);
  });
});

it('Threefry gives its published test vectors', () => {
  const out = new Uint32Array(2);
  threefry([0, 0], 0, 0, out);
  expect([...out]).toEqual([0x6b200159, 0x99ba4efe]);
  threefry([0x13198a2e, 0x03707344], 0x243f6a88, 0x85a308d3, out);
  expect([...out]).toEqual([0xc4923a9c, 0x483df7a0]);
});

it('rows match a region as they would box by box', () => {
  for (const seed of range(60)) {
    const random = randomSource(seed);
    const features = randomFeatures(random, 200, 4, 40);
    const condition = () => {
      const feature = random.below(features.length);
      const limits = features[feature].ordered
        ? { atMost: random.pick([-Infinity, random.below(6)]), above: random.pick([Infinity, 25 + random.below(15)]) }
        : {
            categories: range(random.below(3))
              .map(() => random.below(40))
              .sort((a, b) => a - b),
            among: random.chance(0.9),
          };
      return { feature, missing: random.chance(0.1), ...limits };
    };
    const boxes = () => range(random.pick([0, 3, 40, 600])).map(() => range(2 + random.below(3)).map(condition));
    const region = { yes: boxes(), no: boxes() };
    const isIn = (list, row) => list.some((box) => box.every((c) => holds(c, features[c.feature].values[row])));
    const expected = range(200).filter((row) => isIn(region.yes, row) && isIn(region.no, row));
    expect([
      ...rowsInRegion(
        region,
        features.map((f) => f.values),
        allRows(200),
      ),
    ]).toEqual(expected);
  }
});
