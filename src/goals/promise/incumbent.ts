import { sum } from '../../base/doubles.js';
import type { Interval } from '../../base/interval.js';
import { allLabels, FAILED, type Label } from '../../base/label.js';
import type { Head } from '../../checks/known-random.js';
import { type Known, knownFrom, type Measure, narrowed, statementFrom, surestOf } from '../../checks/measure.js';
import { type CalledStratum, EVEN_SHARE, RuleTally, type RuleTerms, strataOf } from '../../checks/rule-tally.js';
import { Survey } from '../../checks/survey.js';
import type { KeySeed } from '../../pool/pool.js';
import { emptyCertificate } from '../../run/certificate.js';
import { classCountOf } from '../../run/classes.js';
import type { Answered, Asking } from '../../run/labels.js';
import type { Reach, Rung } from '../../run/promise.js';
import type { Standing, TreeContext } from '../../run/strategy.js';
import { PROMISE_SHARES, roundShare } from '../../stats/shares.js';
import { ASK, predictionFor, type Rule } from '../../tree/rule.js';
import type { BettingTest } from './betting-test.js';
import type { Candidate, Objective } from './candidate.js';
import type { Sampler } from './sampler.js';
import { regionOf } from './scores.js';

/** A test may pass at any draw, so the bets on its rates aim at this share of the draws that it is expected to take. */
const EARLY_PASS = 0.7;

/** The rule that a run would return now, and all that is said of it. */
export class Incumbent {
  rule: Rule;
  isMet = false;
  reach: Reach | undefined;
  callsToFill: number | undefined;
  seemsNoisy = false;
  /** The rows of the user's sample that have measured the rule. */
  sampled = 0;
  private measure!: Measure;
  private deferred: { rows: number; answered: number; counted: number };
  private frontier: readonly Candidate[] = [];
  private latestFrontier: readonly Candidate[] = [];
  private asOf = 0;
  private held: Candidate | undefined;
  private readonly verdicts = new Map<Candidate, Rung['verdict']>();

  constructor(
    private readonly context: TreeContext,
    private readonly objective: Objective,
    private readonly sampler: Sampler,
  ) {
    this.rule = objective.safeRule;
    this.deferred = { rows: context.source.size.rows, answered: 0, counted: 0 };
  }

  /** Measures the safe rule on the guide's random rows, which it was not fitted to. `draws` is about how many there are by now. */
  async noteSafe(stage: number, draws: number): Promise<void> {
    const { source, settings, labels } = this.context;
    const strata = await strataOf(this.rule, source, classCountOf(settings));
    const tally = this.tallyOf({ strata, draws, delta: PROMISE_SHARES.safe * roundShare(stage) });
    // While known rows are withheld there is no draw.
    const sample = draws > 0 ? this.sampler.randomSample : [];
    tally.count(draws > 0 ? labels.known : []);
    tally.takeInKeyOrder(sample);
    this.note(
      this.completed(tally, draws > 0 ? [...labels.known, ...sample] : []),
      this.measure && knownFrom(this.measure),
    );
  }

  /** A later frontier is shown only once one of its candidates has passed, or if none ever has. */
  noteFrontier(frontier: readonly Candidate[]): void {
    this.latestFrontier = frontier;
    if (!this.isMet) this.frontier = frontier;
  }

  noteUnproven(candidate: Candidate | undefined): void {
    if (candidate) this.verdicts.set(candidate, 'unproven');
  }

  /**
   * Takes a candidate that has passed, and measures it on the draws of its tests, or on the round's whole head. Any
   * candidate might pass, so each has its own `share` of the δ for that.
   */
  hold(candidate: Candidate, tests: readonly BettingTest[], share: number, head: Head | undefined): void {
    Object.assign(this, { rule: candidate.rule, held: candidate, isMet: true, sampled: head?.sample.length ?? 0 });
    if (this.latestFrontier.includes(candidate)) this.frontier = this.latestFrontier;
    this.verdicts.set(candidate, 'passed');
    const asking = tests[0].position.strata.filter(({ has }) => has(ASK));
    this.deferred = { rows: sum(asking.map(({ whole }) => whole.rows)), answered: 0, counted: 0 };
    const measures = tests.map((test) => {
      const { exact } = test.plan;
      const sample = head?.sample ?? test.sample;
      const draws = head ? sample.length : Math.ceil(EARLY_PASS * test.expectedDraws);
      const tally = this.tallyOf({
        strata: this.strataOf(test),
        draws,
        delta: (PROMISE_SHARES.tested * share) / tests.length,
      });
      tally.count(exact);
      if (head) tally.takeSample(sample, exact);
      else tally.takeInKeyOrder(sample, [...test.position.strata.map(({ rate }) => rate), 0]);
      return this.completed(tally, [...exact, ...sample]);
    });
    this.note(surestOf(measures));
  }

