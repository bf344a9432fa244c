import type { RowSource } from '../pool/bins.js';
import type { Region } from '../pool/region.js';
import { certificateOf } from '../run/certificate.js';
import type { Answered } from '../run/labels.js';
import type { RunSettings } from '../run/options.js';
import { LABELS_TO_FORECAST, type RuleLearner, type RunContext, type Standing, type Terms } from '../run/strategy.js';
import { Audit } from './audit.js';
import { BestLoss } from './best-loss/best-loss.js';
import { Checkpoints } from './checkpoints.js';
import { Committee } from './draws/booster.js';
import type { Schedule } from './draws/schedule.js';
import { Elimination } from './elimination/elimination.js';
import type { Space } from './elimination/tree-space.js';
import { Forecaster } from './forecast.js';
import { Prover } from './inequality/prover.js';
import { LabelTotalBounds } from './inequality/total-bound.js';
import type { LabelledRows } from './labelled-rows.js';
import type { Bounded } from './statement/claim.js';
import { Claims } from './statement/claims.js';
import { BestGuess } from './trials/best-guess.js';
import { Candidates } from './trials/candidates.js';
import type { Suggester } from './trials/suggester.js';
import { type Outlook, Trials } from './trials/trials.js';

/** An audit takes this share first, and the rest is spent as ever. */
const AUDIT_DELTA = 0.5;
/** How the learner's δ is spent. Where nothing is eliminated, the trials get that share too. */
const SHARES = { trials: 0.53, elimination: 0.39, least: 0.05, most: 0.02, totals: 0.01 };

/** Limits on one solve, in cells visited. More work buys tighter bounds and better fits with longer waits for a question. */
const WORK = { committee: 2e7, routine: 1e8, fit: 3e8, final: 1e9, hurried: 1e8 };

/** With fewer labels a committee's doubts say little. */
const LABELS_TO_BOOST = 40;
const MISTAKES_TO_JUDGE_A_REGION = 100;
/** Beside checks, the learner has only two thirds of the run's labels. */
const OWN_LABELS_TO_FORECAST = 0.6 * LABELS_TO_FORECAST;

/** What a run is about: a class, perhaps a guide through it, and perhaps a rule of the user's own to judge. */
export interface Subject<H> {
  space: Space<H>;
  guide?: Suggester<H>;
  audited?: H;
}

/**
 * The certified learner of docs/proofs/near-best.md. It takes answers in the schedule's order, and acts only at
 * checkpoints that are fixed by counts, so a run is a function of the table, the settings and the labels.
 */
export class Engine<H> implements RuleLearner<H> {
  /** Whether the run has proven its target, or has nothing more to ask. */
  isOver = false;

  private readonly space: Space<H>;
  private readonly prover: Prover<H>;
  private readonly committee: Committee<H>;
  private readonly bestGuess: BestGuess<H>;
  private readonly elimination: Elimination<H>;
  private readonly bestLoss: BestLoss<H>;
  private readonly claims: Claims<H>;
  private readonly trials: Trials<H>;
  private readonly candidates: Candidates<H>;
  private readonly labelTotals: LabelTotalBounds<H>;
  private readonly audit: Audit<H> | undefined;
  private fit!: H;
  private statement!: Bounded<H>;
  private readonly checkpoints: Checkpoints<H>;
  private readonly forecaster = new Forecaster();
  private forecast: [number, number] | undefined;
  private key = 0;
  private checkpoint = 0;
  private readonly source: RowSource;
  private readonly settings: RunSettings;

  constructor(
    private readonly context: RunContext & Terms,
    private readonly rows: LabelledRows<H>,
    { space, guide, audited }: Subject<H>,
    private readonly schedule: Schedule,
    uniform: () => number,
  ) {
    const { source, settings, deltaShare, budget, shouldStop } = context;
    const delta = settings.delta * deltaShare * (audited === undefined ? 1 : 1 - AUDIT_DELTA);
    this.space = space;
    this.source = source;
    this.settings = settings;
    this.checkpoints = new Checkpoints(rows);
    this.prover = new Prover(rows, space, shouldStop);
    this.committee = new Committee(rows);
    this.bestGuess = new BestGuess(rows, space, this.prover, this.committee, uniform);
    this.elimination = new Elimination(rows, delta * SHARES.elimination);
    this.bestLoss = new BestLoss(rows, source.size.weight, { least: delta * SHARES.least, most: delta * SHARES.most });
    this.claims = new Claims(source, rows, this.prover, this.bestLoss, settings);
    this.trials = new Trials(
      rows,
      settings,
      source.size.weight,
      delta * (SHARES.trials + (space.shrinks ? 0 : SHARES.elimination)),
      budget,
    );
    this.candidates = new Candidates(rows, guide, { budget, tolerance: settings.tolerance }, shouldStop);
    this.labelTotals = new LabelTotalBounds(rows, source.size.weight, delta * SHARES.totals);
    if (audited !== undefined)
      this.audit = new Audit(
        audited,
        rows,
        this.claims,
        settings,
        source.size.weight,
        settings.delta * deltaShare * AUDIT_DELTA,
      );
    this.bestLoss.totals.push(...this.labelTotals.totals, ...(this.audit ? [this.audit.ownLoss] : []));
  }

