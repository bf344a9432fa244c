import { clamp, type Interval, within } from '../../base/interval.js';
import { type Head, holdOut, randomKnownCount } from '../../checks/known-random.js';
import { deriveKeySeed } from '../../pool/keys.js';
import type { KeySeed } from '../../pool/pool.js';
import { emptyCertificate, withoutLowEnd } from '../../run/certificate.js';
import { classCountOf } from '../../run/classes.js';
import type { Guesser } from '../../run/guide-inputs.js';
import { keySeedFor } from '../../run/key-seed.js';
import type { Asking, Labels } from '../../run/labels.js';
import { budgetsOf } from '../../run/options.js';
import { type Pledge, pledgesOf } from '../../run/promise.js';
import type { Certificate, Statement } from '../../run/statement.js';
import type { Standing } from '../../run/strategy.js';
import { type GuidedContext, LABELS_TO_FORECAST, type Strategy, strategyOf } from '../../run/strategy.js';
import { FILL_SHARES, roundShare } from '../../stats/shares.js';
import { bandsLike, type Ranking } from './bands.js';
import { ErrorRound } from './error-round.js';
import { estimatesOf } from './estimates.js';
import { FrozenGuide, guesserOf } from './frozen-guide.js';
import { HitShares } from './hit-shares.js';
import { firstPlanOf, type Plan } from './plan.js';
import { RateRound } from './rate-round.js';
import { type Aim, Teacher } from './teacher.js';

/** The share of a budget that teaches the guide, by what is promised. Further rounds get `again` of what is left. */
const LEARNING = {
  precision: 0.48,
  recall: 0.3,
  error: 0.75,
  again: 0.35,
};
/** The share of all labels that teaches the guide, where the others may be a random sample of the user's. */
const TAUGHT = { precision: 0.4, recall: 0.3, error: 0.4, none: 0.6 };
/** Near these chances such a promise tends to bind. A precision is about the top rows alone. */
const AIMS = {
  precision: {
    chance: 0.6,
    random: 1,
    spread: 0.25,
  },
  recall: {
    chance: 0.3,
    random: 1,
    spread: 0,
  },
};
/** If no cut-off passes, each 1 that is found is all gain. */
const SEARCH: Aim = { chance: 0.9999, random: 0, spread: 0 };
/** More labels than this make the guide slower, and hardly better. */
const MOST_LEARNING = 12_000;
/** For an error rate: the least labels to learn from, and more for each class. A poor guide is dearer on a large table. */
const LEAST_LEARNING = { labels: 30, perClass: 10, perRootOfRows: 0.2, forScore: 20 };
/**
 * The guide is frozen once the rows still to ask about are this share of the labels so far, since the test may show that
 * fewer are needed. By then the labels must be this share of the draws that a better guide could save.
 */
const FREEZING = { asks: 0.35, draws: 0.25 };
/** The guide learns again if, after so many draws, what is left seems this many times the labels so far. */
const THAWING = { draws: 60, left: 2 };
/** A statement is renewed when the labels have grown by this share. */
const RENEWAL = 0.04;
/** Learning may cut the rows to ask to a share that is the lower, the fewer labels the guide has, and the fewer for that bill. */
const FALLING_BILL = { perBill: 3, labels: 1200, limits: [0.1, 0.5] as Interval };

/** Gives every row a label. Each round freezes the guide, and has keys and a share of δ of its own. */
export class Filler {
  private rounds = 0;
  private errorRound: ErrorRound | undefined;
  private rateRound: RateRound | undefined;
  private shown: Omit<Standing<Guesser>, 'openRows'>;
  private readonly labels: Labels;
  private readonly pledge: Pledge | undefined;

  private constructor(
    private readonly context: GuidedContext,
    private readonly teacher: Teacher,
    private readonly seed: KeySeed,
    /** The part of the user's sample that is withheld for the first round. */
    private head: Head | undefined,
  ) {
    this.labels = context.labels;
    [this.pledge] = pledgesOf(context.settings);
    this.shown = { rule: guesserOf(teacher.freeze()), ...this.proven(false) };
  }

