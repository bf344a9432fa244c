/**
 * Runs the learner with no luck left in it. A statement is false only if some wager's log-capital passes ln(1/δ′).
 * Here that limit is replaced by the true log-capital, from brute force, plus a little slack. So every statement must
 * be true in every run, and most are nearly tight.
 *
 * To extend it: a kind of bet goes in `BETS`, a statement in statements.ts, and an option or a class in problems.ts.
 */

import { asCheck, runOptionsFor } from '../../src/api/check.js';
import { FAILED } from '../../src/base/label.js';
import { Audit } from '../../src/engine/audit.js';
import { BestLoss } from '../../src/engine/best-loss/best-loss.js';
import { Engine } from '../../src/engine/engine.js';
import { TotalBound } from '../../src/engine/inequality/total-bound.js';
import { Wager } from '../../src/engine/inequality/wager.js';
import { LabelledRows } from '../../src/engine/labelled-rows.js';
import { check, createLearner } from '../../src/index.js';
import { MemoryPool } from '../../src/pool/memory-pool.js';
import { contains } from '../../src/pool/region.js';
import { Driver } from '../../src/run/driver.js';
import { savedRuleOf } from '../../src/run/saved-rule.js';
import { toSource } from '../../src/source/source.js';
import { ratesFromTotals } from '../../src/stats/learner-totals.js';
import { FUTURE_SHARE } from '../../src/stats/shares.js';
import { treeFromRule } from '../../src/tree/tree.js';
import { evaluate } from './brute-force.js';
import { checks } from './no-slack-checks.js';
import { Truth } from './problems.js';
import { randomSource, range } from './random.js';
import { judge } from './statements.js';
import { wrap } from './wrap.js';

/** In nats. Half of the runs have none, but for rounding. */
const SLACKS = [1e-8, 1e-8, 1e-8, 0.3, 1, 4];

/** Σ [ ln(1 + stake·Z/boost) + stake·(D + K)·gap ], as docs/proofs/near-best.md defines it. D + K is −Σ wZ over unseen rows. */
class Capital {
  log = 0;
  #seen = new Set();
  #z;
  #unseen = 0;

  constructor(truth) {
    this.truth = truth;
    for (const { id } of truth.options.known ?? []) this.#seen.add(id);
  }