  async start(): Promise<void> {
    await this.review();
    await this.planOrEnd();
  }

  private get answered(): number {
    return this.context.labels.answered;
  }

  get region(): Region {
    return this.schedule.region;
  }

  standing(): Standing<H> {
    const { source, settings } = this;
    // A duel may have been won since the last statement, and "beaten" is about its winner.
    const statement = this.audit?.winningClaim ? this.restate() : this.statement;
    const certificate = certificateOf(statement, source.size.weight, settings);
    return {
      rule: statement.rule,
      certificate,
      openRows: Math.min(this.schedule.openAfter(this.answered).rows, source.size.rows - this.rows.count),
      forecast: this.isDecided ? undefined : this.forecast,
      audit: this.audit?.finding(),
    };
  }

  async advance(): Promise<void> {
    const slot = this.schedule.slots[this.answered - 1];
    const row = this.rows.add(this.context.labels.answers.at(-1) as Answered);
    const draw = slot.kind === 'draw' ? slot : undefined;
    this.elimination.take(row, draw);
    for (const trial of this.trials.live) trial.take(row, draw);
    this.audit?.take(row, draw);
    if (slot.kind === 'draw') {
      this.bestGuess.take(row);
      this.candidates.take(row);
      this.checkpoints.take(row, slot.boost);
      this.key = slot.key;
    }
    if (this.answered >= this.checkpoint) {
      this.bestLoss.catchUp(this.schedule.sample, this.key);
      if (this.checkpoints.isReviewDue) await this.review();
      await this.planOrEnd();
      this.updateForecast();
    }
  }

  /** A change only adds slots to those planned. */
  async replan(): Promise<void> {
    await this.planUpTo(this.checkpoint + this.context.labels.lookahead);
  }

  async conclude(isHurried: boolean): ReturnType<RuleLearner<H>['conclude']> {
    await this.chooseResult(isHurried);
    this.isOver ||= this.isDecided;
    return {
      ...this.standing(),
      totals: this.labelTotals.of(this.statement.rule, this.statement.loss, this.bestLoss.least),
    };
  }

  /** Whether the run has what it was started for. */
  private get isDecided(): boolean {
    return this.audit?.isDecided ?? this.statement.meetsTarget;
  }

  private async chooseResult(isHurried: boolean): Promise<void> {
    const work = isHurried ? WORK.hurried : WORK.final;
    this.bestLoss.catchUp(this.schedule.sample, this.key);
    if (!this.statement.meetsTarget) this.fit = await this.bestGuess.fit(this.key, Math.min(work, WORK.fit));
    await this.tighten(this.statement.meetsTarget ? WORK.routine : Math.min(work, WORK.fit));
    if (this.statement.meetsTarget || this.audit?.winningClaim) return;
    // The latest candidate has seen more labels than any frozen one. A better tree is worth a weaker bound.
    const { rule } = this.statement;
    const latest = await this.candidates.best(this.fit, work);
    if (!this.candidates.isClearlyBetter(latest, rule)) return;
    // A look along the way is not worth a scan. The checks then bound the excess.
    this.statement =
      isHurried && this.source.isRemote
        ? this.claims.statementOf({ rule: latest, excess: Infinity, overTarget: Infinity })
        : await this.claims.transfer(this.statement, latest, this.space.between(rule, latest));
  }

  private async planOrEnd(): Promise<void> {
    if (this.audit) await this.audit.tryToDecide();
    else if (!this.restate().meetsTarget) await this.claims.tryToCertify(this.trials.live);
    this.restate();
    if (!this.isDecided) {
      const next = this.answered + this.checkpoints.slotsToCheckpoint;
      await this.planUpTo(next + this.context.labels.lookahead);
      this.checkpoint = Math.min(next, this.schedule.slots.length);
      if (this.schedule.openAfter(this.answered).rows === 0) await this.settleExactly();
      else if (this.checkpoint > this.answered) return;
    }
    this.isOver = true;
  }

