import { describe, expect, it } from 'vitest';
import { Effort, run } from '../../src/base/task.js';
import { allBlocks } from '../../src/engine/elimination/survivors/block.js';
import { DeepSet } from '../../src/engine/elimination/survivors/deep-set.js';
import { ShallowSet } from '../../src/engine/elimination/survivors/shallow-set.js';
import { Survivors } from '../../src/engine/elimination/survivors/survivors.js';
import { LabelledRows } from '../../src/engine/labelled-rows.js';
import { allRows, rowsInRegion } from '../../src/pool/match.js';
import { applyRule } from '../../src/tree/rule.js';
import { costOf, evaluate, everySplit, everyTree, leastCost } from '../support/brute-force.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

const ROWS = 36;

describe.each([
  [1, 150],
  [2, 60],
])('survivors of depth %i, against a list of all trees', (depth, tables) => {
  it('keep every cheap tree, never regain one, and agree outside their region', { tags: 'long' }, async () => {
    let closedRows = 0;
    for (const seed of range(tables)) {
      const random = randomSource(seed);
      const features = randomFeatures(random, ROWS, 2, depth === 1 ? 12 : 5);
      const distinctFeatures = random.chance(0.3);
      const rows = new LabelledRows(features.length, applyRule);
      const space = new Survivors(
        rows,
        features,
        new ShallowSet(features, allBlocks(features, { depth, distinctFeatures })),
      );
      const trees = everyTree(features, depth, distinctFeatures);
      const truth = random.pick(trees);
      // The blocks need only one of the trees that behave alike.
      let held = trees.filter((tree) => space.contains(tree));
      const behaviour = (tree) =>
        range(ROWS)
          .map((row) => evaluate(tree, features, row))
          .join('');
      expect(new Set(held.map(behaviour)).size).toBe(new Set(trees.map(behaviour)).size);

      for (const _ of range(3)) {
        for (const id of range(9).map((i) => rows.count + i)) {
          const label = evaluate(truth, features, id) ^ Number(random.chance(0.1));
          rows.add({ id, weight: 1, values: features.map((f) => f.values[id]) }, label);
        }
        const costs = rows.costs(() => 0.2 + random.uniform());
        const prices = held.map((tree) => costOf(tree, features, costs));
        const least = prices.reduce((a, b) => Math.min(a, b));
        const found = await run(space.minimise(costs, { effort: new Effort() }));
        expect(found.lower, `seed ${seed}`).toBeCloseTo(least, 9);
        expect(costOf(found.rule, features, costs)).toBeCloseTo(least, 9);
        expect(space.contains(found.rule)).toBe(true);
        const hurried = await run(space.minimise(costs, { effort: new Effort(0) }));
        expect(hurried.lower).toBeLessThanOrEqual(least + 1e-9);
        expect(space.contains(hurried.rule)).toBe(true);

        const ceiling = least + 1e-9 + 1.5 * random.uniform();
        await run(space.eliminate(costs, ceiling, new Effort(random.pick([0, Infinity]))));
        expect(held.filter((tree, i) => prices[i] <= ceiling && !space.contains(tree))).toEqual([]);
        held = held.filter((tree) => space.contains(tree));
        expect(trees.filter((tree) => space.contains(tree)).length).toBe(held.length);

        const open = rowsInRegion(
          space.region,
          features.map((f) => f.values),
          allRows(ROWS),
        );
        for (const row of range(ROWS).filter((row) => !open.includes(row))) {
          expect(new Set(held.map((tree) => evaluate(tree, features, row))).size).toBe(1);
          closedRows++;
        }
      }
    }
    expect(closedRows).toBeGreaterThan(tables * ROWS);
  });
});

it('survivors of depth 3 do the same, against brute force and trees near the truth', { tags: 'long' }, async () => {
  const seen = { kept: 0, closedRows: 0 };
  for (const seed of range(40)) {
    const random = randomSource(seed);
    const features = randomFeatures(random, 60, 3, 4);
    const distinctFeatures = random.chance(0.3);
    // A part of `like`, with random subtrees in place of the rest.
    const treeLike = (like, depth = 3, used = []) => {
      const splits = everySplit(features, distinctFeatures ? used : []);
      if (depth === 0 || splits.length === 0)
        return typeof like === 'number' && random.chance(0.95) ? like : random.below(2);
      const isKept = like?.split && random.chance(0.9) && !(distinctFeatures && used.includes(like.split.feature));
      const split = isKept ? like.split : random.pick(splits);
      const [left, right] = [like?.left, like?.right].map((child) =>
        treeLike(child, depth - 1, [...used, split.feature]),
      );
      return { split, left, right: depth === 1 ? 1 - left : right };
    };
    const truth = treeLike();
    const rows = new LabelledRows(features.length, applyRule);
    const space = new Survivors(rows, features, DeepSet.whole(features, { depth: 3, distinctFeatures }));
    const trees = range(300).map(() => treeLike(truth));
    let held = trees.filter((tree) => space.contains(tree));

    for (const round of range(3)) {
      for (const id of range(15).map((i) => rows.count + i)) {
        rows.add(
          { id, weight: 1, values: features.map((f) => f.values[id]) },
          evaluate(truth, features, id) ^ Number(random.chance(0.05)),
        );
      }
      const costs = rows.costs(() => 0.2 + random.uniform());
      const found = await run(space.minimise(costs, { effort: new Effort() }));
      expect(space.contains(found.rule), `seed ${seed}`).toBe(true);
      expect(costOf(found.rule, features, costs)).toBeCloseTo(found.lower, 9);
      if (round === 0) expect(found.lower).toBeCloseTo(leastCost(features, costs, 3, distinctFeatures), 9);
      const hurried = await run(
        space.minimise(costs, { effort: new Effort(0), cutoff: found.lower + random.uniform() - 0.5 }),
      );
      expect(hurried.lower).toBeLessThanOrEqual(found.lower + 1e-9);

      const ceiling = found.lower + 1e-9 + 1.5 * random.uniform();
      expect(held.filter((tree) => costOf(tree, features, costs) < found.lower - 1e-9)).toEqual([]);
      const cheap = held.filter((tree) => costOf(tree, features, costs) <= ceiling);
      await run(space.eliminate(costs, ceiling, new Effort(random.pick([0, Infinity]))));
      expect(cheap.filter((tree) => !space.contains(tree))).toEqual([]);
      held = held.filter((tree) => space.contains(tree));
      expect(trees.filter((tree) => space.contains(tree)).length).toBe(held.length);
      seen.kept += cheap.length;

      const open = rowsInRegion(
        space.region,
        features.map((f) => f.values),
        allRows(60),
      );
      for (const row of range(60).filter((row) => !open.includes(row))) {
        expect(new Set([found.rule, ...held].map((tree) => evaluate(tree, features, row))).size).toBe(1);
        seen.closedRows++;
      }
    }
  }
  expect(Math.min(seen.kept, seen.closedRows)).toBeGreaterThan(1000);
});
