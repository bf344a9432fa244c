import { describe, expect, it } from 'vitest';
import { createLearner, fit, InputError, learn, predict, tableFromRows } from '../../src/index.js';
import { leastCost, toObjects, walk } from '../support/brute-force.js';
import { gridRows, randomFeatures, randomSource, range } from '../support/random.js';

const hidden = { labelColumn: 'label' };
const mistakesOf = (tree, rows) => rows.filter((row) => walk(tree, row) !== row.label).length;
const noisyGrid = gridRows(24, 0.1);
const grid = tableFromRows(noisyGrid);

it('makes true statements throughout, whatever the table and options', { tags: 'long' }, async () => {
  const [runs, delta] = [150, 0.2];
  let falseRuns = 0;
  let savings = 0;
  for (const seed of range(runs)) {
    const random = randomSource(seed);
    const features = randomFeatures(random, 900, 3, 7);
    const noise = random.pick([0, 0.05, 0.3]);
    const rows = toObjects(features, (row) => ({
      label: random.chance(0.03)
        ? null
        : Number(features[0].values[row] > 1 !== features.at(-1).values[row] > 3) ^ Number(random.chance(noise)),
      w: seed % 3 ? 1 : random.pick([0, 0.5, 1.3, 9]),
    }));
    const options = {
      depth: 1 + (seed % 2),
      distinctFeatures: random.chance(0.3),
      falseNegativeCost: random.pick([1, 1, 2.5]),
    };
    const costs = [
      rows.map(({ label, w }) => (label === 1 ? w * options.falseNegativeCost : 0)),
      rows.map(({ label, w }) => (label === 0 ? w : 0)),
    ];
    const best = leastCost(features, costs, options.depth, options.distinctFeatures);
    const weight = rows.reduce((total, { w }) => total + w, 0);
    const isTrue = ({ tree, certificate: { factor, excessRate, errorRate, costRate = errorRate } }) => {
      const losses = rows.map((row, id) => costs[walk(tree, row)][id]);
      const loss = losses.reduce((a, b) => a + b);
      const wrong = rows.reduce((total, { w }, id) => total + (losses[id] > 0 ? w : 0), 0);
      const isWithin = (x, [low, high]) => x >= low - 1e-12 && x <= high + 1e-12;
      const isNearBest = loss - best <= excessRate * weight + 1e-9 && (factor === null || loss <= factor * best + 1e-9);
      return isNearBest && isWithin(loss / weight, costRate) && isWithin(wrong / weight, errorRate);
    };
    const known = rows
      .map(({ label }, id) => ({ id, label }))
      .filter(({ id, label }) => seed % 5 === 0 && label === 1 && id < 100);
    const budget = random.pick([undefined, undefined, 120]);
    const names = features.map(({ name }) => name);
    const learner = await createLearner(rows, {
      ...options,
      features: names,
      weightColumn: 'w',
      epsilon: 0.3,
      delta,
      seed,
      known,
      budget,
    });
    let isAllTrue = true;
    while (!learner.status().done) {
      await learner.tell((await learner.ask(100)).map(({ id, row }) => ({ id, label: row.label })));
      isAllTrue &&= isTrue(learner.status());
    }
    const result = await learner.finish();
    if (!budget) expect(result.stopped, `seed ${seed}`).toBe('certified');
    falseRuns += Number(!isAllTrue || !isTrue(result));
    savings += Number(!budget && result.labels < 450);
  }
  // The error's interval is nearly exact, and has up to half of δ.
  expect(falseRuns / runs).toBeLessThanOrEqual(delta / 2);
  expect(savings).toBeGreaterThan(runs / 4);
});

