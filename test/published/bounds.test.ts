import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import * as bounds from '../../src/published/bounds/index.js';
import { algorithm1Sizes, algorithm2Sizes } from '../../src/published/bounds/sample-sizes.js';
import { range } from '../support/random.js';

const goal = { epsilon: 0.1, delta: 0.1 };
const threes = { c1: 3, b1: 3, c2: 3, b2: 3 };
const twoDigits = (x) => Number(x.toPrecision(2));

const gridPoints = (width, features) =>
  range(width ** features).map((i) => range(features).map((a) => Math.floor(i / width ** a) % width));

/** Every labeling of at most 31 points by a tree, as bit masks. */
function labelings(points, depth, distinct, inside = range(points.length), used = []) {
  const found = new Set([0, inside.reduce((mask, i) => mask | (1 << i), 0)]);
  for (const a of depth > 0 ? range(points[0].length).filter((a) => !used.includes(a)) : []) {
    for (const cut of new Set(inside.map((i) => points[i][a]))) {
      const sides = [true, false].map((left) => inside.filter((i) => points[i][a] <= cut === left));
      const [lefts, rights] = sides.map((side) =>
        labelings(points, depth - 1, distinct, side, distinct ? [...used, a] : used),
      );
      for (const left of lefts) for (const right of rights) found.add(left | right);
    }
  }
  return [...found];
}

/** θ from its definition. */
function thetaOf(masks, weights) {
  const weigh = (mask) => weights.reduce((total, weight, i) => total + ((mask >> i) & 1) * weight, 0);
  let theta = 0;
  for (const centre of masks) {
    const differences = masks.map((other) => [weigh(other ^ centre), other ^ centre]).sort(([a], [b]) => a - b);
    let region = 0;
    for (const [distance, mask] of differences.slice(1)) {
      region |= mask;
      theta = Math.max(theta, weigh(region) / distance);
    }
  }
  return theta;
}

describe('sample sizes', () => {
  it.each([
    ['proof', 1_276_109, 136_894_756],
    ['hoeffding', 11_774, 1_014_118],
    [threes, 22, 2282],
  ])('of Algorithm 1 with constants %j', (constants, round, final) => {
    expect(bounds.algorithm1LabelBound({ rows: 1e7, ...goal, constants })).toMatchObject({ round, final, rounds: 24 });
  });

  it('keep b2 outside the product in Algorithm 2', () => {
    const sizes = algorithm2Sizes({ rows: 1e7, theta: 1, classSize: 2, vcDimension: 1, ...goal, constants: threes });
    expect(sizes.final).toBe(1385);
  });

  it.each([
    [32, 2, 2, 12.5, [4.8e9, 6.2e11, 4.0e5, 3.5e7], 1.4e5],
    [32, 2, 3, 12.5, [4.8e9, 6.2e11, 4.0e5, 3.5e7], 1.4e5],
    [100, 3, 2, 34.28, [4.9e10, 6.1e12, 3.9e6, 3.4e8], 1.8e6],
    [100, 3, 3, 117.8, [1.7e12, 2.1e14, 8.3e7, 7.8e9], 7.3e7],
  ])('for trees on %i^%i at depth %i exceed the grid', (width, features, depth, theta, proven, withThrees) => {
    const [proof, hoeffding, small] = ['proof', 'hoeffding', threes].map((constants) =>
      bounds.treeLabelBound({ width, features, depth, theta, ...goal, constants }),
    );
    expect([proof.round, proof.final, hoeffding.round, hoeffding.final].map(twoDigits)).toEqual(proven);
    expect(twoDigits(small.round)).toBe(withThrees);
    expect(hoeffding.labels).toBe(width ** features);
  });

  it("follow from Theorem A.1, with ln 384 for Lemma B.6's ln 24", () => {
    const delta = 0.1 / (2 * Math.log2(2e7));
    expect(bounds.vcSampleSize({ vcDimension: 1, accuracy: 1 / 32, delta })).toBe(1_276_109);
  });
});

