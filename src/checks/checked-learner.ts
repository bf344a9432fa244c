import { sum } from '../base/doubles.js';
import { fallingShare } from '../base/falling-share.js';
import type { GuideContext } from '../guide/guide.js';
import { NOISY, seemsNoisy } from '../guide/noise.js';
import { expectedLossOf, stakesOf } from '../guide/pick.js';
import { deriveKeySeed } from '../pool/keys.js';
import type { KeySeed, RowId } from '../pool/pool.js';
import type { Region } from '../pool/region.js';
import { classCountOf } from '../run/classes.js';
import { keySeedFor } from '../run/key-seed.js';
import type { Answered, Asking, Labels } from '../run/labels.js';
import { LABELS_TO_FORECAST, type RuleLearner, type Standing, type Strategy, type Terms } from '../run/strategy.js';
import { isSameRule, type Rule } from '../tree/rule.js';
import { type Checking, Ledger, type Proposal } from './ledger.js';
import { lookAfter } from './looks.js';
import { Pace, type PaceSettings, type Spell } from './pace.js';
import { EVEN_SHARE, RuleTally, type RuleTerms, strataOf, wholeStratumOf } from './rule-tally.js';
import { Slots } from './slots.js';
import { PAST_BUDGET, Survey } from './survey.js';

type Context = GuideContext & { settings: PaceSettings };

/** In an audit the user's rule is what matters most. */
const AUDITED_SHARE = 0.75;
/** Precision stays unknown unless about this share of the checks are rows that are called 1. Only so many are added for that. */
const CALLED = { share: 0.2, most: 40 };
/** With fewer answers of one of two classes, a rule still has much to learn. */
const FEW_ANSWERS = 40;
/** The labels that the learner gets before the next decision on freezing its rule. */
const EXTENSION = { least: 16, share: 0.1 };
/** A later rule takes a frozen one's place if it seems to lose less than this share of it. */
const CLEARLY_BETTER = 0.97;
const FOR_PRECISION = 4;
const SHARPNESS = 2;

/** Runs a learner beside checks. It gets a view of the store, keys of its own, and no budget but its part of the first. */
export async function withChecks<H, Given extends Context>(
  context: Given,
  start: (context: Given & Terms) => Promise<RuleLearner<H>>,
  checking: Checking<H>,
): Promise<Strategy<H>> {
  const { source, settings, subject, labels } = context;
  const pace = new Pace(
    checking.ruleOf ? settings : { ...settings, checkShare: 0 },
    source.size.rows - labels.known.length,
  );
  const runSeed = await keySeedFor(settings, [pace.budgets[0], subject]);
  const [seed, checkSeed] = await Promise.all(['learner', 'checks'].map((use) => deriveKeySeed([runSeed, use])));
  const view = labels.view();
  const learner = await start({
    ...context,
    settings: { ...settings, earlierBudgets: [], budget: undefined },
    labels: view,
    deltaShare: pace.shares.certificate,
    budget: pace.learnerBudget,
    seed,
  });
  return new CheckedLearner(context, learner, view, pace, { ...checking, seed: checkSeed }).start();
}

/** One budget's part of a run. */
interface Stage extends Spell {
  ordinal: number;
  budget: number;
  seed: KeySeed;
  slots: Slots;
  /** The run's labels before its first slot, and how many slots have had their answers used. */
  start: number;
  done: number;
  /** The checks that its slots should hold by now. */
  checksDue: number;
}

/**
 * Under each budget the learner first asks beside checks, and then its rule is frozen and surveyed. It hears of no check,
 * so given its keys and the earlier stages, each rule that a stage measures is fixed.
 */
export class CheckedLearner<H> implements Strategy<H> {
  isOver = false;
  private readonly ledger: Ledger<H>;
  private readonly work: Asking;
  /** Only while the learner asks. */
  private stage: Stage | undefined;
  /** How many of the learner's questions have had a slot. */
  private learnerSlots = 0;
  private proposal: { after: number; standing: Proposal<H> } | undefined;
  private frozen: { proposal: Proposal<H>; rule: Rule; tally: RuleTally; survey: Survey } | undefined;

