import { clamp, type Interval } from '../../base/interval.js';
import { run } from '../../base/task.js';
import type { Head } from '../../checks/known-random.js';
import type { Fitter } from '../../fit/fitter.js';
import { hasFewSureOnes, seemsNoisy } from '../../guide/noise.js';
import type { RowSource } from '../../pool/bins.js';
import { deriveKeySeed } from '../../pool/keys.js';
import type { KeySeed } from '../../pool/pool.js';
import type { Asking, Labels } from '../../run/labels.js';
import type { Reach } from '../../run/promise.js';
import { PROMISE_SHARES, roundShare } from '../../stats/shares.js';
import { bandsLike, rankOf } from '../fill/bands.js';
import { firstPlanOf } from '../fill/plan.js';
import { FixedSequence, type Step } from '../fixed-sequence.js';
import { BettingTest } from './betting-test.js';
import { Candidate, classSharesOf, type Forecast, type Objective } from './candidate.js';
import { fitCandidates } from './fit-candidates.js';
import { Frontier } from './frontier.js';
import type { Incumbent } from './incumbent.js';
import { riskBandsOf } from './risk-bands.js';
import type { Sampler } from './sampler.js';
import { KeyOrder } from './stratified-draws.js';

/** The share of a budget that teaches the guide before the first tests, and of what is left before a further round. */
const LEARNING = { precision: 0.4, recall: 0.3, both: 0.35, error: 0.5, again: 0.25 };
const CUT_OFF_LEARNING = 0.5;
/** More labels than this improve a small tree too little. */
const MOST_LEARNING = 1500;
/** For deferring, the guide gets this share of the bill that it foresees, and at least so many labels. */
const DEFERRING = { share: 0.2, least: 20 };
/** Without a budget: the labels that come first, the budgets that the run may set itself, and what a doubling must gain. */
const UNBUDGETED = { learning: 250, budgets: [500, 1000, 2000, 4000, 8000], gain: 0.02 };
/** The fits that are added where the candidates may be tested. */
const REFINEMENTS = 14;
/** So many rounds in a row may have no candidate that passes. */
const MOST_FAILURES = 3;
/** `fill` is named if it seems to need no more than this share of the calls, and to save so many. */
const MUCH_CHEAPER = { share: 0.75, calls: 200 };
/** With a rule of at most this risk, more learning may bring a precision within reach. */
const NEAR_MISS = 2;
/** About this share of a budget goes to the guide's random rows. Only the first budget was set before any of them was seen. */
const RANDOM_SHARE = 0.12;
const USUAL_BUDGET = 1000;

/** A precision's tests say nothing of the other rates, so this share of a budget is kept to measure them. A few would show nothing. */
const KEPT_TO_MEASURE = { share: 0.1, least: 30, most: 100 };
/** Labels that the tests leave over go to those rates too: this share of all, within these limits. */
const MEASURING = { share: 0.25, limits: [40, 200] as Interval };

export interface RoundTerms {
  source: RowSource;
  firstBudget: number;
  /** How many of its features a rule may split on. */
  features: number;
  /** The part of the user's sample that is withheld for the first round. */
  head: Head | undefined;
  objective: Objective;
  fitter: Fitter;
  delta: number;
  /** Unrelated to the sampler's keys. */
  seed: KeySeed;
}

/**
 * Learns, fits candidates and tests them in a fixed sequence, and again while that seems worth the labels. Each round has a share of δ and
 * keys of its own, and counts all earlier answers exactly. So when and how its candidates are fitted needs no proof.
 */
export class Rounds {
  private rounds = 0;
  private head: Head | undefined;
  private sequence: FixedSequence<Candidate, BettingTest> | undefined;
  /** The latest fit, which serves until there are more answers. */
  private latest: { view: Forecast; candidates: Candidate[]; refinements: number } | undefined;

  constructor(
    private readonly terms: RoundTerms,
    private readonly labels: Labels,
    private readonly sampler: Sampler,
    private readonly incumbent: Incumbent,
  ) {
    this.head = terms.head;
  }

