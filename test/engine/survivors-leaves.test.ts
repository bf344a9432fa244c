import { expect, it } from 'vitest';
import { Effort, runNow } from '../../src/base/task.js';
import { allBlocks } from '../../src/engine/elimination/survivors/block.js';
import { DeepSet } from '../../src/engine/elimination/survivors/deep-set.js';
import { MinLeaf } from '../../src/engine/elimination/survivors/min-leaf.js';
import { ShallowSet } from '../../src/engine/elimination/survivors/shallow-set.js';
import { Survivors } from '../../src/engine/elimination/survivors/survivors.js';
import { LabelledRows } from '../../src/engine/labelled-rows.js';
import { allRows, rowsInRegion } from '../../src/pool/match.js';
import { withLeafCost } from '../../src/solver/problem.js';
import { applyRule } from '../../src/tree/rule.js';
import { costOf, evaluate, everyTree } from '../support/brute-force.js';
import { leafSizes, leastObjective } from '../support/leaves.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

const ROWS = 36;

// At depth 3 the list holds only the trees of depth 2, and the first search is checked against brute force.
it.each([
  [1, 60],
  [2, 25],
  [3, 12],
])(
  'survivors of depth %i keep every cheap tree when leaves have a cost and a least size',
  { tags: 'long' },
  (depth, tables) => {
    let closedRows = 0;
    for (const seed of range(tables)) {
      const random = randomSource(seed);
      const features = randomFeatures(random, ROWS, 2, depth === 1 ? 12 : 5);
      const values = features.map((f) => f.values);
      const treeClass = { depth, distinctFeatures: random.chance(0.3), leavesMatter: true };
      const least = random.pick([0, 3, 6]);
      const minLeaf = least
        ? MinLeaf.of(
            values,
            features.map((f) => f.ordered),
            ROWS,
            least,
          )
        : undefined;
      const rows = new LabelledRows(features.length, applyRule);
      const set =
        depth < 3 ? new ShallowSet(features, allBlocks(features, treeClass)) : DeepSet.whole(features, treeClass);
      const space = new Survivors(rows, features, set, { minLeaf });
      const isInClass = (tree) => Math.min(...leafSizes(tree, features)) >= least;
      const trees = [0, 1, ...everyTree(features, Math.min(2, depth), treeClass.distinctFeatures)];
      const truth = random.pick(trees);
      let held = trees.filter((tree) => space.contains(tree));
      expect(held.every(isInClass)).toBe(true);

      for (const round of range(3)) {
        for (const id of range(9).map((i) => rows.count + i)) {
          const label = evaluate(truth, features, id) ^ Number(random.chance(0.1));
          rows.add({ id, weight: 1, values: values.map((xs) => xs[id]) }, label);
        }
        const perLeaf = random.pick([0, 0.4, 1.1]);
        const costs = withLeafCost(
          rows.costs(() => 0.2 + random.uniform()),
          perLeaf,
        );
        const priceOf = (tree, each = perLeaf) =>
          costOf(tree, features, costs) + each * leafSizes(tree, features).length;
        const leastHeld = (each) => held.reduce((low, tree) => Math.min(low, priceOf(tree, each)), Infinity);
        const found = runNow(space.minimise(costs, { effort: new Effort() }));
        if (round === 0)
          expect(found.lower).toBeCloseTo(leastObjective(features, costs, { ...treeClass, perLeaf, least }), 9);
        expect(found.lower, `seed ${seed}`).toBeLessThanOrEqual(leastHeld(perLeaf) + 1e-9);
        expect(priceOf(found.rule), `seed ${seed}`).toBeCloseTo(found.lower, 9);
        // An upper bound on the best tree's loss makes leaves earn.
        const hurried = runNow(
          space.minimise(withLeafCost(costs, -0.5), { effort: new Effort(random.pick([0, Infinity])) }),
        );
        expect(hurried.lower).toBeLessThanOrEqual(leastHeld(-0.5) + 1e-9);
        for (const { rule } of [found, hurried])
          expect(space.contains(rule) && isInClass(rule), `seed ${seed}`).toBe(true);

        const ceiling = found.lower + 1e-9 + 1.5 * random.uniform();
        runNow(space.eliminate(costs, ceiling, new Effort(random.pick([0, Infinity]))));
        expect(held.filter((tree) => priceOf(tree) <= ceiling && !space.contains(tree))).toEqual([]);
        held = held.filter((tree) => space.contains(tree));
        expect(trees.filter((tree) => space.contains(tree)).length).toBe(held.length);

        const open = rowsInRegion(space.region, values, allRows(ROWS));
        for (const row of range(ROWS).filter((row) => !open.includes(row))) {
          expect(new Set([found.rule, ...held].map((tree) => evaluate(tree, features, row))).size).toBe(1);
          closedRows++;
        }
      }
    }
    expect(closedRows).toBeGreaterThan((tables * ROWS) / 2);
  },
);