  /** Spends so many labels on the rule's rates. All earlier answers are counted exactly. */
  async *survey(draws: number, stage: number, seed: KeySeed): Asking {
    const { context, measure: earlier } = this;
    const { source, settings, labels } = context;
    const strata = await strataOf(this.rule, source, classCountOf(settings));
    const tally = this.tallyOf({ strata, draws, delta: PROMISE_SHARES.closing * roundShare(stage) });
    tally.count(labels.answers);
    yield* new Survey(context, tally, seed, EVEN_SHARE).draw(labels.answered + draws, () => false);
    this.note(surestOf([earlier, tally.measured]));
  }

  standing(): Standing<Rule> {
    const { objective, rule, isMet, reach, deferred, callsToFill } = this;
    const { source, settings, labels } = this.context;
    const [pledge, also] = objective.pledges;
    const ladder = this.frontier.map((candidate) => ({
      ...candidate.rates,
      ...(objective.defers && { precision: null, recall: null }),
      verdict: candidate === this.held ? ('returned' as const) : (this.verdicts.get(candidate) ?? 'untested'),
    }));
    for (; objective.defers && deferred.counted < labels.answers.length; deferred.counted++)
      deferred.answered += Number(predictionFor(rule, labels.answers[deferred.counted]) === ASK);
    return {
      rule,
      openRows: source.size.rows - labels.answers.length,
      ...statementFrom(this.measure, { ...emptyCertificate(settings), promiseMet: isMet }),
      checks: labels.checks,
      asOf: this.asOf,
      promise: { ...pledge, ...(also && { also }), met: isMet, ladder, ...(reach && { reach }) },
      ...(objective.defers && { deferredRows: deferred.rows, rowsToAsk: deferred.rows - deferred.answered }),
      ...(callsToFill && { callsToFill }),
      ...(this.seemsNoisy && !isMet && { seemsNoisy: true }),
    };
  }

  private tallyOf({ delta, ...terms }: Pick<RuleTerms, 'strata' | 'draws' | 'delta'>): RuleTally {
    const emphasis = this.objective.defers ? 'deferring' : 'promised';
    return new RuleTally(this.context, this.rule, {
      ...terms,
      delta: delta * this.context.settings.delta,
      emphasis,
      hasStages: false,
    });
  }

  /** With all answers counted that it has not `taken`. */
  private completed(tally: RuleTally, taken: readonly Answered[]): Measure {
    const ids = new Set(taken.map(({ id }) => id));
    tally.count(this.context.labels.answers.filter(({ id }) => !ids.has(id)));
    return tally.measured;
  }

  /** A test's own, and last the rows that it does not draw. */
  private strataOf({ position: { strata } }: BettingTest): CalledStratum[] {
    const { source, settings } = this.context;
    const calls = [...allLabels(classCountOf(settings)), ...(this.objective.defers ? [ASK] : [])];
    const own = strata.map(({ whole, region, has }) => ({ ...whole, region, calls: calls.filter(has) }));
    const isLeftOut = (call: Label): boolean => !strata.some(({ has }) => has(call));
    const rest = (part: 'rows' | 'weight'): number =>
      Math.max(0, source.size[part] - sum(own.map((stratum) => stratum[part])));
    const left = {
      rows: rest('rows'),
      weight: rest('weight'),
      region: regionOf(this.rule, isLeftOut),
      calls: calls.filter(isLeftOut),
    };
    return left.calls.length > 0 ? [...own, left] : own;
  }

  private note(measure: Measure, earlier?: Known): void {
    const { labels } = this.context;
    const promised = Object.fromEntries(
      (this.isMet ? this.objective.pledges : []).map(({ kind, target }): [string, Interval] =>
        kind === 'error' ? ['errorRate', [0, target]] : [kind, [target, 1]],
      ),
    );
    // The safe rule makes no mistake, but leaves the rows that fail without an answer.
    const isFlawless = this.rule === ASK && !labels.answers.some(({ label }) => label === FAILED);
    this.measure = narrowed(
      measure,
      promised,
      isFlawless ? { errorRate: [0, 0] } : this.rule === ASK ? undefined : earlier,
    );
    this.asOf = labels.answered;
  }
}