describe('label counts', () => {
  it("Algorithm 1's is the costliest of all paths through its intervals", () => {
    for (const constants of [threes, { c1: 1, b1: 0, c2: 0, b2: 0 }, 'hoeffding']) {
      const settings = { rows: constants === 'hoeffding' ? 20_000 : 1000, epsilon: 1, delta: 0.5, constants };
      const costliestUpTo = [0];
      let cost = 0;
      for (let interval = 1; interval <= settings.rows; interval++) {
        const { round, final } = algorithm1Sizes({ ...settings, interval });
        cost = Math.min(interval, round + Math.max(final, costliestUpTo[interval >> 1]));
        costliestUpTo.push(Math.max(cost, costliestUpTo[interval - 1]));
      }
      const { labels, draws } = bounds.algorithm1LabelBound(settings);
      expect(labels).toBe(cost);
      expect(labels).toBeLessThanOrEqual(draws);
    }
  });

  it("Algorithm 2's adds up its rounds, and never exceeds the rows", () => {
    const thresholds = (rows) =>
      bounds.algorithm2LabelBound({ rows, theta: 2, classSize: rows + 1, ...goal, constants: 'hoeffding' });
    expect(thresholds(1e7).labels).toBe(24 * 11_774 + 1_014_118);
    expect(thresholds(1000).labels).toBe(1000);
  });

  it('for trees grows far more slowly than the grid', () => {
    const [small, large] = [1e5, 1e7].map(
      (width) => bounds.treeLabelBound({ width, features: 3, depth: 2, ...goal, constants: 'hoeffding' }).labels,
    );
    expect(small).toBeLessThan(1e15);
    expect(large / small).toBeLessThan(3);
  });
});

describe('the VC bound for trees', () => {
  it('is 120 by Lemma A.3, and 28 by its starting inequality', () => {
    expect(bounds.treeVcBound({ depth: 2, features: 2 })).toEqual({ published: 120, solved: 28 });
  });

  it('is never below the solved one, nor that below the number of leaves', () => {
    for (const depth of [1, 2, 3, 8, 30]) {
      for (const features of [1, 2, 10, 1e9]) {
        const { published, solved } = bounds.treeVcBound({ depth, features });
        expect(published).toBeGreaterThanOrEqual(solved);
        expect(solved).toBeGreaterThanOrEqual(2 ** depth);
      }
    }
  });
});

describe('bounds on θ', () => {
  it.each([
    [2, 1, 1],
    [9, 1, 2],
    [2, 3, 3],
    [3, 2, 2],
    [4, 2, 1],
    [4, 2, 3],
    [5, 2, 2],
    [3, 3, 2],
  ])('enclose the enumerated value on %i^%i at depth %i', (width, features, depth) => {
    const points = gridPoints(width, features);
    const masks = labelings(points, depth, true);
    for (const weightRatio of [1, 3]) {
      const weights = points.map((_, i) => 1 + ((i * 7) % weightRatio));
      const theta = thetaOf(masks, weights);
      const { lower, upper, publishedLower } = bounds.gridThetaBounds({ width, features, depth, weightRatio });
      expect(Math.max(lower, publishedLower ?? 0)).toBeLessThanOrEqual(theta);
      expect(upper).toBeGreaterThanOrEqual(theta);
    }
  });

  it.each([
    [32, 2, 2, 25 / 2, 0.26],
    [100, 3, 2, 857 / 25, 0.3],
    [100, 3, 3, 5302 / 45, 0.22],
  ])("enclose the all-zero rule's value on %i^%i at depth %i", (width, features, depth, theta, published) => {
    const { lower, upper, publishedLower } = bounds.gridThetaBounds({ width, features, depth });
    expect(lower).toBeLessThanOrEqual(theta);
    expect(lower).toBeGreaterThan(theta / 3);
    expect(upper).toBeGreaterThan(theta);
    expect(twoDigits(publishedLower)).toBe(published);
  });

  it("leave out Theorem 1.1's lower bound where it is false or undefined", () => {
    const onALine = bounds.gridThetaBounds({ width: 1e7, features: 1, depth: 2 });
    expect(onALine).toEqual({ lower: 2, upper: 4, publishedLower: null });
    expect(bounds.gridThetaBounds({ width: 4, features: 2, depth: 2 }).publishedLower).toBeNull();
  });

  it("are never weaker than Theorem 1.1's", () => {
    for (const width of [5, 7, 9, 100, 10_001]) {
      for (const features of range(12).map((i) => i + 1)) {
        for (const depth of range(features).map((i) => i + 1)) {
          const { lower, upper, publishedLower } = bounds.gridThetaBounds({ width, features, depth });
          expect(publishedLower <= lower && lower <= upper).toBe(true);
        }
      }
    }
  });

  it('count the 27 pairs with a product of at most 10, for which Lemma D.12 allows 24.03', () => {
    expect(bounds.gridThetaBounds({ width: 20, features: 2, depth: 2 }).lower).toBe((4 * 27) / 10);
  });

  it('hold for trees that repeat a feature', () => {
    const theta = thetaOf(labelings(gridPoints(4, 2), 2, false), Array(16).fill(1));
    expect(theta).toBe(8);
    expect(bounds.freeTreeThetaLowerBound({ rows: 16, features: 2 })).toBe(1.5);
  });
});