  static async start(context: GuidedContext): Promise<Strategy<Guesser>> {
    const { settings, subject } = context;
    const budgets = budgetsOf(settings);
    const runSeed = await keySeedFor(settings, [budgets[0], subject]);
    const [forGuide, forTests, forKnown] = await Promise.all(
      ['guide', 'tests', 'known'].map((use) => deriveKeySeed([runSeed, use])),
    );
    const kind = pledgesOf(settings)[0]?.kind ?? 'none';
    const allLabels = randomKnownCount(settings) + (kind !== 'error' ? budgets[0] : 0);
    const head = await holdOut(context, forKnown, TAUGHT[kind] * allLabels);
    const filler = new Filler(context, await Teacher.start(context, forGuide), forTests, head);
    const strategy = await strategyOf(filler.spend(budgets), () => filler.standing());
    return Object.assign(strategy, { conclude: () => filler.conclude() });
  }

  private standing(): Standing<Guesser> {
    const { source, labels } = this.context;
    const { certificate, asOf } = this.shown;
    // An answer that the statement has not seen may mend a mistake, so the error's lower end does not hold beside one.
    const isBehind = certificate && (asOf !== labels.answered || labels.waiting > 0);
    return {
      ...this.shown,
      ...(isBehind && { certificate: withoutLowEnd(certificate) }),
      checks: labels.checks,
      openRows: source.size.rows - labels.answers.length,
    };
  }

  /** A run that was cut short before any freeze still has a guide. */
  private async conclude(): Promise<Standing<Guesser>> {
    if (!this.errorRound && !this.rateRound) {
      await this.teacher.renew(1);
      await (this.isForRate ? this.startRateRound(0) : this.startErrorRound(0));
    }
    await this.restate();
    return this.standing();
  }

  private get isForRate(): boolean {
    return this.pledge !== undefined && this.pledge.kind !== 'error';
  }

  private get spent(): number {
    return this.labels.asked.length;
  }

  private get nextDelta(): number {
    return this.context.settings.delta * roundShare(this.rounds);
  }

  /** Not even a perfect guide passes the next test with fewer. */
  private get unavoidableDraws(): number {
    return -Math.log(this.nextDelta) / Number(this.pledge?.target);
  }

  /** Under each budget in turn. Up to its end, a run does not depend on the budgets after it. */
  private async *spend(budgets: readonly number[]): Asking {
    const { source, labels } = this.context;
    for (const given of budgets) {
      const budget = Math.min(given, source.size.rows - labels.known.length);
      if (this.rounds > 0 && budget <= this.spent) continue;
      if (!this.pledge) yield* this.measure(budget);
      else if (this.pledge.kind === 'error') yield* this.proveError(this.pledge.target, budget, given);
      else yield* this.proveRate(this.pledge.kind, budget);
      await this.restate();
    }
  }

  private async *measure(budget: number): Asking {
    yield* this.learnUpTo(this.spent + LEARNING.error * (budget - this.spent));
    const round = await this.startErrorRound(budget - this.spent);
    while (yield* round.step(budget)) await this.restateIfDue();
  }

  /** `given` is the budget, even if it is more than the table has. */
  private async *proveError(target: number, budget: number, given: number): Asking {
    const { errorRound: earlier } = this;
    for (let round = earlier?.isCutOff && !earlier.isMet ? undefined : earlier; !round?.isMet && !round?.isLost; ) {
      if (!round || this.isFrozenTooEarly(round, budget)) {
        if (round) yield* round.drain();
        if (round?.isMet) break;
        yield* this.learnWhileItPays(
          target,
          given > budget ? budget : this.spent + LEARNING.error * (budget - this.spent),
        );
        round = await this.startErrorRound(budget - this.spent);
      } else if (yield* round.step(budget)) await this.restateIfDue();
      else break;
    }
    yield* (this.errorRound as ErrorRound).drain();
  }

