import { describe, expect, it } from 'vitest';
import { Effort, runNow } from '../../src/base/task.js';
import { AllTrees } from '../../src/engine/elimination/survivors/all-trees.js';
import { MinLeaf } from '../../src/engine/elimination/survivors/min-leaf.js';
import { withLeafCost } from '../../src/solver/problem.js';
import { rankRows } from '../../src/solver/ranked-rows.js';
import { costOf } from '../support/brute-force.js';
import { leafSizes, leastObjective } from '../support/leaves.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

/** Only the first rows of the table have costs, as in a run of the learner. */
function randomProblem(seed, depth, hasMinLeaf) {
  const random = randomSource(seed);
  const rows = 4 + random.below(depth < 4 ? 40 : 20);
  const labelled = random.pick([rows, 1 + random.below(rows)]);
  const features = randomFeatures(random, rows, 3, [0, 30, 14, 6, 4][depth]);
  const cost = random.pick([
    () => 1,
    () => random.below(6000),
    () => random.uniform() * 3,
    () => random.uniform() - 0.5,
  ]);
  const costs = [new Float64Array(labelled), new Float64Array(labelled)];
  for (const row of range(labelled)) costs[random.below(2)][row] = cost();
  const perLeaf = hasMinLeaf && random.chance(0.5) ? 0 : random.pick([1, 0.3, random.uniform()]) * Math.abs(cost());
  const least = hasMinLeaf ? 2 + random.below(rows / 2 ** depth + 2) : 0;
  const treeClass = { depth, distinctFeatures: random.chance(0.3) };
  const [values, ordered] = [features.map((f) => f.values), features.map((f) => f.ordered)];
  const minLeaf = hasMinLeaf ? MinLeaf.of(values, ordered, rows, least) : undefined;
  const ranked = rankRows(values, ordered, labelled);
  return {
    random,
    best: leastObjective(features, costs, { ...treeClass, perLeaf, least }),
    ofAnyTree: leastObjective(features, costs, { ...treeClass, perLeaf, least: 0 }),
    solveWith: (limits) => {
      const trees = new AllTrees(features, treeClass);
      const found = runNow(
        trees.solve(ranked, withLeafCost(costs, perLeaf), minLeaf, { effort: new Effort(), ...limits }),
      );
      const sizes = leafSizes(found.rule, features);
      expect(sizes.length === 1 || Math.min(...sizes) >= least, `seed ${seed}`).toBe(true);
      expect(found.cost, `seed ${seed}`).toBeCloseTo(costOf(found.rule, features, costs) + perLeaf * sizes.length, 7);
      return found;
    },
  };
}

describe.each([
  [1, 200],
  [2, 150],
  [3, 60],
  [4, 25],
])('the solver at depth %i', (depth, tables) => {
  it.each([
    ['a cost for each leaf', false],
    ['a least size for leaves', true],
  ])('equals brute force with %s, and never overstates its lower bound', (_, hasMinLeaf) => {
    let binding = 0;
    for (const seed of range(tables)) {
      const { random, best, ofAnyTree, solveWith } = randomProblem(seed, depth, hasMinLeaf);
      const { cost, lower } = solveWith({});
      expect(cost, `seed ${seed}`).toBeCloseTo(best, 7);
      expect(lower, `seed ${seed}`).toBe(cost);
      binding += Number(best > ofAnyTree + 1e-6);

      expect(solveWith({ effort: new Effort(random.below(3000)) }).lower).toBeLessThanOrEqual(best + 1e-9);
      const [cutoff, slack] = [best + 4 * random.uniform() - 2, random.pick([0, 1])];
      const limited = solveWith({ cutoff, slack });
      expect(limited.lower).toBeLessThanOrEqual(best + 1e-9);
      expect(limited.lower, `seed ${seed}`).toBeGreaterThanOrEqual(Math.min(cutoff, limited.cost - slack) - 1e-7);
    }
    if (hasMinLeaf) expect(binding).toBeGreaterThan(tables / 10);
  });
});