  /** `z` has a value for each row of the table. */
  betOn(z) {
    if (z !== this.#z) this.#unseen = this.truth.weigh((id) => (this.#seen.has(id) ? 0 : z[id]));
    this.#z = z;
  }

  see(id) {
    if (this.#z && !this.#seen.has(id)) this.#unseen -= this.truth.rows[id].w * this.#z[id];
    this.#seen.add(id);
  }

  draw(id, stake, { gap, boost }) {
    this.log += Math.log(1 + (stake * this.#z[id]) / boost) - stake * this.#unseen * gap;
    this.see(id);
  }
}

/** Follows which of the table's rows the learner holds, and the engine that holds them. */
function watchRows(run) {
  const read = async (source) => {
    run.poolRows = await source.rowsById(range(run.truth.rows.length));
    run.features = source.features.map((_, f) => ({ values: run.poolRows.map(({ values }) => values[f]) }));
  };
  return [
    wrap(LabelledRows, 'add', (_, add, row) => {
      run.ids.push(row.id);
      return add(row);
    }),
    wrap(Engine, 'start', async (engine, start) => {
      run.engine = engine;
      await read(engine.source);
      return start();
    }),
    // A saved rule is measured with no engine.
    wrap(MemoryPool, 'sample', async (pool, sample, ...args) => {
      if (!run.features) await read(pool);
      return sample(...args);
    }),
  ];
}

function wagers(run) {
  const { truth } = run;
  const books = new Map();
  const bookOf = (wager) => {
    if (!books.has(wager)) books.set(wager, { capital: new Capital(truth), subject: truth.best, seen: 0 });
    run.shares.set(wager, wager.delta);
    return books.get(wager);
  };
  const zOf = (scale, { subject, rival }) => {
    const calls = rival === undefined ? undefined : run.callsOf(rival);
    // Wagers with no positive scale bound a loss from above, so there a failed row costs the most.
    const onFailed = scale > 0 ? 0 : -Math.max(...truth.costs);
    return subject.map((call, id) =>
      truth.rows[id].label === FAILED
        ? onFailed
        : scale * truth.lossOn(id, call) - (calls ? truth.lossOn(id, calls[id]) : 0),
    );
  };
  let isOnWholeTable = false;
  return [
    wrap(BestLoss, 'catchUp', (_, catchUp, ...args) => {
      isOnWholeTable = true;
      catchUp(...args);
      isOnWholeTable = false;
    }),
    // In a duel the audited rule takes the place of h*.
    wrap(Audit, 'duelWith', (_, duelWith, claim) => {
      const duel = duelWith(claim);
      for (const wager of duel.wagers) bookOf(wager).subject = truth.audited;
      return duel;
    }),
    wrap(Wager, 'against', (wager, against, rival) => {
      const book = bookOf(wager);
      if (rival !== book.rival) Object.assign(book, { rival, z: undefined });
      return against(rival);
    }),
    wrap(Wager, 'take', (wager, take, row, draw, share) => {
      take(row, draw, share);
      if (!draw) return;
      const book = bookOf(wager);
      const { capital } = book;
      book.z ??= zOf(wager.scale, book);
      capital.betOn(book.z);
      if (!isOnWholeTable) {
        while (book.seen < row) capital.see(run.ids[book.seen++]);
        checkClosedRows(run, book);
      }
      capital.draw(run.ids[row], share / Math.max(...truth.costs), draw);
    }),
    wrap(Wager, 'score', (wager, score) => {
      const stated = score();
      return { ...stated, ceiling: stated.ceiling + Math.log(wager.delta) + bookOf(wager).capital.log + run.slack };
    }),
  ];
}

/** (†): the capital is a supermartingale only if Z ≥ 0 on every row that is neither labelled nor open. */
function checkClosedRows(run, book) {
  const { region } = run.engine;
  if (book.checked?.region === region && book.checked.z === book.z) return;
  book.checked = { region, z: book.z };
  const lost = run.poolRows.find(
    ({ id, weight, values }) => weight * book.z[id] < 0 && !contains(region, values) && !run.ids.includes(id),
  );
  run.note({ name: 'closed rows', stated: lost?.id, isTrue: !lost });
}

function totals(run) {
  const { truth } = run;
  // A single 1 leaves each stake's logarithm behind.
  const sounding = new TotalBound({ count: 0, weights: [1], hasFailed: () => false }, () => 1, 1, 1);
  sounding.take(0, 1);
  const stakes = sounding.logs.map(Math.expm1);
  /** What each of the engine's totals is meant to count, row by row. */
  const amountsOf = (total) => {
    const { labelTotals, audit } = run.engine;
    if (total === labelTotals?.totals[0]) return truth.rows.map(({ label }) => Number(label === 1));
    if (total === labelTotals?.totals[1]) return truth.rows.map(({ label }) => Number(label === null));
    if (total === audit?.ownLoss)
      return truth.audited.map((call, id) => truth.lossOn(id, call) / Math.max(...truth.costs));
    throw new Error('Nothing says what this total counts.');
  };
  const books = new Map();
  return [
    wrap(TotalBound, 'take', (total, take, row, gap) => {
      if (!books.has(total)) {
        const amounts = stakes.map((stake) =>
          amountsOf(total).map((amount, id) => (truth.rows[id].label === FAILED ? Number(stake < 0) : amount)),
        );
        books.set(total, { amounts, capitals: stakes.map(() => new Capital(truth)) });
        run.shares.set(total, total.delta);
      }
      const { amounts, capitals } = books.get(total);
      for (const [i, capital] of capitals.entries()) {
        capital.betOn(amounts[i]);
        capital.draw(run.ids[row], stakes[i], { gap, boost: 1 });
      }
      // The stakes share one limit, ln(their number / δ′).
      total.delta = stakes.length * Math.exp(-Math.max(...capitals.map(({ log }) => log)) - run.slack);
      take(row, gap);
    }),
  ];
}

/** Each takes the luck out of one kind of bet, enters its δ′ in `run.shares`, and returns the ways back. */
const BETS = [wagers, totals, checks];

async function play({ rows, options, saved }) {
  if (!saved) return drive(rows, options);
  const { depth: _, features: __, labelNames, ...given } = options;
  const { model } = saved;
  // A column of labels cannot fail.
  const result = rows.some(({ label }) => label === FAILED)
    ? asCheck(await drive(rows, { ...runOptionsFor(savedRuleOf(model), toSource(rows), given), labelNames }))
    : await check(model, rows, { labelColumn: 'label' }, given);
  return { ...result, tree: model.tree };
}

async function drive(rows, options) {
  const learner = await createLearner(
    rows.map(({ label: _, ...row }) => row),
    options,
  );
  while (!learner.status().done) {
    await learner.tell((await learner.ask(rows.length)).map(({ id }) => ({ id, label: rows[id].label })));
  }
  return learner.finish();
}

/**
 * Judges every standing of one run, and its result. Returns the result, the name of each statement that was made, and
 * the statements that were false.
 */
export async function runWithNoSlack(problem) {
  const { rows, options } = problem;
  const truth = new Truth(problem);
  const [made, falsehoods] = [[], []];
  const run = {
    truth,
    slack: randomSource(options.seed + 1e6).pick(SLACKS),
    /** Of the labelled rows, in the learner's order. */
    ids: [],
    shares: new Map(),
    callsOf: (rule) => rows.map((_, id) => evaluate(rule, run.features, id)),
    note: ({ name, stated, isTrue }) => {
      made.push(name);
      if (!isTrue) falsehoods.push({ name, stated, seed: options.seed, labelled: run.ids.length });
    },
  };
  const judged = new Set();
  const look = (standing) => {
    const text = JSON.stringify([standing.tree, standing.certificate, standing.audit, standing.asOf, standing.stopped]);
    if (!judged.has(text)) for (const statement of judge(standing, truth)) run.note(statement);
    judged.add(text);
  };
  // Users see the learner's standing only at looks, and narrowed by checks, which could hide a false end.
  const lookInside = ({ rule, certificate, audit, totals }) => {
    if (totals)
      run.note({
        name: 'least score',
        stated: totals.leastScore,
        isTrue: totals.leastScore <= truth.bestLoss * (1 + 1e-11),
      });
    const calls = totals?.costs.length === 2 && run.callsOf(rule);
    const called = calls && [0, 1].map((call) => truth.weigh((id) => Number(calls[id] === call)));
    const tree = treeFromRule(rule, run.engine.source.features);
    look({ tree, certificate: { ...certificate, ...(called && ratesFromTotals(totals, called)) }, audit });
  };
  const undo = [
    ...[watchRows, ...BETS].flatMap((install) => install(run)),
    wrap(Engine, 'advance', async (engine, advance) => {
      await advance();
      lookInside(engine.standing());
    }),
    wrap(Engine, 'conclude', async (_, conclude, isHurried) => {
      const standing = await conclude(isHurried);
      lookInside(standing);
      return standing;
    }),
    wrap(Driver, 'endStep', async (learner, endStep, ...args) => {
      await endStep(...args);
      look(learner.status());
    }),
  ];
  try {
    const result = await play(problem);
    look(result);
    // What is kept for later trials counts too, as the user may go on.
    const { delta = 0.05, budget = Infinity } = options;
    if (result.futureError) run.shares.set('future rows', delta * FUTURE_SHARE);
    const spent = [...run.shares.values()].reduce((a, b) => a + b, run.engine?.trials.unspentDelta ?? 0);
    run.note({ name: 'shares of δ', stated: spent, isTrue: spent <= delta * (1 + 1e-12) });
    run.note({ name: 'budget', stated: result.labels, isTrue: result.labels <= budget });
    return { result, made, falsehoods };
  } finally {
    for (const restore of undo.reverse()) restore();
  }
}