  private async *proveRate(kind: keyof typeof AIMS, budget: number): Asking {
    for (let tries = 0; tries < 2; tries++) {
      const share = LEARNING[this.rounds === 0 ? kind : 'again'];
      const taught = this.rounds === 0 ? this.labels.known.length : 0;
      yield* this.learnUpTo(this.spent + share * (budget - this.spent + taught) - taught, AIMS[kind]);
      const round = await this.startRateRound(budget - this.spent);
      yield* round.test(budget);
      if (round.held || budget - this.spent < budget / 2) break;
    }
    const round = this.rateRound as RateRound;
    if (round.held || kind === 'recall') return yield* round.improve(budget);
    yield* this.learnUpTo(budget, SEARCH);
    yield* (await this.startRateRound(0)).improve(budget);
  }

  /** Nothing is asked while known rows are withheld. */
  private async *learnUpTo(labels: number, aim?: Aim): Asking {
    if (this.head) return;
    const end = Math.min(Math.floor(labels), this.spent + MOST_LEARNING - this.labels.answers.length);
    while (this.spent < end && (yield* this.teacher.teach(end - this.spent, aim))) this.noteLearning();
    yield* this.teacher.finish();
  }

  private async *learnWhileItPays(target: number, labels: number): Asking {
    const { teacher, context } = this;
    const { answers } = this.labels;
    const end = Math.min(Math.floor(labels), this.spent + MOST_LEARNING - answers.length);
    const least = leastLearningFor(context);
    const planNow = (): Plan =>
      firstPlanOf(
        bandsLike(teacher.standins('doubt')),
        { exact: answers, randomAnswers: teacher.randomAnswers },
        target,
        this.nextDelta * FILL_SHARES.test,
      );
    if (this.head) {
      const { known } = this.labels;
      if (end < known.length || planNow().asks <= FREEZING.asks * known.length) return;
      // The guide has so much to learn that the whole sample serves best as its lessons.
      this.release();
      await teacher.renew(1);
    }
    while (this.spent < end) {
      const { asks, draws } = planNow();
      const have = answers.length + this.labels.waiting;
      if (have >= least && asks <= FREEZING.asks * have && have >= FREEZING.draws * (draws - this.unavoidableDraws))
        break;
      // No guide can make up for failed rows.
      if (have >= least && new HitShares([], teacher.randomAnswers).failed >= target) break;
      const kept = clamp(
        Math.max((FALLING_BILL.perBill * have) / asks, have / FALLING_BILL.labels),
        FALLING_BILL.limits,
      );
      this.noteLearning([kept * asks + draws, asks + draws]);
      if (!(yield* teacher.teach(end - this.spent))) break;
    }
    yield* teacher.finish();
  }

  /** A further round takes more draws, as it has less of δ. */
  private isFrozenTooEarly({ plan, drawn, isInDoubt }: ErrorRound, budget: number): boolean {
    const { length } = this.labels.answers;
    const isDear =
      plan.asks + plan.draws - this.unavoidableDraws > THAWING.left * length && budget - this.spent > length;
    return drawn >= THAWING.draws && length < MOST_LEARNING / 2 && isDear && !isInDoubt;
  }

  private async freeze(ranking: Ranking, mostAsked: number): Promise<{ guide: FrozenGuide; delta: number }> {
    const delta = this.nextDelta;
    return {
      guide: await FrozenGuide.of(
        this.teacher,
        ranking,
        await deriveKeySeed([this.seed, this.rounds++]),
        mostAsked,
        this.head,
      ),
      delta,
    };
  }

  private async startErrorRound(room: number): Promise<ErrorRound> {
    const { guide, delta } = await this.freeze('doubt', Math.ceil(1.5 * (this.shown.forecast?.[1] ?? 0)));
    this.errorRound = new ErrorRound(this.context, guide, this.pledge?.target, delta, room);
    this.release();
    await this.restate();
    return this.errorRound;
  }