describe('a run', () => {
  /** Several tests look at this one run. */
  const looks = [];
  let usual = null;
  const usualRun = () => (usual ??= learn(grid, hidden, { seed: 1, onProgress: (status) => looks.push(status) }));

  it('closes most rows at depth 2, and certifies from a small part of the table', { tags: 'long' }, async () => {
    const result = await usualRun();
    expect(result.stopped).toBe('certified');
    expect(result.labels).toBeLessThan(2000);
    expect(result.openRows).toBeLessThan(noisyGrid.length / 2);
    expect(result.certificate.factor).toBeLessThanOrEqual(1.1);
    expect(mistakesOf(result.tree, noisyGrid)).toBeLessThanOrEqual(1.1 * (await fit(grid, hidden)).mistakes);
  });

  it('finds a noiseless threshold among distinct values exactly', async () => {
    const rows = range(100_000).map((i) => ({ x: i / 7, label: Number(i > 31_415) }));
    const result = await learn(rows, hidden, { depth: 1, seed: 1 });
    expect(result).toMatchObject({ stopped: 'certified', openRows: 0, certificate: { factor: 1, excessRate: 0 } });
    expect(result.labels).toBeLessThan(1000);
    expect(mistakesOf(result.tree, rows)).toBe(0);
  });

  it('certifies at depth 3', { tags: 'long' }, async () => {
    const result = await learn(grid, hidden, { depth: 3, epsilon: 0.3, seed: 1 });
    expect(result.stopped).toBe('certified');
    expect(result.labels).toBeLessThan(noisyGrid.length / 3);
    expect(mistakesOf(result.tree, noisyGrid)).toBeLessThanOrEqual(
      1.3 * (await fit(grid, { ...hidden, depth: 3 })).mistakes,
    );
  });

  it('compares with the binned class when given bins', async () => {
    const rows = range(5000).map((x) => ({ x, label: Number(x >= 1500) }));
    const result = await learn(rows, hidden, { depth: 1, bins: 4, seed: 1 });
    expect(result).toMatchObject({ stopped: 'certified', tree: { value: 1249 } });
  });

  it('forecasts the labels that it goes on to need', { tags: 'long' }, async () => {
    const { labels, forecast } = await usualRun();
    const made = looks.filter((look) => look.forecast);
    const held = made.filter(
      (look) => look.forecast[0] <= labels - look.labels && labels - look.labels <= look.forecast[1],
    );
    expect([forecast, looks[50].forecast]).toEqual([undefined, undefined]);
    expect(held.length).toBeGreaterThan(made.length / 2);
  });

  it('stops sooner with a tolerance', { tags: 'long' }, async () => {
    const labels = { strict: 0, lenient: 0 };
    for (const seed of [1, 2, 3]) {
      const lenient = await learn(grid, hidden, { seed, tolerance: 0.1 });
      expect(lenient.stopped).toBe('certified');
      expect(lenient.certificate.excessRate).toBeLessThanOrEqual(0.1);
      labels.lenient += lenient.labels;
      labels.strict += (await (seed === 1 ? usualRun() : learn(grid, hidden, { seed }))).labels;
    }
    expect(labels.lenient).toBeLessThan(labels.strict / 2);
  });

  it.each([
    ['one row', [{ x: 1, label: 1 }]],
    ['one class', range(300).map((x) => ({ x, label: 0 }))],
    ['only constant columns', range(300).map((i) => ({ x: 1, label: Number(i % 3 === 0) }))],
    ['duplicate rows that disagree', range(300).map((i) => ({ x: i % 2, label: Number(i % 5 > i % 2) }))],
    ['rows sorted by class', range(300).map((i) => ({ x: (i * 37) % 300, label: Number(i >= 150) }))],
  ])('certifies a table with %s', async (_, rows) => {
    expect((await learn(rows, hidden, { seed: 1 })).stopped).toBe('certified');
  });

  it('proves nothing of a table with only skips', async () => {
    const rows = range(50).map((x) => ({ x, label: null }));
    expect(await learn(rows, hidden, { seed: 1 })).toMatchObject({ stopped: 'failed', certificate: null });
  });

  it('certifies with weights that differ by a factor of 10⁶⁰', async () => {
    const rows = range(40).map((x) => ({ x, w: x < 2 ? 1e30 : 1e-30, label: Number(x % 7 > 3) }));
    expect((await learn(rows, hidden, { weightColumn: 'w', seed: 1 })).stopped).toBe('certified');
  });
});

describe('a small budget', () => {
  it('is spent near the boundary, and gives a near-best tree', { tags: 'long' }, async () => {
    const random = randomSource(1);
    const rows = range(20_000).map(() => {
      const [a, b, c] = range(3).map(random.uniform);
      return { a, b, c, label: Number(a + b > 1.5) };
    });
    const best = (await fit(rows, hidden)).mistakes;
    const { tree, answers, checks } = await learn(rows, hidden, { budget: 300, seed: 1 });
    const isNear = ({ a, b }) => Math.abs(a + b - 1.5) < 0.1;
    // The learner's own questions are three times as often there as random rows are, such as its checks.
    expect(answers.filter(({ id }) => isNear(rows[id])).length).toBeGreaterThan(
      ((3 * (300 - checks) + checks) * rows.filter(isNear).length) / rows.length,
    );
    const mistakes = [mistakesOf(tree, rows)];
    for (const seed of [2, 3]) mistakes.push(mistakesOf((await learn(rows, hidden, { budget: 300, seed })).tree, rows));
    expect(mistakes.sort((a, b) => a - b)[1]).toBeLessThan(1.2 * best);
  });

  it('finds a cut-off for rare positives, in the declared direction only', async () => {
    const rows = range(50_000).map((score) => ({ score, label: Number(score >= 49_960 || score < 100) }));
    const result = await learn(rows, hidden, { class: 'thresholds', budget: 450, seed: 1 });
    expect(result.tree).toMatchObject({ value: 49_959, no: { prediction: 1 } });
  });
});

