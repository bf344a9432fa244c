import { expect, it } from 'vitest';
import { learn } from '../../src/index.js';
import { walk } from '../support/brute-force.js';
import { randomSource, range } from '../support/random.js';

it('brackets precision and recall, with skips, weights and costs', async () => {
  const [runs, delta] = [100, 0.3];
  const widths = [];
  let falseRuns = 0;
  for (const seed of range(runs)) {
    const random = randomSource(seed);
    const [noise, skips, cut] = [
      [0, 0.03, 0.25],
      [0, 0.1],
      [20, 37],
    ].map(random.pick);
    const rows = range(1200).map(() => {
      const x = random.below(40);
      const label = random.chance(skips) ? null : Number(x > cut !== random.chance(noise));
      return { x, label, w: seed % 3 ? 1 : random.pick([0, 0.5, 4]) };
    });
    const costs = { falseNegativeCost: random.pick([1, 3]), weightColumn: 'w', budget: random.pick([60, 1200]) };
    const { tree, certificate, model } = await learn(
      rows,
      { labelColumn: 'label' },
      { depth: 1, delta, seed, ...costs },
    );
    const weigh = (call, label) =>
      rows.reduce((total, row) => total + (walk(tree, row) === call && row.label === label ? row.w : 0), 0);
    const [hits, alarms, misses] = [weigh(1, 1), weigh(1, 0), weigh(0, 1)];
    const holds = (interval, x) => Number.isNaN(x) || (interval[0] <= x && x <= interval[1]);
    const { precision, recall } = certificate;
    falseRuns += Number(!holds(precision, hits / (hits + alarms)) || !holds(recall, hits / (hits + misses)));
    widths.push(recall[1] - recall[0]);
    const inFirstLeaf = tree.yes ? rows.filter(({ x }) => x <= tree.value) : rows;
    expect(model.origin.leafRows[0]).toBe(inFirstLeaf.length);
  }
  expect(falseRuns).toBeLessThan((delta * runs) / 4);
  expect(widths.filter((width) => width < 0.3).length).toBeGreaterThan(runs / 10);
});
