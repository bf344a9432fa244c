import { expect, it } from 'vitest';
import { sum } from '../../src/base/doubles.js';
import { FAILED } from '../../src/base/label.js';
import { RuleTally } from '../../src/checks/rule-tally.js';
import { boxesOf } from '../../src/pool/region.js';
import { ratesOf, runOn } from '../support/promises.js';
import { randomSource, range } from '../support/random.js';

const rowsOf = (count, call, label, weight = 1) => range(count).map(() => ({ weight, values: [call], label }));
const mixed = (rows) =>
  rows
    .map((row, i) => [(i * 0.618) % 1, row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);

/** Of a rule that gives its classes these weights. */
function guessed(weights, { sample, exact = [], weightColumn }) {
  const ruleFrom = (call) =>
    call + 1 < weights.length
      ? { split: { feature: 0, ordered: true, at: call }, left: call, right: ruleFrom(call + 1) }
      : call;
  const rule = ruleFrom(0);
  const strata = weights.map((weight, call) => ({
    rows: weight,
    weight,
    calls: [call],
    region: { yes: boxesOf(rule, call), no: [[]] },
  }));
  const settings = { classCount: weights.length, falsePositiveCost: 1, falseNegativeCost: 1, weightColumn };
  const source = { size: { rows: sum(weights), weight: sum(weights) } };
  const tally = new RuleTally({ source, settings }, rule, {
    strata,
    emphasis: 'forAll',
    delta: 0,
    draws: sample.length,
    hasStages: false,
  });
  tally.count(exact);
  tally.takeInKeyOrder(sample);
  return tally.measured.estimate;
}
const clean = mixed([...rowsOf(39, 0, 0), ...rowsOf(9, 1, 1)]);

it('adds half a count to each side', () => {
  expect(guessed([8390, 2090], { sample: clean })).toEqual({
    errorRate: expect.closeTo(0.5 / 49, 2),
    precision: expect.closeTo(0.95, 1),
    recall: expect.closeTo(0.95, 1),
    evidence: { errorRate: { rows: 48, wrong: 0 }, precision: { rows: 9, wrong: 0 }, recall: { rows: 9, wrong: 0 } },
  });
});

it("takes neither the rule's word nor the learner's rows for a prediction that no check has", () => {
  const guess = guessed([900, 100], { sample: rowsOf(50, 0, 0), exact: rowsOf(40, 1, 1) });
  expect(guess).toMatchObject({ precision: null, recall: null });
  expect(guess.errorRate).toBeGreaterThan(0.02);
  expect(guess.evidence).toEqual({ errorRate: { rows: 50, wrong: 0 } });
});

it('gives no count for a recall if the draws lean to the rows called 1', () => {
  const { recall, evidence } = guessed([9900, 100], { sample: mixed([...rowsOf(50, 0, 0), ...rowsOf(13, 1, 1)]) });
  expect([evidence.recall, recall < 0.8]).toEqual([undefined, true]);
});

it('is exact once every row has an answer', () => {
  const [errorRate, precision, recall] = [1 / 49, 1, 0.9].map((rate) => expect.closeTo(rate, 12));
  expect(guessed([40, 9], { sample: clean, exact: rowsOf(1, 0, 1) })).toEqual({ errorRate, precision, recall });
});

it('takes a failed row for a mistake', () => {
  const [failed, wrong] = [
    [FAILED, FAILED],
    [1, 0],
  ].map(([a, b]) => guessed([839, 209], { sample: [...clean, ...rowsOf(2, 0, a), ...rowsOf(1, 1, b)] }));
  expect(failed.evidence).toEqual(wrong.evidence);
  for (const name of ['errorRate', 'precision', 'recall']) expect(failed[name]).toBeCloseTo(wrong[name], 2);
});

// No square is 2, modulo 3 or 32, so that prediction is rare and has no check.
const guessedFromSquares = (classes) =>
  guessed(
    range(classes).map((call) => (call === 2 ? 10 : 1000)),
    { sample: range(50).flatMap((i) => rowsOf(1, (i * i) % classes, (i * i) % classes)) },
  );

it.each([3, 32])('with %i classes, 50 checks without a mistake flatter no rate', (classes) => {
  const estimate = guessedFromSquares(classes);
  expect(estimate.errorRate).toBeGreaterThan(0.01);
  expect(estimate.errorRate).toBeLessThan(0.04);
  expect(estimate.evidence).toEqual({ errorRate: { rows: 50, wrong: 0 } });
  expect(estimate.classes[2]).toEqual({ precision: null, recall: null });
  expect(estimate.classes[1].precision).toBeLessThan(0.99);
});

it.each([
  [10, 0],
  [32, 0],
  [10, 0.2],
  [32, 0.2],
])('with %i classes and an error of %d, 50 random checks suggest about what they count', (classes, error) => {
  for (const seed of range(10)) {
    const { uniform, chance } = randomSource(seed);
    const calls = range(50).map(() => Math.floor(classes * uniform()));
    const sample = calls.flatMap((call) => rowsOf(1, call, (call + Number(chance(error))) % classes));
    const { errorRate, evidence } = guessed(Array(classes).fill(1000), { sample });
    expect(Math.abs(errorRate - (evidence.errorRate.wrong + 0.5) / 51)).toBeLessThan(error ? 0.05 : 0.01);
  }
});

it.each([3, 32])('with %i classes, 200 checks without a mistake take no class for perfect', (classes) => {
  // The last prediction is rare, and has no check.
  const weights = range(classes).map((call) => (call + 1 < classes ? 1000 : 10));
  const sample = range(200).flatMap((i) => rowsOf(1, i % (classes - 1), i % (classes - 1)));
  const estimate = guessed(weights, { sample });
  expect(estimate.errorRate).toSatisfy((rate) => rate > 0.002 && rate < 0.02);
  expect(estimate.evidence).toEqual({ errorRate: { rows: 200, wrong: 0 } });
  expect(sum(estimate.confusion.flat())).toBeCloseTo(1 - 10 / sum(weights), 9);
  expect(estimate.classes.at(-1)).toEqual({ precision: null, recall: null });
  expect(estimate.classes[1].precision).toBeLessThan(0.996);
});

it.each([
  ['light', (id) => id >= 20 && id % 10 < 3],
  ['heavy', (id) => id < 20 && id % 10 < 3],
])('is unbiased under heavy weights, where the %s rows are wrong', (_, isWrong) => {
  const { uniform: random } = randomSource(1);
  const rows = range(2000).map((id) => ({ weight: id < 20 ? 99 : 1, values: [0], label: Number(isWrong(id)) }));
  const guesses = range(100).map(() => {
    const keyed = rows.map((row) => ({ ...row, key: -Math.log(random()) / row.weight }));
    return guessed([3960, 0], { sample: keyed.sort((a, b) => a.key - b.key).slice(0, 150), weightColumn: 'w' })
      .errorRate;
  });
  expect(sum(guesses) / 100).toBeCloseTo(0.15, 2);
});

it('seldom says under a third of a small error, or of the share that is missed', { tags: 'long' }, async () => {
  const { uniform } = randomSource(2);
  const rows = range(4000).map((x) => ({ x, label: Number(x >= 3200 !== uniform() < 0.012) }));
  const flattering = { errorRate: 0, recall: 0 };
  for (const seed of range(20)) {
    const { estimate, calls } = await runOn(rows, { depth: 1, budget: 150, seed });
    const truth = ratesOf(rows, calls);
    flattering.errorRate += Number(estimate.errorRate < truth.errorRate / 3);
    flattering.recall += Number(1 - estimate.recall < (1 - truth.recall) / 3);
  }
  expect(flattering).toEqual({ errorRate: 0, recall: 0 });
});

it.each([{ minPrecision: 0.9 }, { minRecall: 0.9 }, { maxError: 0.05, defer: true }])(
  'beside the promise %j, takes no rule for perfect',
  async (promise) => {
    const rows = range(3000).map((x) => ({ x, label: Number(x >= 1500) }));
    const { estimate } = await runOn(rows, { ...promise, class: 'thresholds', budget: 200, seed: 1 });
    const { rows: checked, wrong } = estimate.evidence[promise.defer ? 'errorRate' : 'precision'];
    const guess = promise.defer ? estimate.errorRate : 1 - estimate.precision;
    expect(guess).toBeGreaterThan((0.8 * (wrong + 0.5)) / (checked + 1));
  },
);