  private async planUpTo(wanted: number): Promise<void> {
    const { labels, budget } = this.context;
    const picks = await this.candidates.picks(wanted - labels.asked.length);
    // A run that goes on from a spent budget does up to there just what it did before.
    await this.schedule.planUpTo(
      this.answered < budget ? Math.min(wanted, budget) : wanted,
      await this.source.rowsById(picks),
    );
  }

  /** With no open row left, only the solver stands between the run and its target. */
  private async settleExactly(): Promise<void> {
    const { epsilon } = this.settings;
    await this.count(0, 4 * WORK.final);
    for (let attempt = 0; attempt < 4 && !this.isDecided && !this.context.shouldStop(); attempt++) {
      const slack = (this.rows.objective(this.statement.rule) * epsilon) / (1 + epsilon);
      await this.count(0, Infinity, this.audit && attempt > 0 ? 0 : slack / 2 / 4 ** attempt);
    }
  }

  private async count(openWeight: number, work: number, slack?: number): Promise<void> {
    const count = await this.claims.proveByCounting(openWeight, work, slack);
    this.audit?.count(count);
    this.restate();
  }

  private async review(): Promise<void> {
    await this.elimination.shrink(this.prover, WORK.fit);
    this.fit = await this.bestGuess.fit(this.key, WORK.fit);
    this.bestLoss.noteFit(this.fit, this.key);
    await this.tighten(WORK.routine);
    const outlook = this.outlook();
    if (this.trials.isDue(outlook)) {
      this.trials.open(
        this.trials.matters(outlook) ? await this.candidates.best(this.fit, WORK.fit) : this.fit,
        outlook,
      );
    }
    this.checkpoints.noteReview(this.space.openRegion([]));
    this.trials.retireEliminated(this.space);
    this.audit?.follow(this.trials.live);
    if (this.rows.count >= LABELS_TO_BOOST) await this.renewBoost();
    if (!this.space.shrinks) return;
    this.elimination.challengeWith(this.fit, this.checkpoints.recentErrorRate(this.fit));
    // A live trial's tree may have been eliminated, so the rows where it differs from survivors stay open.
    const onTrial = [...this.trials.live.map(({ claim }) => claim), ...(this.audit ? [this.audit] : [])];
    const region = this.space.openRegion(onTrial.map(({ rule }) => rule));
    if (this.checkpoints.claimScan(region, this.schedule.openAfter(this.answered).rows))
      await this.schedule.restrict(region);
  }

  private async renewBoost(): Promise<void> {
    const { schedule, trials, audit } = this;
    const candidates = [...trials.live.slice(-1).map(({ claim }) => claim.rule), ...(audit ? [audit.rule] : [])];
    schedule.booster.boost = this.committee.convene(
      await this.bestGuess.refit(WORK.committee),
      candidates,
      schedule.lastKey,
    );
  }

  private async tighten(work: number): Promise<void> {
    await this.bestLoss.tightenLeast(this.prover, work);
    await this.bestLoss.tightenMost(this.prover, work, this.checkpoints.isClosingRows || this.isOver);
    await this.claims.tightenExcess(this.trials.live, work);
    await this.audit?.tighten(work);
    const { weight } = this.schedule.openAfter(this.answered);
    const countsBetter = weight * this.rows.greatestPenalty < this.restate().excess;
    if (countsBetter || this.bestLoss.least < this.rows.objective(this.fit)) await this.count(weight, work);
    this.restate();
  }

  private updateForecast(): void {
    const { epsilon, tolerance } = this.settings;
    const open = this.schedule.openAfter(this.answered);
    if (this.audit || this.statement.meetsTarget || open.rows === 0 || this.key === 0) return;
    const goal = Math.max(epsilon * this.bestLoss.estimate(this.fit).rate, tolerance) * this.source.size.weight;
    const forecast = this.forecaster.forecast({
      labels: this.answered,
      key: this.key,
      open,
      boost: this.checkpoints.recentBoost,
      excess: this.statement.excess,
      goal,
    });
    if (this.answered >= OWN_LABELS_TO_FORECAST) this.forecast = forecast;
  }

  private outlook(): Outlook {
    const { wrong, rate } = this.bestLoss.estimate(this.fit);
    const openShareOfLoss =
      1 - this.checkpoints.shareOutside(this.space.openRegion([]), wrong.subarray(0, MISTAKES_TO_JUDGE_A_REGION));
    return {
      key: this.key,
      loss: rate * this.source.size.weight,
      openShareOfLoss,
      labels: this.answered,
    };
  }

  private restate(): Bounded<H> {
    const winner = this.audit?.winningClaim;
    this.statement = winner ? this.claims.statementOf(winner) : this.claims.best(this.trials.live, this.fit);
    return this.statement;
  }
}
