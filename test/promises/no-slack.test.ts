/**
 * Takes the luck out of promises. A false pledge passes only if a martingale reaches 1/δ. Here that limit is replaced
 * by the martingale's true value, from brute force, so no false pledge may ever pass. That it is a martingale is
 * checked at each draw, by trying every row that might have come.
 */

import { describe, expect, it, onTestFinished } from 'vitest';
import { FAILED } from '../../src/base/label.js';
import { FixedSequence } from '../../src/goals/fixed-sequence.js';
import { BettingTest } from '../../src/goals/promise/betting-test.js';
import { ASK } from '../../src/index.js';
import { keyOf } from '../../src/pool/keys.js';
import { Labels } from '../../src/run/labels.js';
import { Bettor } from '../../src/stats/bettor.js';
import { predictionFor } from '../../src/tree/rule.js';
import { withFailures } from '../support/problems.js';
import { keeps, ratesOf, runOn } from '../support/promises.js';
import { randomSource, range } from '../support/random.js';
import { wrap } from '../support/wrap.js';

const RUNS = Number(process.env.NO_SLACK_RUNS ?? 40);

function problemFor(seed) {
  const { uniform, below, pick, chance } = randomSource(seed);
  const [noise, skips, isWeighted, cut] = [pick([0.03, 0.1, 0.25]), pick([0, 0, 0.1]), chance(0.4), pick([5, 8])];
  const rows = range(120 + below(120)).map(() => {
    const [x, y] = [chance(0.05) ? null : below(12), below(6)];
    const label = chance(skips) ? null : Number((x ?? 9) + y / 2 > cut + 1 !== chance(noise));
    return { x, y, ...(isWeighted && { w: pick([0, 0.3, 1, 1, 7 * uniform()]) }), label };
  });
  const budget = pick([undefined, 60, 100]);
  const options = {
    seed,
    delta: pick([0.05, 0.3]),
    ...pick([
      { minPrecision: pick([0.7, 0.9]) },
      { minRecall: pick([0.7, 0.9]) },
      { minPrecision: 0.7, minRecall: 0.6 },
      { maxError: pick([0.03, 0.1]), defer: true },
    ]),
    ...pick([{ depth: 2 }, { depth: 1, bins: 4 }, { minLeaf: 10 }, { class: 'thresholds', features: ['x'] }]),
    ...(isWeighted && { weightColumn: 'w' }),
    ...(budget && chance(0.3) ? { earlierBudgets: [budget / 2], budget } : { budget }),
    known: chance(0.3) ? range(12).map((id) => ({ id, label: rows[id].label })) : [],
    lookahead: pick([0, 8]),
  };
  return { rows, options };
}

/** As docs/proofs/promises.md defines them. */
function scoreOf(plan, call, label) {
  const { kind, target } = plan.pledge;
  if (label === null) return 0;
  if (label === FAILED && call === ASK) return plan.exact.some((row) => row.label === FAILED) ? target - 1 : 0;
  if (label === FAILED) return Math.min(...[0, 1].map((any) => scoreOf(plan, call, any)));
  if (kind === 'precision') return call === 1 ? label - target : 0;
  return kind === 'recall' ? label * (call - target) : target - Number(call !== ASK && call !== label);
}

function stratumOf({ position, plan }, row) {
  return position.strata.findIndex(
    ({ has, band }) => has(predictionFor(plan.rule, row)) && band === predictionFor(plan.bands, row),
  );
}

/** The factor by which a test's capital would grow on a draw. */
function factorOf(test, take, draw, label) {
  const strata = test.position.strata.map((each) => ({ ...each, prior: { ...each.prior } }));
  const copy = Object.assign(Object.create(BettingTest.prototype), test, {
    position: { ...test.position, strata },
    sample: [...test.sample],
  });
  take.call(copy, draw, label);
  return Math.exp(copy.logCapital - test.logCapital);
}

