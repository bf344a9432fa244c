import { describe, expect, it } from 'vitest';
import { Effort, run, runNow } from '../../src/base/task.js';
import { fit, predict } from '../../src/index.js';
import { rankRows } from '../../src/solver/ranked-rows.js';
import { solve } from '../../src/solver/solve.js';
import { roundestDate, roundestNumber } from '../../src/tree/roundest.js';
import { costOf, leastCost, toObjects, walk } from '../support/brute-force.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

function randomProblem(seed, depth, classCounts) {
  const random = randomSource(seed);
  const rows = 1 + random.below(depth < 4 ? 40 : 22);
  const features = randomFeatures(random, rows, 3, [0, 30, 14, 6, 4][depth]);
  // Sums of these fall on both sides of what 16 and 32 bits hold.
  const wholeCosts = [4, 6000, 2e8].map((limit) => () => random.below(limit));
  const cost = random.pick([() => 1, ...wholeCosts, () => random.uniform() * 3, () => random.uniform() - 0.5]);
  const costs = range(classCounts ? random.pick(classCounts) : 2).map(() => new Float64Array(rows));
  // A row of many classes costs the same for every wrong one, or else anything for each.
  const isAnyCost = classCounts && random.chance(0.3);
  for (const row of range(rows)) {
    const [label, ifWrong] = [random.below(costs.length), cost()];
    if (!classCounts) costs[label][row] = ifWrong;
    else for (const other of costs.keys()) costs[other][row] = isAnyCost ? cost() : other === label ? 0 : ifWrong;
  }
  const distinctFeatures = random.chance(0.3);
  const ranked = rankRows(
    features.map((f) => f.values),
    features.map((f) => f.ordered),
    rows,
  );
  const solveWith = (limits) =>
    run(solve(ranked, costs, { depth, distinctFeatures }, { effort: new Effort(), ...limits }));
  return {
    random,
    features,
    costs,
    distinctFeatures,
    solveWith,
    best: leastCost(features, costs, depth, distinctFeatures),
  };
}

const paths = (rule) =>
  typeof rule === 'number'
    ? [[]]
    : [...paths(rule.left), ...paths(rule.right)].map((path) => [rule.split.feature, ...path]);

describe.each([
  [1, 300],
  [2, 500],
  [3, 300],
  [4, 80],
  [1, 200, [3, 5, 32]],
  [2, 300, [3, 5, 32]],
  [3, 150, [3, 5]],
  [4, 40, [3, 5]],
])('the solver at depth %i, on %i tables with classes %j', (depth, tables, classCounts) => {
  it('equals brute force, and never overstates its lower bound', async () => {
    for (const seed of range(tables)) {
      const { random, features, costs, distinctFeatures, solveWith, best } = randomProblem(seed, depth, classCounts);
      const { rule, cost, lower } = await solveWith({});
      expect(costOf(rule, features, costs), `seed ${seed}`).toBeCloseTo(best, 9);
      expect(cost).toBeCloseTo(best, 9);
      expect(lower).toBe(cost);
      for (const path of paths(rule)) {
        expect(path.length).toBeLessThanOrEqual(depth);
        if (distinctFeatures) expect(new Set(path).size).toBe(path.length);
      }

      const stopped = await solveWith({ effort: new Effort(random.below(3000)) });
      expect(stopped.lower).toBeLessThanOrEqual(best + 1e-12);
      expect(stopped.cost).toBeCloseTo(costOf(stopped.rule, features, costs), 9);

      const [cutoff, slack] = [best + 4 * random.uniform() - 2, random.pick([0, 1])];
      const limited = await solveWith({ cutoff, slack });
      expect(limited.lower).toBeLessThanOrEqual(best + 1e-12);
      expect(limited.lower).toBeGreaterThanOrEqual(Math.min(cutoff, limited.cost - slack) - 1e-9);
    }
  });
});

