import { describe, expect, it } from 'vitest';
import { COMPARISONS, coarsen, comparisonsIn } from '../../src/database/coarsen.js';
import { tableFromRows } from '../../src/index.js';
import { threefry } from '../../src/pool/keys.js';
import { allRows, rowsInRegion } from '../../src/pool/match.js';
import { disagreement, holds } from '../../src/pool/region.js';
import { datasetOf } from '../../src/source/dataset.js';
import { poolContract } from '../support/pool-contract.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

describe('the pool in memory', () =>
  poolContract(
    async (rows, weightColumn) => (await datasetOf(tableFromRows(rows), { weightColumn, features: ['x', 'c'] })).pool,
  ));

it('Threefry gives its published test vectors', () => {
  const out = new Uint32Array(2);
  threefry([0, 0], 0, 0, out);
  expect([...out]).toEqual([0x6b200159, 0x99ba4efe]);
  threefry([0x13198a2e, 0x03707344], 0x243f6a88, 0x85a308d3, out);
  expect([...out]).toEqual([0xc4923a9c, 0x483df7a0]);
});

it('rows match a region as they would box by box, and a coarse region holds them all', { tags: 'long' }, () => {
  for (const seed of range(60)) {
    const random = randomSource(seed);
    const features = randomFeatures(random, 200, seed % 2 ? 4 : 1, 40);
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
    const values = features.map((f) => Float64Array.from(f.values));
    const { yes, no } = coarsen(
      region,
      values.map((xs) => xs.includes(NaN)),
      values,
    );
    expect(comparisonsIn({ yes, no })).toBeLessThanOrEqual(COMPARISONS.most);
    expect(expected.filter((row) => !isIn(yes, row) || !isIn(no, row))).toEqual([]);
  }
});

it('a coarse region stays tight around thin slabs of many shapes', () => {
  const random = randomSource(1);
  const values = range(4).map(() => Float64Array.from(range(20_000), () => random.below(10_000) / 100));
  const split = (feature, near) => ({ feature, ordered: true, at: near + random.below(100) / 100, missingLeft: false });
  // Trees that agree but for their thresholds, and for a sliver that each cuts off at an edge.
  const rules = range(60).map((i) => ({
    split: split(0, 45),
    left: { split: split(1, 30), left: 0, right: { split: split(i % 4, 99.5), left: 1, right: 0 } },
    right: { split: split(2, 60), left: { split: split(i % 3, -0.5), left: 0, right: 1 }, right: 0 },
  }));
  const region = disagreement(rules);
  const coarse = coarsen(
    region,
    Array(4).fill(false),
    values.map((xs) => xs.subarray(0, 2000)),
  );
  const [exact, loose] = [region, coarse].map((one) => rowsInRegion(one, values, allRows(20_000)).length);
  expect(comparisonsIn(region)).toBeGreaterThan(COMPARISONS.most);
  expect(loose).toBeGreaterThanOrEqual(exact);
  expect(loose).toBeLessThan(1.3 * exact);
  expect(comparisonsIn(coarse)).toBeLessThan(COMPARISONS.few);
});