  /** Under each budget in turn. Up to its end, a run does not depend on the budgets after it. */
  async *spend(budgets: readonly number[]): Asking {
    await this.incumbent.noteSafe(0, 0);
    for (const [stage, budget] of budgets.entries())
      if (budget > this.spent || this.head) yield* this.spendUpTo(budget, stage);
  }

  private get spent(): number {
    return this.labels.asked.length;
  }

  private get nextDelta(): number {
    return this.terms.delta * PROMISE_SHARES.tests * roundShare(this.rounds);
  }

  private async *spendUpTo(given: number, stage: number): Asking {
    const { labels, incumbent, terms, head } = this;
    const { objective } = terms;
    const isUnbudgeted = given === Infinity && !objective.defers;
    const within = (wanted: number): number => Math.min(wanted, terms.source.size.rows - labels.known.length);
    incumbent.reach = undefined;
    if (head) yield* this.playRound(isUnbudgeted ? 0 : within(given));
    // Without a budget, a promise that the user's sample has proven is all that was asked for.
    if (head && isUnbudgeted && incumbent.isMet) return;
    const whole = within(isUnbudgeted ? yield* this.chooseBudget() : given);
    const spare = Math.min(KEPT_TO_MEASURE.most, KEPT_TO_MEASURE.share * (whole - this.spent));
    const kept = objective.kind === 'precision' && !head && spare >= KEPT_TO_MEASURE.least ? spare : 0;
    const budget = whole - Math.floor(kept);
    if (this.sequence) yield* this.test(this.sequence, this.spent + (budget - this.spent) / 3);
    for (let failures = 0, isFirst = !head; failures < MOST_FAILURES && this.spent < budget; isFirst = false) {
      if (!isFirst && !(await this.isWorthAnotherRound(budget))) break;
      yield* this.learn(budget, isFirst);
      failures = (yield* this.playRound(budget)) ? 0 : failures + 1;
    }
    if (this.sequence && !incumbent.isMet && kept > 0) yield* this.test(this.sequence, whole);
    const draws = Math.floor(Math.min(whole - this.spent, clamp(MEASURING.share * this.spent, MEASURING.limits)));
    if (incumbent.isMet && !objective.defers && draws > incumbent.sampled)
      yield* incumbent.survey(draws, stage, await deriveKeySeed([terms.seed, 'survey', stage]));
    incumbent.reach = await this.reachAtEnd(whole, stage);
  }

  /** True if a candidate has passed. */
  private async *playRound(budget: number): Asking<boolean> {
    const { labels, incumbent, head } = this;
    const { frontier, chosen, view } = await this.refit(budget, REFINEMENTS);
    incumbent.noteFrontier(frontier.points);
    if (this.terms.objective.defers) incumbent.callsToFill = this.callsToFill(frontier, view);
    const steps = await this.stepsFor(frontier, chosen, view, budget - this.spent);
    // The round is fixed, and its tests take each answer only at its turn.
    labels.release();
    this.head = undefined;
    if (steps.length === 0) return false;
    const share = roundShare(this.rounds++) / steps.length;
    this.sequence = new FixedSequence(steps, labels, async (candidate, tests) =>
      incumbent.hold(candidate, tests, share, head),
    );
    yield* this.test(this.sequence, budget);
    return this.sequence.passed > 0;
  }

  /** What `fill` would ask with this very guide, which would still get better. Undefined unless that is much less. */
  private callsToFill(frontier: Frontier, { chances, weights, rows, answers }: Forecast): number | undefined {
    const best = frontier.bestWithin(Infinity);
    const bill = this.spent + Math.min(best ? frontier.billOf(best) : Infinity, frontier.held.rowsToAsk);
    const standins = [...weights.keys()].flatMap((row) =>
      rows[row] > 0
        ? { ...rankOf('doubt', chances, row, weights[row] / rows[row]), weight: weights[row], rows: rows[row] }
        : [],
    );
    const { asks, draws } = firstPlanOf(
      bandsLike(standins),
      { exact: answers, randomAnswers: this.sampler.randomSample },
      this.terms.objective.pledges[0].target,
      this.nextDelta,
    );
    const calls = Math.ceil(this.spent + asks + draws);
    return calls <= Math.min(MUCH_CHEAPER.share * bill, bill - MUCH_CHEAPER.calls) ? calls : undefined;
  }

