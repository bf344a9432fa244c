import type { RowSource } from '../pool/bins.js';
import { rowsInRegion } from '../pool/match.js';
import type { RowId } from '../pool/pool.js';
import { certificateOf } from '../run/certificate.js';
import type { Method, Standing } from '../run/method.js';
import type { RunSettings } from '../run/settings.js';
import type { Row } from '../table/table.js';
import type { Label } from '../tree/rule.js';
import { BestLoss } from './best-loss.js';
import type { Statement } from './claim.js';
import { Elimination } from './elimination.js';
import { Fitter } from './fitter.js';
import type { LabelledRows } from './labelled-rows.js';
import { Ledger } from './ledger.js';
import { Prover } from './prover.js';
import type { Schedule } from './schedule.js';
import type { Space } from './space.js';
import { Trial } from './trial.js';

/** How δ is spent. Where nothing is eliminated, the trials get that share too. */
const DELTA = { trials: 0.5, elimination: 0.3, least: 0.1, most: 0.1 };
/** What a new trial gets of the trials' unspent δ, if it can hope to end the run and if not. */
const TRIAL_SHARE = { hopeful: 0.25, early: 0.03 };
/** A trial is hopeful once the draws so far would show this many mistakes of a tree that just misses the target. */
const HOPEFUL_MISTAKES = 2;
const LIVE_TRIALS = 3;

/** Checkpoints and reviews come each time the draws have grown by a share, but no closer than this. */
const LEAST_STEP = 8;
const GROWTH = { checkpoint: 0.025, review: 0.12, reviewOfWholeClass: 0.4 };
const WORK = { routine: 1e8, fit: 3e8, final: 1e9, hurried: 1e8 };

/** The more open rows there are, the larger the share that a scan of them must be expected to close. */
const WORTHWHILE_SHRINK = { perRow: 1e-6, most: 0.1 };
const RECENT_DRAWS = 64;

/**
 * The certified learner of docs/guarantee.md. It takes answers in the schedule's order, and acts only at
 * checkpoints that are fixed by counts, so a run is a function of the table, the settings and the labels.
 */
export class Engine<H> implements Method<H> {
  readonly notes = [];
  /** How many slots have been answered. */
  answered = 0;
  /** Whether the run has proven its target, or has nothing more to ask. */
  isOver = false;

  private readonly prover: Prover<H>;
  private readonly fitter: Fitter<H>;
  private readonly elimination: Elimination<H>;
  private readonly bestLoss: BestLoss<H>;
  private readonly ledger: Ledger<H>;
  private trials: Trial<H>[] = [];
  private unspentDelta: number;
  private fit!: H;
  private statement!: Statement<H>;
  /** Positions in `rows` of the draws. */
  private readonly draws: number[] = [];
  private key = 0;
  private checkpoint = 0;
  private readonly last = { review: 0, restriction: 0, trialKey: 0 };

  constructor(
    private readonly source: RowSource,
    private readonly rows: LabelledRows<H>,
    private readonly space: Space<H>,
    private readonly schedule: Schedule,
    private readonly settings: RunSettings,
    private readonly shouldStop: () => boolean,
  ) {
    const { delta } = settings;
    this.prover = new Prover(rows, space, shouldStop);
    this.fitter = new Fitter(rows, space, this.prover);
    this.elimination = new Elimination(rows, delta * DELTA.elimination);
    this.bestLoss = new BestLoss(rows, source.size.weight, { least: delta * DELTA.least, most: delta * DELTA.most });
    this.ledger = new Ledger(source, rows, this.prover, this.bestLoss, settings);
    this.unspentDelta = delta * (DELTA.trials + (space.shrinks ? 0 : DELTA.elimination));
  }

  async start(): Promise<void> {
    await this.review();
    await this.planOrEnd();
  }

  get planned(): number {
    return this.schedule.slots.length;
  }

  idAt(position: number): RowId {
    return this.schedule.slots[position].row.id;
  }

  rowAt(position: number): Row {
    return this.schedule.slots[position].row.row;
  }

  standing(): Standing<H> {
    const { statement, source, settings } = this;
    const certificate = certificateOf(statement, source.size.weight, settings);
    return {
      rule: statement.rule,
      certificate,
      isCertified: statement.meetsTarget,
      openRows: this.schedule.openAfter(this.answered).rows,
    };
  }

  async take(label: Label | null): Promise<void> {
    const { row: drawn, gap } = this.schedule.slots[this.answered++];
    const row = this.rows.add(drawn, label);
    this.elimination.take(row, gap);
    for (const trial of this.trials) trial.take(row, gap);
    if (gap !== undefined) {
      this.fitter.take(row);
      this.draws.push(row);
      this.key = drawn.key;
    }
    if (this.answered < this.checkpoint) return;
    this.bestLoss.catchUp(this.schedule.sample);
    const growth = this.space.shrinks ? GROWTH.review : GROWTH.reviewOfWholeClass;
    if (
      this.draws.length >=
      this.last.review + Math.max(LEAST_STEP, growth * this.last.review, this.rows.count / 100)
    ) {
      await this.review();
    }
    await this.planOrEnd();
  }

