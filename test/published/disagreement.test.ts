import { describe, expect, it } from 'vitest';
import { fit, predict } from '../../src/index.js';
import { builtInClass, listClass } from '../../src/published/classes/index.js';
import {
  ballAround,
  disagreementCoefficient,
  disagreementRegion,
  distanceBetween,
  enclosingRadius,
  treeCoefficients,
} from '../../src/published/disagreement/index.js';
import { toObjects } from '../support/brute-force.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

const labelingsOf = (cls) => range(cls.size).map((m) => range(cls.table.rowCount).map((id) => cls.label(m, id)));
const grid = (side, dims) =>
  range(side ** dims).map((i) =>
    Object.fromEntries(range(dims).map((a) => [`x${a}`, 1 + (Math.floor(i / side ** a) % side)])),
  );
const randomWeights = (random, size) => {
  const draw = random.pick([() => 1, () => random.below(4), () => 0.1 + random.uniform()]);
  return range(size).map((id) => (id === 0 ? 1 : draw()));
};

// Definitions 3.1 to 3.3, read literally.
const weigh = (weights, test) => weights.reduce((total, weight, id) => total + (test(id) ? weight : 0), 0);
const apart = (g, h, weights) => weigh(weights, (id) => g[id] !== h[id]);
const isDisputed = (members, id) => members.some((g) => g[id] !== members[0][id]);
function thetaOf(h, members, weights) {
  const ratios = [...new Set(members.map((g) => apart(g, h, weights)))].filter(Boolean).map((radius) => {
    const ball = members.filter((g) => apart(g, h, weights) <= radius);
    return weigh(weights, (id) => isDisputed(ball, id)) / radius;
  });
  return Math.max(0, ...ratios);
}

describe('the tools for a listed class', () => {
  it('follow the definitions on random classes', () => {
    const random = randomSource(2);
    for (let trial = 0; trial < 60; trial++) {
      // Many members on few rows are found by look-up; the others by comparing pairs.
      const size = random.pick([3, 6, 7, 40, 70]);
      const density = random.pick([0.1, 0.5]);
      const rules = range(1 + random.below(size < 8 ? 120 : 25)).map(() =>
        range(size).map(() => random.chance(density)),
      );
      const cls = listClass(grid(size, 1), rules, (rule, _, id) => rule[id]);
      const weights = randomWeights(random, size);
      const total = weigh(weights, () => true);
      const all = labelingsOf(cls);
      const [member, other] = [random.below(cls.size), random.below(cls.size)];

      const distance = distanceBetween(cls, member, other, { weights });
      expect(distance).toBe(apart(all[member], all[other], weights) / total);
      const ball = ballAround(cls, member, distance, { weights });
      expect(ball).toEqual(range(cls.size).filter((m) => apart(all[member], all[m], weights) / total <= distance));
      const inBall = ball.map((m) => all[m]);
      expect(disagreementRegion(cls, ball)).toEqual(range(size).filter((id) => isDisputed(inBall, id)));
      const radius = Math.min(...inBall.map((g) => Math.max(...inBall.map((h) => apart(g, h, weights)))));
      expect(enclosingRadius(cls, ball, { weights })).toBe(radius / total);
      const thetas = all.map((h) => thetaOf(h, all, weights));
      expect(disagreementCoefficient(cls, { weights, member })).toBeCloseTo(thetas[member], 9);
      expect(disagreementCoefficient(cls, { weights })).toBeCloseTo(Math.max(...thetas), 9);
    }
  });

  it('give 2 for thresholds and n for intervals', async () => {
    expect(disagreementCoefficient(await builtInClass(grid(40, 1), 'thresholds'))).toBe(2);
    expect(disagreementCoefficient(await builtInClass(grid(40, 1), 'intervals'))).toBe(40);
  });

  it('read weights from a column', async () => {
    expect(distanceBetween(await builtInClass(grid(4, 1), 'thresholds'), 2, 4, { weights: 'x0' })).toBe(0.7);
  });

  it('refuse bad input', async () => {
    const pending = builtInClass(grid(3, 1), 'thresholds');
    const cls = await pending;
    expect(() => distanceBetween(pending, 0, 1)).toThrow('awaiting builtInClass');
    expect(() => distanceBetween(cls, 0, 4)).toThrow('from 0 to 3, got 4');
    expect(() => ballAround(cls, 0, 2)).toThrow('radius must be a share');
    expect(() => disagreementRegion(cls, 1)).toThrow('members must be a list');
    expect(() => enclosingRadius(cls, [0], { weights: [1, 2] })).toThrow('each of 3 rows, got 2');
    expect(() => enclosingRadius(cls, [0], { weights: [1, -2, 1] })).toThrow('weights.1 must be');
    expect(() => enclosingRadius(cls, [0], { weights: [0, 0, 0] })).toThrow('Every weight is 0');
    expect(() => disagreementCoefficient(cls, { effort: 1e-12 })).toThrow('too large to analyse: 4 members on 3 rows');
  });
});

