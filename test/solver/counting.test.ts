import { expect, it } from 'vitest';
import { Effort, runNow } from '../../src/base/task.js';
import { solveByCounting } from '../../src/solver/counting/solve.js';
import { withLeafCost } from '../../src/solver/problem.js';
import { rankRows } from '../../src/solver/ranked-rows.js';
import { tableFromColumns } from '../../src/table/columns.js';
import { applyRule, leafCount, splitsOf } from '../../src/tree/rule.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

const WORDS = ['a', 'b', 'ab', 'c', 'bca', 'd'];

/** Each feature with all of its splits as tests on a row: `inner` those allowed anywhere, and `last` those above two leaves. */
function problemOf(seed, rows) {
  const random = randomSource(seed);
  const plain = randomFeatures(random, rows, 2, 4).map((feature) => {
    const cuts = [-1, 0, 1, 2, 3].map((at) => (x) => (feature.ordered ? x <= at : x === at));
    return { ...feature, inner: withMissing(feature.values, cuts) };
  });
  const texts = range(rows).map(() =>
    range(random.below(5))
      .map(() => random.pick([...'abcd ']))
      .join(''),
  );
  const { type, values } = tableFromColumns({ t: texts }).readAs({ name: 't', kind: 'text', words: WORDS });
  const words = { ...type, values, inner: WORDS.map((word) => (row) => texts[row].includes(word)) };
  const codes = range(rows).map(() => (random.chance(seed % 2 ? 0.15 : 0) ? NaN : random.below(4)));
  const sets = range(16).map((mask) => (x) => ((mask >> x) & 1) === 1);
  const isWide = seed % 3 === 0;
  const colours = {
    ...{ name: 'c', kind: 'category', categories: range(isWide ? 13 : 12).map(String), inSets: true, values: codes },
    inner: withMissing(codes, isWide ? [0, 1, 2, 4, 8].map((mask) => sets[mask]) : sets),
    last: withMissing(codes, sets),
  };
  const features = [...plain, ...random.pick([[words], [colours], [words, colours]])];
  const classes = random.pick([2, 2, 3, 4]);
  const cost = random.pick([() => random.below(3), () => random.below(64) / 8 - 3]);
  const costs = withLeafCost(
    range(classes).map(() => range(rows).map(cost)),
    random.pick([0, 0, 0.5, 2]),
  );
  return { features, costs, distinctFeatures: random.chance(0.25) };
}

function withMissing(values, tests) {
  return tests.flatMap((test) =>
    [false, true].map((side) => (row) => (Number.isNaN(values[row]) ? side : test(values[row]))),
  );
}

function bruteForce({ features, costs, distinctFeatures }, depth) {
  const known = new Map();
  const least = (rows, left, usable) => {
    const key = `${rows}/${left}/${usable.map(({ name }) => name)}`;
    if (known.has(key)) return known.get(key);
    let best = costs.perLeaf + Math.min(...costs.map((cost) => rows.reduce((total, row) => total + cost[row], 0)));
    for (const feature of left > 0 ? usable : []) {
      const below = distinctFeatures ? usable.filter((other) => other !== feature) : usable;
      for (const [tests, reach] of [
        [feature.inner, left - 1],
        [feature.last ?? [], 0],
      ])
        for (const test of tests)
          best = Math.min(
            best,
            least(rows.filter(test), reach, below) +
              least(
                rows.filter((row) => !test(row)),
                reach,
                below,
              ),
          );
    }
    known.set(key, best);
    return best;
  };
  return least(range(costs[0].length), depth, features);
}

function solved({ features, costs, distinctFeatures }, depth, limits = {}) {
  const values = features.map((feature) => feature.values);
  const ranked = rankRows(
    values,
    features.map(({ ordered }) => Boolean(ordered)),
    costs[0].length,
  );
  const found = runNow(
    solveByCounting(ranked, features, costs, { depth, distinctFeatures }, { effort: new Effort(), ...limits }),
  );
  const paid = costs[0].reduce((total, _, row) => total + costs[applyRule(found.rule, values, row)][row], 0);
  expect(found.cost).toBe(paid + costs.perLeaf * leafCount(found.rule));
  return found;
}

it.each([
  [1, 60, 30],
  [2, 60, 30],
  [3, 20, 14],
  [4, 8, 9],
])('at depth %i, finds what brute force does, and bounds it however it is limited', (depth, problems, rows) => {
  const seen = { sets: 0, words: 0, cutShort: 0 };
  for (const seed of range(problems)) {
    const problem = problemOf(1000 * depth + seed, rows);
    const least = bruteForce(problem, depth);
    const { rule, ...exact } = solved(problem, depth);
    expect(exact, `seed ${seed}`).toEqual({ cost: least, lower: least });
    seen.sets += splitsOf(rule).filter(({ among }) => among).length;
    seen.words += splitsOf(rule).filter(({ holders }) => holders).length;
    for (const work of [0, 1500, 6000]) {
      const { lower, cost } = solved(problem, depth, { effort: new Effort(work) });
      expect(lower).toBeLessThanOrEqual(least);
      seen.cutShort += Number(lower < cost);
    }
    for (const [cutoff, slack] of [
      [least - 1, 0],
      [least + 0.1, 0],
      [Infinity, 1.5],
    ]) {
      const { lower, cost } = solved(problem, depth, { cutoff, slack });
      expect(lower).toBeLessThanOrEqual(least);
      expect(lower).toBeGreaterThanOrEqual(Math.min(cutoff, cost - slack));
    }
  }
  expect(Math.min(seen.sets, seen.words, depth > 1 ? seen.cutShort : 1)).toBeGreaterThan(0);
});