  async conclude(isHurried: boolean): Promise<Standing<H>> {
    const work = isHurried ? WORK.hurried : WORK.final;
    this.bestLoss.catchUp(this.schedule.sample);
    if (!this.statement.meetsTarget) this.fit = await this.fitter.fit(this.key, work);
    await this.tighten(this.statement.meetsTarget ? WORK.routine : work);
    if (this.statement.meetsTarget) return this.standing();
    // The latest fit has seen more labels than any frozen tree. It is worth a bound that is up to twice as large.
    const latest = await this.ledger.transfer(
      this.statement,
      this.fit,
      this.space.between(this.statement.rule, this.fit),
    );
    if (latest.excess <= 2 * this.statement.excess) this.statement = latest;
    return this.standing();
  }

  private async planOrEnd(): Promise<void> {
    const { budget = Infinity, lookahead } = this.settings;
    if (!this.restate().meetsTarget) await this.ledger.tryToCertify(this.trials);
    if (!this.restate().meetsTarget) {
      const next = this.answered + Math.max(LEAST_STEP, Math.floor(GROWTH.checkpoint * this.draws.length));
      await this.schedule.planUpTo(Math.min(budget, next + lookahead));
      this.checkpoint = Math.min(next, this.schedule.slots.length);
      if (this.schedule.openAfter(this.answered).rows === 0) await this.settleExactly();
      else if (this.checkpoint > this.answered) return;
    }
    this.isOver = true;
  }

  /** With no open row left, only the solver stands between the run and its target. */
  private async settleExactly(): Promise<void> {
    const { epsilon } = this.settings;
    await this.ledger.proveByCounting(0, 4 * WORK.final);
    for (let attempt = 0; attempt < 4 && !this.restate().meetsTarget && !this.shouldStop(); attempt++) {
      const slack = (this.rows.totalLoss(this.statement.rule) * epsilon) / (1 + epsilon);
      await this.ledger.proveByCounting(0, Infinity, slack / 2 / 4 ** attempt);
    }
    this.restate();
  }

  private async review(): Promise<void> {
    this.last.review = this.draws.length;
    await this.elimination.shrink(this.prover, WORK.fit);
    this.fit = await this.fitter.fit(this.key, WORK.fit);
    this.bestLoss.noteFit(this.fit, this.key);
    await this.tighten(WORK.routine);
    if (this.key >= 2 * this.last.trialKey && this.rows.count > 0) this.openTrial();
    if (!this.space.shrinks) return;
    const recent = this.draws.slice(-RECENT_DRAWS);
    const mistakes = recent.filter((row) => this.rows.loss(this.fit, row) > 0).length;
    this.elimination.challengeWith(this.fit, (mistakes + 1) / (recent.length + 4));
    this.trials = this.trials.filter(({ claim }, i) => i === this.trials.length - 1 || this.space.contains(claim.rule));
    await this.closeRows();
  }

  private async tighten(work: number): Promise<void> {
    await this.bestLoss.tightenLeast(this.prover, work);
    await this.bestLoss.tightenMost(this.prover, work, this.space.shrinks);
    await this.ledger.tightenExcess(this.trials, work);
    const { weight } = this.schedule.openAfter(this.answered);
    const countsBetter = weight * this.rows.greatestPenalty < this.restate().excess;
    if (countsBetter || this.bestLoss.least < this.rows.totalLoss(this.fit))
      await this.ledger.proveByCounting(weight, work);
    this.restate();
  }

  private openTrial(): void {
    const { epsilon, tolerance } = this.settings;
    const targetRate = Math.max(epsilon * this.bestLoss.estimateRate(this.fit), tolerance) / this.rows.greatestPenalty;
    const isHopeful = targetRate * this.source.size.weight * this.key >= HOPEFUL_MISTAKES;
    const delta = this.unspentDelta * (isHopeful ? TRIAL_SHARE.hopeful : TRIAL_SHARE.early);
    this.unspentDelta -= delta;
    this.trials = [...this.trials, new Trial(this.rows, this.fit, epsilon, delta)].slice(-LIVE_TRIALS);
    this.last.trialKey = this.key;
  }

  /** A live trial's tree may have been eliminated since, so the rows where it differs from survivors stay open. */
  private async closeRows(): Promise<void> {
    const region = this.space.openRegion(this.trials.map(({ claim }) => claim.rule));
    const since = Uint32Array.from(this.draws.slice(this.last.restriction));
    const shrink = 1 - rowsInRegion(region, this.rows.values, since).length / since.length;
    const { rows: open } = this.schedule.openAfter(this.answered);
    if (!(shrink >= Math.min(WORTHWHILE_SHRINK.most, WORTHWHILE_SHRINK.perRow * open))) return;
    await this.schedule.restrict(region);
    this.last.restriction = this.draws.length;
  }

  private restate(): Statement<H> {
    this.statement = this.ledger.best(this.trials, this.fit);
    return this.statement;
  }
}