  private async isWorthAnotherRound(budget: number): Promise<boolean> {
    const { objective } = this.terms;
    const { isMet } = this.incumbent;
    const { frontier, chosen } = await this.refit(budget, isMet ? 0 : REFINEMENTS);
    if (chosen.length > 0) return true;
    const isNear = frontier.points.some((candidate) => objective.riskOf(candidate) <= NEAR_MISS);
    return !isMet && objective.kind === 'precision' && isNear && budget - this.spent >= budget / 4;
  }

  private async *test(sequence: FixedSequence<Candidate, BettingTest>, limit: number): Asking {
    yield* sequence.test(Math.floor(limit));
    this.incumbent.noteUnproven(sequence.steps[sequence.passed]?.candidate);
    yield* this.labels.untilWaiting(0);
  }

  private async *learn(budget: number, isFirst: boolean): Asking {
    const { objective, fitter } = this.terms;
    const { sampler, spent } = this;
    const share = (isFirst ? LEARNING[objective.kind] : LEARNING.again) * needToLearn(objective, fitter);
    const taught = this.labels.answers.length - (isFirst ? this.labels.checks : 0);
    const wanted = isFirst ? share * (budget - spent + taught) - taught : share * (budget - spent);
    const most = spent + Math.floor(Math.max(0, Math.min(wanted, MOST_LEARNING - taught)));
    yield* objective.defers ? this.learnWhileItPays(budget, most) : sampler.learn(most);
  }

  private async *learnWhileItPays(budget: number, most: number): Asking {
    const { labels } = this;
    // Not even a perfect rule passes with fewer draws, so no learning can save these.
    const unavoidable = -Math.log(this.nextDelta) / this.terms.objective.pledges[0].target;
    for (let next = this.spent + Math.max(DEFERRING.least - labels.answers.length, 0); ; ) {
      yield* this.sampler.learn(Math.min(next, most));
      if (this.spent < next) return;
      const { frontier } = await this.refit(budget, 2);
      const best = frontier.bestWithin(budget - this.spent);
      const bill = Math.min(best ? frontier.billOf(best) : Infinity, frontier.held.rowsToAsk);
      const have = labels.answers.length - labels.checks;
      const due =
        DEFERRING.share *
        needToLearn(this.terms.objective, this.terms.fitter) *
        (bill - Math.min(unavoidable, bill / 2));
      const more = Math.min(Math.floor(due) - have, 2 * have);
      if (more < have / 4) return;
      next = this.spent + Math.max(1, more);
    }
  }

  /** The budget past which twice the labels would gain little. */
  private async *chooseBudget(): Asking<number> {
    const { objective } = this.terms;
    yield* this.sampler.learn(this.spent + UNBUDGETED.learning - this.labels.answers.length);
    const { frontier } = await this.refit(Infinity, REFINEMENTS);
    const utilities = UNBUDGETED.budgets.map((budget) => {
      const best = frontier.bestWithin((1 - LEARNING[objective.kind]) * budget, 1.2);
      return best ? objective.utilityOf(best) : 0;
    });
    const net = utilities.map((utility, doublings) => utility - UNBUDGETED.gain * doublings);
    return this.spent - Math.min(this.spent, UNBUDGETED.learning) + UNBUDGETED.budgets[net.indexOf(Math.max(...net))];
  }