  constructor(
    private readonly context: Context,
    private readonly learner: RuleLearner<H>,
    private readonly view: Labels,
    private readonly pace: Pace,
    private readonly checking: Checking<H> & { seed: KeySeed },
  ) {
    this.ledger = new Ledger(context, checking);
    this.work = this.spend();
  }

  async start(): Promise<this> {
    await this.advance();
    return this;
  }

  get region(): Region | undefined {
    return this.learner.region;
  }

  standing(): Standing<H> {
    const { stage, view, learner } = this;
    const { answered } = this.context.labels;
    const { openRows, forecast } = learner.standing();
    const { forecast: _, ...shown } = this.ledger.shown;
    // Past its first labels, about one question in five is a check at the most.
    const beside = this.pace.hasChecks ? Math.min(1.25, answered / view.answered) : 1;
    const isDue = forecast && answered >= LABELS_TO_FORECAST;
    return {
      ...shown,
      openRows,
      ...(isDue && { forecast: [Math.floor(forecast[0]), Math.ceil(beside * forecast[1])] }),
      ...(stage && stage.ordinal === 0 && { renewedAt: Math.min(lookAfter(answered).at, stage.end) }),
    };
  }

  async advance(): Promise<void> {
    this.isOver = Boolean((await this.work.next()).done);
  }

  async replan(): Promise<void> {
    this.view.lookahead = this.context.labels.lookahead;
    if (!this.learner.isOver) await this.learner.replan?.();
    await (this.stage ? this.plan(this.stage) : this.frozen?.survey.plan());
  }

  /** Up to its end, a run does not depend on the budgets after it. */
  private async *spend(): Asking {
    const { labels, source } = this.context;
    const { pace, ledger, view } = this;
    for (const [ordinal, budget] of pace.budgets.entries()) {
      if (ordinal > 0 && budget <= labels.answered) continue;
      if (this.frozen) {
        const { tally, survey } = this.frozen;
        tally.aimAt(budget - labels.answered);
        yield* survey.draw(Math.min(budget, labels.asked.length), () => false);
      }
      const seed = await deriveKeySeed([this.checking.seed, ordinal]);
      const slots = new Slots(labels, (except) => source.drawOrder(seed, except));
      const start = labels.answered;
      const spell = pace.spellFor(budget, start, view.answered);
      const stage = { ...spell, ordinal, budget, seed, slots, start, done: 0, checksDue: 0 };
      if (ordinal === 0) await this.look(stage, await this.propose(true), 0);
      // Rows that were planned past the last budget may fill this one.
      if (labels.waiting === 0) yield* this.learn(stage);
      // The checks alone have ended the run, at a look. They would have had a say in which rule is frozen.
      if (ledger.isEnough && !this.learner.isOver) return;
      if (yield* this.survey(stage)) return;
    }
  }

  private async *learn(stage: Stage): Asking {
    const { learner, view, ledger } = this;
    const { labels } = this.context;
    this.stage = stage;
    while (!ledger.isEnough || learner.isOver) {
      await this.plan(stage);
      const slot = stage.slots.list[stage.done];
      if (!slot) break;
      while (slot.questions > labels.answered) yield;
      if (slot.id !== undefined && !learner.isOver) {
        view.take((labels.answerFor(slot.id as RowId) as Answered).label);
        await learner.advance();
      }
      const { at, share } = lookAfter(stage.start + stage.done++);
      const proposal = at === stage.start + stage.done && !learner.isOver ? await this.propose(true) : undefined;
      yield* this.haltIfStopped();
      if (proposal) await this.look(stage, proposal, share * this.pace.shares.regular);
    }
    this.stage = undefined;
  }