  /** An earlier round's output stands until a cut-off that seems better has passed. */
  private async startRateRound(room: number): Promise<RateRound> {
    const { guide, delta } = await this.freeze('one', 0);
    const toBeat = this.rateRound?.held?.utility ?? 0;
    const round: RateRound = new RateRound(this.context, guide, this.pledge as Pledge, delta, room, toBeat, () => {
      this.rateRound = round;
      return this.restate();
    });
    if (!this.rateRound?.held) this.rateRound = round;
    this.release();
    await this.restate();
    return round;
  }

  /** Once a round is fixed, it takes each answer only at its turn. */
  private release(): void {
    this.labels.release();
    this.head = undefined;
  }

  private noteLearning(left?: Interval): void {
    const forecast = left && this.labels.answered >= LABELS_TO_FORECAST ? (left.map(Math.ceil) as Interval) : undefined;
    const rule = this.errorRound || this.rateRound ? this.shown.rule : guesserOf(this.teacher.freeze());
    this.shown = { ...this.shown, rule, forecast };
  }

  private async restateIfDue(): Promise<void> {
    if (this.labels.answered >= (1 + RENEWAL) * (this.shown.asOf ?? 0)) await this.restate();
  }

  private async restate(): Promise<void> {
    const { errorRound, rateRound, labels, context } = this;
    const { guide } = (errorRound ?? rateRound) as ErrorRound | RateRound;
    await guide.catchUp();
    const calls = await rateRound?.calls();
    const hasOne = (): boolean => labels.answers.some(({ label, weight }) => label === 1 && weight > 0);
    const isMet = errorRound ? errorRound.isMet : rateRound?.held !== undefined || hasOne();
    const { classes, estimate } = estimatesOf(guide, calls, labels.answers, {
      classCount: classCountOf(context.settings),
      randomRows: guide.randomAnswers.length,
    });
    const proven = this.proven(isMet, errorRound?.errorRate);
    const { errorRate, precision, recall } = proven.certificate as Certificate;
    const left = errorRound && this.pledge && !isMet ? errorRound.plan.asks + errorRound.plan.draws : 0;
    this.shown = {
      rule: guide.guesser(calls?.least),
      ...proven,
      classes: classes.with(1, { ...classes[1], recall: within(classes[1].recall, recall ?? [0, 1]) }),
      estimate: {
        errorRate: within(estimate.errorRate, errorRate),
        precision: within(estimate.precision, precision ?? [0, 1]),
        recall: within(estimate.recall, recall ?? [0, 1]),
      },
      asOf: labels.answered,
      ...(left > 0 && { forecast: [Math.ceil(0.8 * left), Math.ceil(1.25 * left)] }),
    };
  }

  private proven(isMet: boolean, errorRate: Interval = [0, 1]): Pick<Statement, 'certificate' | 'promise'> {
    const { pledge } = this;
    const certificate = { ...emptyCertificate(this.context.settings), errorRate };
    if (!pledge) return { certificate };
    const promised = pledge.kind !== 'error' && { [pledge.kind]: [isMet ? pledge.target : 0, 1] };
    return { certificate: { ...certificate, ...promised, promiseMet: isMet }, promise: { ...pledge, met: isMet } };
  }
}

/** A lone score has only a cut-off to find. */
function leastLearningFor({ inputs, settings, source }: GuidedContext): number {
  const { labels, perClass, perRootOfRows, forScore } = LEAST_LEARNING;
  const classCount = classCountOf(settings);
  const isScore =
    classCount === 2 && inputs.scores.length === 1 && inputs.types.length + inputs.dimensions.length === 1;
  return isScore ? forScore : labels + perClass * classCount + perRootOfRows * Math.sqrt(source.size.rows);
}