describe('the solver', () => {
  const line = (size) => rankRows([range(size)], [true], size);
  const treeClass = (depth) => ({ depth, distinctFeatures: false });

  it.each([2 ** 15, 2 ** 30, 2 ** 31])('is exact where sums of gains reach %d', (edge) => {
    for (const total of [edge - 1, edge, edge + 1]) {
      for (const gains of [
        [-1, total - 5, 5, -2, -3],
        [total - 7, -total, 7],
        [3, -total, 1, -1, 2],
      ]) {
        const features = [{ ordered: true, values: range(gains.length) }];
        const costs = [gains.map((gain) => Math.max(0, gain)), gains.map((gain) => Math.max(0, -gain))];
        for (const signed of [costs, costs.toReversed()]) {
          const best = leastCost(features, signed, 2);
          const found = runNow(solve(line(gains.length), signed, treeClass(2), { effort: new Effort() }));
          expect([found.cost, found.lower, costOf(found.rule, features, signed)]).toEqual([best, best, best]);
        }
      }
    }
  });

  it('takes no rows, no features and no costs', () => {
    for (const depth of [1, 2, 3]) {
      const solved = (rows, costs) => runNow(solve(rows, costs, treeClass(depth), { effort: new Effort() }));
      expect(solved(line(0), [[], []])).toEqual({ rule: 0, cost: 0, lower: 0 });
      expect(
        solved(line(2), [
          [0, 0],
          [0, 0],
        ]),
      ).toEqual({ rule: 0, cost: 0, lower: 0 });
      expect(
        solved(rankRows([], [], 2), [
          [3, 0],
          [0, 1],
        ]),
      ).toEqual({ rule: 1, cost: 1, lower: 1 });
    }
  });

  it('gives the same results under a work limit, alone or interleaved with other searches', () => {
    const start = (seed) => {
      const random = randomSource(seed);
      const rows = 1000 + 500 * seed;
      const values = range(4).map(() => range(rows).map(random.uniform));
      const costs = range(2).map(() => range(rows).map(() => (seed % 2 ? random.below(2) : random.uniform())));
      return solve(rankRows(values, [true, true, true, true], rows), costs, treeClass(3), { effort: new Effort(7e6) });
    };
    const tasks = [1, 2, 3].map(start);
    const results = [];
    let rounds = 0;
    for (; !tasks.every((_, i) => results[i]); rounds++) {
      for (const [i, task] of tasks.entries()) results[i] ??= task.next().value;
    }
    expect(rounds).toBeGreaterThan(2);
    expect(results).toEqual([1, 2, 3].map((seed) => runNow(start(seed))));
  });

  it('ranks doubles of every sign and size', () => {
    const random = randomSource(1);
    const special = [NaN, 0, -0, Infinity, -Infinity, 5e-324, -5e-324, 0.3, 0.1 + 0.2, -0.3, -0.1 - 0.2];
    const draw = () => (random.uniform() - 0.5) * 10 ** random.pick([-300, -3, 0, 0, 7, 300]);
    for (const size of range(60)) {
      const values = range(size).map(() => (random.chance(0.4) ? random.pick(special) : draw()));
      const expected = [...new Set(values.filter((x) => !Number.isNaN(x)))].sort((a, b) => a - b);
      const { pointOf, features } = rankRows([values], [true], size);
      const [{ levels, codes }] = features;
      expect([...levels]).toEqual(expected);
      expect([...pointOf].map((point) => codes[point])).toEqual(values.map((x) => expected.indexOf(x) + 1));
    }
  });
});