  private async plan(stage: Stage): Promise<void> {
    const { learner, view, pace } = this;
    const { slots } = stage;
    const openShare = learner.standing().openRows / Math.max(1, this.context.source.size.rows - view.answers.length);
    while (!learner.isOver && stage.start + slots.list.length < stage.end) {
      if (this.learnerSlots >= stage.enough) {
        if (view.answered < this.learnerSlots || !this.isWorthGoingOn(stage)) return;
        stage.enough =
          view.answered + Math.max(EXTENSION.least, view.lookahead, Math.floor(EXTENSION.share * view.answered));
      }
      const checksDue = stage.checksDue + pace.checkShare(stage.budget, slots.checks, openShare);
      if (slots.checks + 1 <= checksDue + 1e-9) await slots.addCheck();
      else if (this.learnerSlots < view.asked.length) await slots.addForLearner(view.asked[this.learnerSlots++]);
      else return;
      stage.checksDue = checksDue;
    }
  }

  /** Whether its proof seems within reach of the stage, or a class has hardly been seen. That owes nothing to the checks. */
  private isWorthGoingOn({ start, done, end, ordinal }: Stage): boolean {
    const { forecast } = this.learner.standing();
    if (forecast && Math.sqrt((forecast[0] + 1) * forecast[1]) <= 0.8 * (end - start - done)) return true;
    const isRare = (own: number): boolean =>
      this.view.answers.filter(({ label }) => label === own).length < FEW_ANSWERS;
    return (ordinal === 0 || done > 0) && (isRare(0) || isRare(1));
  }

  /** Measures the learner's rule, and the user's, on the stage's checks so far. */
  private async look(stage: Stage, proposal: Proposal<H>, share: number): Promise<void> {
    const { ruleOf, audited } = this.checking;
    const measured = async (rule: Rule, part: number): Promise<RuleTally> =>
      this.tallyOf(stage, rule, { delta: share * part, strata: await this.strataAtLook(rule) });
    const own = ruleOf && (await measured(ruleOf(proposal.rule), audited === undefined ? 1 : 1 - AUDITED_SHARE));
    const ofUser = audited === undefined ? undefined : await measured(audited, AUDITED_SHARE);
    this.ledger.note(proposal, { own, audited: ofUser }, stage.ordinal > 0 && this.pace.hasChecks);
  }

  /** Sizing each rule would take a scan. Without checks, a precision rests on that size. */
  private async strataAtLook(rule: Rule): Promise<RuleTerms['strata']> {
    const { source, settings } = this.context;
    return this.pace.hasChecks ? wholeStratumOf(rule, source) : strataOf(rule, source, classCountOf(settings));
  }

  /** `delta` is a share, and `draws` are those to come after the stage's checks. */
  private tallyOf(
    { slots, done }: Stage,
    rule: Rule,
    terms: Pick<RuleTerms, 'delta' | 'strata'> & Partial<RuleTerms>,
  ): RuleTally {
    const { own, sample, checks } = slots.partsOf(done);
    const tally = new RuleTally(this.context, rule, {
      emphasis: 'forError',
      hasStages: false,
      ...terms,
      delta: terms.delta * this.context.settings.delta,
      draws: checks + (terms.draws ?? 0),
    });
    tally.count([...slots.before, ...own]);
    tally.takeInKeyOrder(sample);
    return tally;
  }