describe('the dynamic programme', () => {
  it('equals enumeration on random tables, for any tree', { tags: 'long' }, async () => {
    const random = randomSource(3);
    for (let trial = 0; trial < 250; trial++) {
      const depth = random.pick([1, 2, 2, 3, 3, 4]);
      const size = 1 + random.below([0, 40, 20, 11, 8][depth]);
      const weights = randomWeights(random, size);
      const features = randomFeatures(random, size, depth < 4 ? 3 : 2, depth < 3 ? 6 : 3);
      const rows = toObjects(features, (id) => ({ weight: weights[id], label: random.below(2) }));
      const options = { depth, distinctFeatures: random.chance(0.5), features: features.map(({ name }) => name) };
      // A model of another class may be no member, and then counts as one more.
      const { model } = await fit(rows, { ...options, labelColumn: 'label', depth: random.pick([depth, depth, 3]) });
      const trees = labelingsOf(await builtInClass(rows, 'trees', options));
      const h = [...predict(model, rows)];
      const list = (members) => listClass(rows, members, (rule, _, id) => rule[id]);

      const found = await treeCoefficients(rows, { ...options, weightColumn: 'weight', model });
      expect(found.labelings).toBe(trees.length);
      expect(found.thetaZero).toBeCloseTo(disagreementCoefficient(list(trees), { weights, member: 0 }), 9);
      expect(found.thetaModel).toBeCloseTo(disagreementCoefficient(list([h, ...trees]), { weights, member: 0 }), 9);
      expect(found.modelInClass).toBe(trees.some((g) => apart(g, h, weights) === 0));
      if (trees.length < 500) expect(found.theta).toBeCloseTo(disagreementCoefficient(list(trees), { weights }), 9);
    }
  });

  it.each([
    [4, 2, { depth: 2, distinctFeatures: true }, 248, 6, 6],
    [4, 2, { depth: 3 }, 17_076, 12, 16],
    [6, 2, { depth: 2 }, 1952, 20 / 3, 10],
    [3, 3, { depth: 2 }, 524, 20 / 3, 8],
    [12, 2, { distinctFeatures: true }, expect.any(Number), 28 / 3, 28 / 3],
    [10, 3, { depth: 3, distinctFeatures: true }, null, 94 / 3, null],
  ])(
    'finds the known values on a grid of side %i in %i dimensions, %o',
    async (side, dims, options, labelings, thetaZero, theta) => {
      expect(await treeCoefficients(grid(side, dims), options)).toEqual({
        labelings,
        thetaZero,
        theta,
        rows: side ** dims,
      });
    },
  );

  it('gives θ = n on a diagonal, from depth 2 (Theorem 3.7)', async () => {
    const rows = range(300).map((i) => ({ x: i, y: i }));
    expect(await treeCoefficients(rows, { distinctFeatures: true })).toMatchObject({ thetaZero: 300, theta: 300 });
    expect(await treeCoefficients(rows, { distinctFeatures: true, depth: 1 })).toMatchObject({ theta: 2 });
  });

  it('grows by at most a factor λ with weights from 1 to λ (Theorem D.14)', async () => {
    const random = randomSource(4);
    for (const lambda of [1.5, 2, 5]) {
      const rows = grid(5, 2).map((row) => ({ ...row, weight: random.pick([1, lambda]) }));
      const plain = await treeCoefficients(rows, { distinctFeatures: true, ignore: ['weight'] });
      const weighted = await treeCoefficients(rows, { distinctFeatures: true, weightColumn: 'weight' });
      expect(weighted.theta).toBeLessThanOrEqual(lambda * plain.theta);
    }
  });

  it('refuses weights whose sums would lose the lightest', async () => {
    const rows = [1, 1e-20].map((weight, x) => ({ x, weight }));
    await expect(treeCoefficients(rows, { weightColumn: 'weight' })).rejects.toThrow('but one is 1e-20 of 1');
  });
});