  private async refit(
    budget: number,
    refinements: number,
  ): Promise<{ frontier: Frontier; chosen: Candidate[]; view: Forecast }> {
    const { objective, fitter, source, features } = this.terms;
    const { incumbent } = this;
    if (this.latest?.view.answers.length !== this.labels.answers.length) {
      const forecast = await this.sampler.forecast();
      const bands = await run(riskBandsOf(forecast.sample, forecast.chances, source.features.slice(0, features)));
      this.latest = {
        view: { ...forecast, bands, freeUpTo: this.head?.expectedEnd ?? 0 },
        candidates: [],
        refinements: -1,
      };
    }
    const { latest } = this;
    const { view } = latest;
    if (latest.refinements < refinements)
      Object.assign(latest, {
        refinements,
        candidates: await run(fitCandidates(view, objective, fitter, refinements)),
      });
    const held = new Candidate(incumbent.rule, view);
    const frontier = new Frontier(latest.candidates, objective, held, this.nextDelta, classSharesOf(view));
    const room = budget - this.spent;
    if (refinements === REFINEMENTS && budget < Infinity)
      incumbent.reach = frontier.reach(room, budget, this.spent, incumbent.isMet);
    return { frontier, chosen: frontier.sequence(room, incumbent.isMet), view };
  }

  /** A run that has not met its promise, or has hoped for more, looks again with all that its tests have shown. */
  private async reachAtEnd(budget: number, stage: number): Promise<Reach | undefined> {
    const { incumbent, spent } = this;
    if (incumbent.isMet && !incumbent.reach) return undefined;
    const { frontier, view } = await this.refit(budget, REFINEMENTS);
    if (incumbent.isMet) return incumbent.reach;
    const errorRates = frontier.deciding.map(({ rates }) => rates.errorRate);
    const [{ kind, target }] = this.terms.objective.pledges;
    incumbent.seemsNoisy =
      kind === 'precision'
        ? hasFewSureOnes(view.chances, view.weights, target)
        : seemsNoisy(view.chances, view.weights, Math.min(1, ...errorRates));
    await incumbent.noteSafe(stage, Math.ceil(RANDOM_SHARE * Math.min(this.terms.firstBudget, USUAL_BUDGET)));
    return frontier.outlook(Math.min(budget, this.terms.source.size.rows), spent);
  }

  private async stepsFor(
    frontier: Frontier,
    chosen: readonly Candidate[],
    view: Forecast,
    room: number,
  ): Promise<Step<Candidate, BettingTest>[]> {
    const { objective, seed, source } = this.terms;
    const shared = {
      delta: this.nextDelta,
      seed: await deriveKeySeed([seed, this.rounds]),
      exact: view.answers,
      bands: view.bands.rule,
    };
    const order = new KeyOrder(
      source,
      shared.seed,
      view.answers.map(({ id }) => id),
      this.head,
    );
    return chosen.map((candidate, i) => {
      const worth = objective.defers ? frontier.worthOf(chosen, i) : Infinity;
      const horizon = Math.min(room / objective.pledges.length, Math.max(2 * worth, 2 * frontier.draws(chosen[0])));
      const plans = objective.pledges.map((pledge) => ({
        ...shared,
        rule: candidate.rule,
        pledge,
        horizon: Math.min(horizon, view.size.rows),
        wrongShares: candidate.strataFor(pledge).map((group) => group.map(({ wrongShare }) => wrongShare)),
      }));
      return { candidate, tests: plans.map((plan) => () => BettingTest.open(source, plan, order)), worth };
    });
  }
}

/** The share of all labels that should teach the guide before the first round. */
export function learningShareOf(objective: Objective, fitter: Fitter): number {
  return Math.min(LEARNING.precision, LEARNING[objective.kind] * needToLearn(objective, fitter));
}

/** A cut-off is soon found. But for a precision, the labels near it are counted, and so shorten its test. */
function needToLearn(objective: Objective, fitter: Fitter): number {
  return fitter.isCutOff && objective.kind !== 'precision' ? CUT_OFF_LEARNING : 1;
}