  /** Freezes the rule that matters most, and gives it the rest of the stage. True if the run is over. */
  private async *survey(stage: Stage): Asking<boolean> {
    const { context, pace, ledger, learner } = this;
    const { source, settings, labels } = context;
    const { ruleOf, audited } = this.checking;
    const { ordinal, budget, slots, done } = stage;
    const proposal = await this.propose(false);
    yield* this.haltIfStopped();
    const isFinal = budget === Infinity || (learner.isOver && ledger.meetsTarget(proposal));
    if (!ruleOf || !pace.hasChecks) {
      await this.look(stage, proposal, 0);
      return isFinal || ledger.isEnough;
    }
    const share = ordinal === 0 ? pace.shares.frozen : pace.shares.later * fallingShare(ordinal - 1, 0.5);
    const rule = audited ?? ruleOf(proposal.rule);
    const { own, sample, checks } = slots.partsOf(done);
    const kept = this.frozen && !(done > 0 && (await this.replaces(rule, isFinal))) ? this.frozen : undefined;
    const strata = kept?.tally.strata ?? (await strataOf(rule, source, classCountOf(settings)));
    const calledShare = strata.length > 2 ? 0 : strata[1].weight / source.size.weight;
    const forPrecision = calledShare > 0 ? Math.min(CALLED.most, Math.floor((CALLED.share - calledShare) * checks)) : 0;
    const closing = Math.max(
      0,
      forPrecision,
      pace.checksAtEnd(budget, this.view.answered) - checks - (kept?.tally.drawn.length ?? 0),
    );
    const draws = Math.min(budget - stage.start - done, isFinal ? closing : Infinity);
    if (kept) {
      kept.tally.aimAt(checks + draws);
      kept.tally.count(own);
      kept.tally.takeInKeyOrder(sample);
    }
    const delta = share * (audited === undefined ? 1 : AUDITED_SHARE);
    const tally =
      kept?.tally ?? this.tallyOf(stage, rule, { strata, delta, draws, emphasis: 'forAll', hasStages: !isFinal });
    // A few closing draws do most for a rare prediction.
    const evenShare = isFinal && closing === forPrecision ? FOR_PRECISION : EVEN_SHARE;
    const survey = kept?.survey ?? new Survey(context, tally, await deriveKeySeed([stage.seed, 'survey']), evenShare);
    const isOlder = kept && audited === undefined && !isSameRule(kept.rule, rule);
    const frozen = { proposal: isOlder ? kept.proposal : proposal, rule: kept?.rule ?? rule, tally, survey };
    this.frozen = frozen;
    const found = ruleOf(proposal.rule);
    const ofTree =
      audited === undefined
        ? tally
        : this.tallyOf(stage, found, { delta: share - delta, strata: wholeStratumOf(found, source) });
    ledger.noteLeast(proposal);
    const restate = (): boolean => {
      ledger.note(frozen.proposal, { own: ofTree, ...(audited !== undefined && { audited: tally }) }, ordinal > 0);
      return !isFinal && ledger.isEnough;
    };
    const end = Math.min(budget, labels.answered + draws);
    const isEnough = yield* survey.draw(end, restate, isFinal ? 0 : PAST_BUDGET);
    await this.noteNoise(survey, ruleOf(ledger.shown.rule));
    return isEnough || isFinal;
  }

  /** Only a rule that is often wrong is worth the guide's time. */
  private async noteNoise(survey: Survey, rule: Rule): Promise<void> {
    const { ledger } = this;
    const { estimate, certificate } = ledger.shown;
    if (!(Number(estimate?.errorRate ?? certificate?.errorRate[0]) > NOISY.errorRate)) return;
    const { chances, sample } = await survey.guide();
    // The guide knows its own lessons by heart.
    const weights = sample.standsFor.map((weight, row) => (this.context.labels.has(sample.ids[row]) ? 0 : weight));
    const stakes = chances.map((own) => own.map((chance, row) => chance * weights[row]));
    const errorRate = expectedLossOf(rule, sample, stakes) / sum(weights);
    if (seemsNoisy(chances, weights, errorRate)) ledger.shown = { ...ledger.shown, seemsNoisy: true };
  }

  /** Whether this rule takes the frozen one's place. All answers may have a say, as each survey has its own δ. */
  private async replaces(rule: Rule, isFinal: boolean): Promise<boolean> {
    const frozen = this.frozen as NonNullable<typeof this.frozen>;
    if (isSameRule(frozen.rule, rule)) return false;
    if (isFinal) return true;
    const guide = await frozen.survey.guide();
    const stakes = stakesOf(guide, SHARPNESS);
    const [older, latest] = [frozen.rule, rule].map((own) => expectedLossOf(own, guide.sample, stakes));
    return latest < CLEARLY_BETTER * older;
  }

  private async propose(isHurried: boolean): Promise<Proposal<H>> {
    const after = this.view.answered;
    if (this.proposal?.after !== after) this.proposal = { after, standing: await this.learner.conclude(isHurried) };
    return this.proposal.standing;
  }

  /** Once a solve may have been cut short, rules depend on when that was, so nothing more is measured. */
  private async *haltIfStopped(): Asking {
    while (this.context.shouldStop()) yield;
  }
}