/** Returns the names of all that went wrong in a run, and what it did. */
async function runWithNoSlack({ rows, options }) {
  const [faults, books, rounds] = [new Set(), new Map(), new Map()];
  const note = (name, isTrue) => isTrue || faults.add(name);
  const { take } = BettingTest.prototype;
  const { open } = BettingTest;
  const passed = Object.getOwnPropertyDescriptor(Bettor.prototype, 'hasPassed');
  let asked = null;
  BettingTest.open = async (source, plan, order) => {
    const test = await open.call(BettingTest, source, plan, order);
    const all = await source.rowsById(range(rows.length));
    const exact = new Set(plan.exact.map(({ id }) => id));
    const scored = all.map((row) => {
      const [call, { label }] = [predictionFor(plan.rule, row), rows[row.id]];
      const stratum = stratumOf(test, row);
      const time = keyOf(plan.seed, row.id, row.weight) / test.position.strata[stratum]?.rate;
      return { row, label, stratum, time, score: scoreOf(plan, call, label) };
    });
    const total = scored.reduce((sum, { row, score }) => sum + row.weight * score, 0);
    const unread = scored.filter(({ row, time }) => time < Infinity && !exact.has(row.id));
    books.set(test, { total, log: 0, unread: unread.sort((a, b) => a.time - b.time) });
    const round = rounds.get(String(plan.seed)) ?? {
      delta: plan.delta,
      tests: [],
      asked: asked?.asked.length ?? 0,
    };
    rounds.set(String(plan.seed), round);
    note('one δ for a round', plan.delta === round.delta);
    note('counts all that was known', plan.exact.length === options.known.length + round.asked);
    note(
      'stops at a failed candidate',
      round.tests.every((earlier) => earlier.hasPassed),
    );
    round.tests.push(test);
    return test;
  };
  Object.defineProperty(BettingTest.prototype, 'hasPassed', {
    ...passed,
    get() {
      const book = books.get(this);
      // With no capital, only counting can pass a test.
      const isCounted = passed.get.call(Object.create(this, { logCapital: { value: -Infinity } }));
      book.hasPassed ||= isCounted || this.logCapital > book.log + 1e-9;
      note('a false pledge passed', !book.hasPassed || book.total > 0);
      return book.hasPassed;
    },
  });
  const undo = [
    wrap(Labels, 'ask', (labels, ask, ...args) => {
      asked = labels;
      ask(...args);
    }),
    wrap(BettingTest, 'take', (test, proceed, draw, label) => {
      const book = books.get(test);
      const chances = book.unread.map(({ row, stratum }) => row.weight * test.position.strata[stratum].rate);
      const factors = book.unread.map((other) => factorOf(test, take, other, other.label));
      const mean = factors.reduce((sum, factor, i) => sum + factor * chances[i], 0) / chances.reduce((a, b) => a + b);
      note(
        'the capital stays positive',
        factors.every((factor) => factor > 0),
      );
      note('a false pledge gains nothing', book.total > 0 || mean <= 1 + 1e-12);
      note('reads in key order', draw.row.id === book.unread[0].row.id && label === book.unread[0].label);
      book.log += Math.log(Math.max(1e-9, factors[0] - (mean - 1)));
      book.unread.shift();
      proceed(draw, label);
    }),
  ];
  try {
    const result = await runOn(rows, options);
    const spent = [...rounds.values()].reduce((sum, { delta }) => sum + delta, 0.1 * options.delta);
    note('the shares of δ', spent <= options.delta);
    note('the model keeps its promise', !result.promise.met || keeps(result.rates, options));
    const tests = [...books.values()];
    return {
      result,
      faults: [...faults],
      isMet: result.promise.met,
      falseTests: tests.filter(({ total }) => total <= 0).length,
    };
  } finally {
    for (const restore of undo) restore();
    BettingTest.open = open;
    delete BettingTest.prototype.hasPassed;
  }
}

const failingProblemFor = (seed) => withFailures(problemFor(seed));

async function firstFault(runs, problemOf = problemFor) {
  for (const seed of range(runs)) {
    const [fault] = (await runWithNoSlack(problemOf(seed))).faults;
    if (fault) return fault;
  }
}

it('no false pledge passes once luck is taken out', { timeout: 120_000 + 2000 * RUNS }, async () => {
  const runs = [];
  for (const seed of range(RUNS)) runs.push({ seed, ...(await runWithNoSlack(problemFor(seed))) });
  expect(runs.filter(({ faults }) => faults.length > 0)).toEqual([]);
  expect(runs.filter(({ isMet }) => isMet).length).toBeGreaterThan(RUNS / 2);
  expect(runs.filter(({ falseTests }) => falseTests > 0).length).toBeGreaterThan(RUNS / 4);
});

it('nor under the worst labels for failed rows', { tags: 'long', timeout: 120_000 + 2000 * RUNS }, async () => {
  let met = 0;
  for (const seed of range(RUNS)) {
    const problem = failingProblemFor(seed);
    const { faults, result } = await runWithNoSlack(problem);
    expect(faults, `seed ${seed}`).toEqual([]);
    met += Number(result.promise.met && result.failed > 0);
    // The intervals keep their luck, but have so little of δ that these seeds need none.
    for (const rates of [result.rates, ratesOf(problem.rows, result.calls, (call) => call)])
      for (const [name, rate] of Object.entries(rates)) {
        const [low, high] = result.certificate[name] ?? [0, 1];
        expect(rate < low - 1e-9 || rate > high + 1e-9, `${name} of seed ${seed}`).toBe(false);
      }
  }
  expect(met).toBeGreaterThan(RUNS / 4);
});

describe('it catches', { timeout: 120_000 }, () => {
  it('a test that takes a failed row for a skip', async () => {
    onTestFinished(wrap(BettingTest, 'take', (_, take, draw, label) => take(draw, label === FAILED ? null : label)));
    expect(await firstFault(40, failingProblemFor)).toMatch(/a false pledge/);
  });

  it('a sequence that goes past a failed candidate', async () => {
    onTestFinished(
      wrap(FixedSequence, 'attempt', async function* (_, attempt, ...args) {
        yield* attempt(...args);
        return true;
      }),
    );
    expect(await firstFault(40)).toMatch(/stops at a failed candidate|keeps its promise/);
  });

  it('a test that takes stored answers first', async () => {
    onTestFinished(
      wrap(FixedSequence, 'attempt', (sequence, attempt, test, ...rest) => {
        const drawn = sequence.labels.answers.slice(test.plan.exact.length);
        const row = drawn.findLast((each) => stratumOf(test, each) >= 0);
        if (row && test.drawn === 0) test.reading.draws.push({ row, stratum: stratumOf(test, row) });
        return attempt(test, ...rest);
      }),
    );
    expect(await firstFault(40)).toBe('reads in key order');
  });

  it('a bet that forgets the rows it has read', async () => {
    const { take } = BettingTest.prototype;
    BettingTest.prototype.take = function (draw, label) {
      const { counted } = this.position;
      take.call(this, draw, label);
      this.position.counted = counted;
    };
    onTestFinished(() => {
      BettingTest.prototype.take = take;
    });
    expect(await firstFault(40)).toMatch(/a false pledge/);
  });
});