describe('the same seed', () => {
  async function driveInBatches(batch, shuffle, options) {
    const learner = await createLearner(grid, { ignore: ['label'], seed: 7, ...options });
    let waiting = [];
    while (!learner.status().done) {
      waiting = shuffle([...waiting, ...(await learner.ask(batch))]);
      await learner.tell(
        waiting.splice(0, Math.ceil(waiting.length / 2)).map(({ id, row }) => ({ id, label: row.label })),
      );
    }
    return learner.finish();
  }

  it.each([{}, { budget: 205 }])(
    'gives the same run in any order and at any concurrency, with %o',
    { tags: 'long' },
    async (options) => {
      const random = randomSource(1);
      const inOrder = await driveInBatches(1, (questions) => questions, options);
      expect(await driveInBatches(50, (questions) => questions.reverse(), options)).toEqual(inOrder);
      expect(await driveInBatches(7, (questions) => questions.sort(() => random.uniform() - 0.5), options)).toEqual(
        inOrder,
      );
      const slow = (row) => new Promise((resolve) => setTimeout(resolve, random.below(3), row.label));
      expect(await learn(grid, slow, { ignore: ['label'], seed: 7, concurrency: 16, ...options })).toEqual(inOrder);
    },
  );

  const askedWith = async (options) =>
    (await learn(grid, hidden, { seed: 7, budget: 40, ...options })).answers.map(({ id }) => id);

  it('goes on with the same rows under a larger budget', { tags: 'long' }, async () => {
    expect((await askedWith({ budget: 900, earlierBudgets: [203] })).slice(0, 203)).toEqual(
      await askedWith({ budget: 203 }),
    );
  });

  it.each([{ seed: 8 }, { epsilon: 0.2 }, { depth: 1 }, { known: [{ id: 0, label: 0 }] }])(
    'draws afresh with %o',
    async (change) => {
      const before = await askedWith({});
      expect((await askedWith(change)).filter((id) => before.includes(id)).length).toBeLessThan(3);
    },
  );
});

describe('ask and tell', () => {
  it('never asks about a known row, and needs no question if all are known', async () => {
    const rows = noisyGrid.slice(0, 500);
    const known = rows.map(({ label }, id) => ({ id, label }));
    const some = await learn(rows, hidden, { known: known.slice(0, 400), seed: 1 });
    expect(some.answers.every(({ id }) => id >= 400)).toBe(true);
    expect(await learn(rows, hidden, { known })).toMatchObject({
      stopped: 'certified',
      labels: 0,
      certificate: { factor: 1 },
    });
  });

  it.each([0, 1, 17, 300])('keeps a budget of %i, and returns a true statement', async (budget) => {
    const result = await learn(grid, hidden, { budget, seed: 1 });
    expect(result).toMatchObject({ stopped: 'budget', labels: budget });
    expect(new Set(result.answers.map(({ id }) => id)).size).toBe(budget);
    expect(mistakesOf(result.tree, noisyGrid) / noisyGrid.length).toBeLessThanOrEqual(result.certificate.errorRate[1]);
  });

  it('refuses a batch with a bad answer as a whole, and keeps answers that came out of turn', async () => {
    const learner = await createLearner(grid, { ignore: ['label'], seed: 1 });
    const [, second, third] = (await learner.ask(3)).map(({ id }) => ({ id, label: 1 }));
    await expect(learner.tell([second, { ...third, label: 2 }])).rejects.toThrow(
      'answers.1.label must be 0, 1, false, true or null, got 2',
    );
    await expect(learner.tell([second, { id: 1e9, label: 1 }])).rejects.toThrow('was not asked about');
    expect(learner.status().labels).toBe(0);
    await learner.tell([third, third]);
    await expect(learner.tell([{ ...third, label: 0 }])).rejects.toThrow('has two answers');
    expect(await learner.finish()).toMatchObject({ stopped: 'interrupted', answers: [third] });
  });

  it.each([
    [{ epsilon: 0 }, 'epsilon must be a number above 0, got 0'],
    [{ delta: 1 }, 'delta must be a number above 0 and below 1, got 1'],
    [{ depth: 5 }, 'depth must be a whole number from 1 to 4, got 5'],
    [{ budget: '9' }, 'budget must be a whole number of at least 0, got "9"'],
    [{ maxDepth: 2 }, 'Unknown option "maxDepth"'],
    [{ features: ['z'] }, 'There is no column "z"'],
    [{ features: ['label'] }, '"label" is the label column'],
    [{ known: [{ id: 1e6, label: 1 }] }, 'A row id must be a whole number from 0 to 13823, got 1000000'],
  ])('refuses %o', async (options, message) => {
    const error = await learn(grid, hidden, options).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });
});

it('shows, while it runs, the very tree that its certificate is about', { tags: 'long' }, async () => {
  const rows = range(400).map((i) => ({
    day: i % 3 ? new Date(i - 200) : null,
    x: i % 5 || null,
    label: Number(i % 3 > 0),
  }));
  for (const seed of range(12)) {
    const learner = await createLearner(rows, { ignore: ['label'], bins: seed % 2 ? 8 : undefined, seed });
    const { model } = await learn(rows, hidden, { budget: 0 });
    const columns = [
      { name: 'day', kind: 'date' },
      { name: 'x', kind: 'number' },
    ];
    while (!learner.status().done) {
      await learner.tell((await learner.ask(8)).map(({ id, row }) => ({ id, label: row.label })));
      const { tree, certificate } = learner.status();
      const wrong = predict({ ...model, columns, tree }, rows).filter((label, id) => label !== rows[id].label);
      expect(wrong.length / rows.length).toBeLessThanOrEqual(certificate.excessRate);
    }
  }
});