describe('fit', () => {
  const labelColumn = 'y';

  it('returns a tidy tree that makes the reported, least, mistakes', { tags: 'long' }, async () => {
    for (const seed of range(150)) {
      const random = randomSource(seed);
      const features = randomFeatures(random, 30);
      const rows = toObjects(features, () => ({ y: random.below(2), w: 1 + random.below(3) }));
      const options = { labelColumn, depth: 1 + random.below(3), weightColumn: 'w', falseNegativeCost: 2 };
      const result = await fit(rows, { ...options, features: features.map(({ name }) => name) });
      const costs = [rows.map(({ y, w }) => 2 * y * w), rows.map(({ y, w }) => (1 - y) * w)];
      const predictions = rows.map((row) => walk(result.tree, row));
      expect(result.mistakes).toBe(leastCost(features, costs, options.depth));
      expect(predictions.reduce((total, label, row) => total + costs[label][row], 0)).toBe(result.mistakes);
      expect([...predict(result.model, rows)]).toEqual(predictions);
    }
  });

  it('solves XOR, which no single split helps with', async () => {
    const rows = range(4).map((i) => ({ a: i & 1, b: i >> 1, y: (i & 1) ^ (i >> 1) }));
    expect((await fit(rows, { labelColumn, depth: 1 })).mistakes).toBe(2);
    expect(await fit(rows, { labelColumn })).toMatchObject({ mistakes: 0, optimal: true, lowerBound: 0 });
  });

  it('keeps no needless split, and rounds thresholds', async () => {
    const rows = [1.31, 2.87, 17.62, 23.19, 40.4].map((x, i) => ({ x, z: i % 2, y: x > 20 }));
    expect((await fit(rows, { labelColumn, depth: 4 })).tree).toEqual({
      column: 'x',
      op: '<=',
      value: 20,
      missing: 'no',
      yes: { prediction: 0 },
      no: { prediction: 1 },
    });
  });

  it('splits on being missing, and between neighbouring doubles', async () => {
    const gaps = await fit(
      [1, null, 3, null].map((x) => ({ x, y: x === null })),
      { labelColumn },
    );
    expect(gaps.tree).toMatchObject({ op: 'missing', yes: { prediction: 1 } });
    const close = await fit(
      [0.3, 0.1 + 0.2].map((x, y) => ({ x, y })),
      { labelColumn },
    );
    expect(close).toMatchObject({ mistakes: 0, tree: { value: 0.3 } });
  });

  it('takes one class and constant columns as they come', async () => {
    expect(
      (
        await fit(
          range(3).map((x) => ({ x, y: 1 })),
          { labelColumn },
        )
      ).tree,
    ).toEqual({ prediction: 1 });
    expect(
      await fit(
        [0, 0, 1].map((y) => ({ x: 5, y })),
        { labelColumn },
      ),
    ).toMatchObject({ mistakes: 1, optimal: true });
  });

  it('cuts only between bins when told to', async () => {
    const result = await fit(
      range(100).map((x) => ({ x, y: x >= 30 })),
      { labelColumn, depth: 1, bins: 4 },
    );
    expect(result).toMatchObject({ mistakes: 5, tree: { value: 24 } });
  });

  it('stops at its time limit with a true bracket', async () => {
    const random = randomSource(1);
    const rows = range(3000).map(() => ({
      a: random.uniform(),
      b: random.uniform(),
      c: random.uniform(),
      y: random.below(2),
    }));
    const result = await fit(rows, { labelColumn, depth: 4, timeLimitSeconds: 0.2 });
    expect(result.optimal).toBe(false);
    expect(result.lowerBound).toBeLessThan(result.mistakes);
    expect(rows.filter((row) => walk(result.tree, row) !== row.y).length).toBe(result.mistakes);
  });
});

describe('roundest thresholds', () => {
  it.each([
    [2.87, 17.62, 10],
    [44, 45, 44],
    [0.2871, 0.3012, 0.3],
    [-3, 8, 0],
    [-7.3, -7.1, -7.2],
    [-3, 0, -1],
    [123, 178, 150],
    [1e-9, 2.1e-9, 2e-9],
  ])('from %d up to %d is %d', (low, high, expected) => expect(roundestNumber(low, high)).toBe(expected));

  it('always lie in the gap', () => {
    const random = randomSource(1);
    for (const _ of range(2000)) {
      const low = (random.uniform() - 0.5) * 10 ** (random.below(600) - 300);
      const high = low + Math.abs(low) * 10 ** -random.below(15);
      const found = roundestNumber(low, high);
      expect(found >= low && found < high).toBe(true);
    }
  });

  it('fall on the calendar', () => {
    const between = (low, high) => new Date(roundestDate(Date.parse(low), Date.parse(high))).toISOString();
    expect(between('2023-11-07', '2024-02-03')).toBe('2024-01-01T00:00:00.000Z');
    expect(between('2024-03-07T10:20Z', '2024-03-07T11:05Z')).toBe('2024-03-07T11:00:00.000Z');
  });
});