describe('the coin', () => {
  const coin = { epsilon: 0.05, delta: 0.05 };

  it('is revealed by every threshold within 1 + ε of the best', () => {
    const instances = range(200).map((seed) => bounds.coinInstance({ ...coin, seed }));
    const misleading = instances.filter(({ table, majority }) => {
      const mistakes = [table.filter(({ label }) => label === 0).length];
      for (const { label } of table) mistakes.push(mistakes.at(-1) + (label ? 1 : -1));
      const limit = (1 + coin.epsilon) * Math.min(...mistakes);
      return mistakes.some((m, t) => m <= limit && Number(t < table.length / 2) !== majority);
    });
    expect(misleading.length).toBeLessThanOrEqual(200 * coin.delta);
    expect(new Set(instances.map(({ majority }) => majority)).size).toBe(2);
    const agree = instances.flatMap(({ table, majority }) => table.map(({ label }) => label === majority));
    expect(agree.filter(Boolean).length / agree.length).toBeCloseTo(0.65, 2);
    expect(bounds.coinInstance({ ...coin, seed: 0 })).toEqual(instances[0]);
  });

  it('forces as many tosses as the best sequential test takes', () => {
    // Tossing until one side leads by `lead` errs with chance 1/(1 + odds^lead); its length is the gambler's ruin.
    for (const lead of [2, 5, 12]) {
      const error = 1 / (1 + (0.65 / 0.35) ** lead);
      const { labels } = bounds.coinLowerBound({ epsilon: 0.05, delta: error / 2 });
      expect(labels).toBeCloseTo((lead * (1 - 2 * error)) / 0.3, 9);
    }
  });

  it('forces labels in proportion to 1/ε², on a table with more rows than that', () => {
    const [coarse, fine] = [0.01, 0.001].map((epsilon) => bounds.coinLowerBound({ epsilon, delta: 0.05 }));
    expect(fine.labels / coarse.labels).toBeCloseTo(100, 0);
    expect(fine.leastRows).toBeGreaterThan(fine.labels);
  });
});

it.each([
  [bounds.treeVcBound, { depth: 0, features: 2 }, 'depth must be a whole number from 1 to 30, got 0'],
  [bounds.vcSampleSize, { vcDimension: 1, accuracy: 0, delta: 0.1 }, 'accuracy must be a number above 0'],
  [bounds.gridThetaBounds, { width: 10, features: 400, depth: 2 }, 'at most 1e300 rows'],
  [bounds.algorithm1LabelBound, { rows: 9, ...goal, constants: 3 }, 'constants must be "proof", "hoeffding" or'],
  [bounds.algorithm1LabelBound, { rows: 9, ...goal, constants: { c1: 3 } }, 'constants'],
  [bounds.algorithm2LabelBound, { rows: 9, theta: 2, ...goal, constants: 'hoeffding' }, 'need classSize'],
  [bounds.algorithm2LabelBound, { rows: 9, theta: 2, ...goal, constants: 'proof' }, 'need vcDimension'],
  [bounds.coinLowerBound, { epsilon: 0.2, delta: 0.1 }, 'below 1/6'],
  [bounds.coinInstance, { ...goal, seed: 1, rows: 10 }, 'rows, got 10'],
  [bounds.coinInstance, { epsilon: 1e-4, delta: 0.1, seed: 1 }, 'too many to build'],
])('refuses bad input: %#', (bound, options, message) => {
  expect(() => bound(options)).toThrow(InputError);
  expect(() => bound(options)).toThrow(message);
});
