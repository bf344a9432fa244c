import { z } from 'zod';
import { classOf, type Dataset, datasetOf, modelOf } from '../dataset.js';
import { InputError } from '../errors.js';
import { parseOptions, wholeNumber } from '../options.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import { type TableInput, toTable } from '../table/objects.js';
import type { Row } from '../table/table.js';
import { pause } from '../task.js';
import type { Model } from '../tree/model.js';
import type { Label } from '../tree/rule.js';
import { type Tree, treeFromRule } from '../tree/tree.js';
import { type Certificate, certificateOf } from './certificate.js';
import type { Engine } from './engine.js';
import type { Schedule } from './schedule.js';
import { setUp } from './set-up.js';
import { ANSWER, type Answer, LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from './settings.js';

export interface Question {
  id: RowId;
  row: Row;
}

export interface Status {
  /** True when no more rows will be asked about. Then call `finish`. */
  done: boolean;
  /** The distinct rows answered, skips included and known labels not. */
  labels: number;
  rows: number;
  /** The unlabelled rows that may still be drawn. */
  openRows: number;
  /** The tree of which the most is proven. Its splits are not yet merged or rounded. */
  tree: Tree;
  /** Null from a method that proves nothing. */
  certificate: Certificate | null;
}

export interface LearnResult {
  /** `certified` whenever the target is proven. `finished` is for an end without that proof and without a cause outside. */
  stopped: 'certified' | 'budget' | 'interrupted' | 'failed' | 'finished';
  /** Why the oracle failed, if it did. */
  failure?: string;
  /** The distinct rows answered, skips included and known labels not. */
  labels: number;
  skips: number;
  rows: number;
  openRows: number;
  seed: number;
  tree: Tree;
  certificate: Certificate | null;
  /** Every answer of this run, in the order of asking. */
  answers: { id: RowId; label: Label | null }[];
  model: Model;
}

/** A run that its caller drives. It does no I/O. */
export interface Learner {
  readonly columns: readonly ColumnReport[];
  /** Up to `count` rows that have not been handed out. None while the learner waits for answers, or when it is done. */
  ask(count?: number): Promise<Question[]>;
  /** Takes answers in any order and any grouping. If one is invalid, none is taken. */
  tell(answers: readonly Answer[]): Promise<void>;
  status(): Status;
  /** Ends the run, done or not, with the best tree so far and what is proven of it. */
  finish(): Promise<LearnResult>;
}

export async function createLearner(table: TableInput, options: LearnerOptions = {}): Promise<Learner> {
  const settings = parseOptions(LEARNER_OPTIONS, options);
  return CertifiedLearner.start(await datasetOf(toTable(table), settings), settings);
}

const ANSWERS = { answers: z.array(ANSWER, 'a list of answers') };
const COUNT = { count: wholeNumber(1) };
/** An interrupted run gets this share of the usual work for its last solves. */
const HURRIED = 0.1;

/** Stands between callers, who answer in any order, and the engine, which needs the schedule's. */
export class CertifiedLearner implements Learner {
  private readonly handedOut = new Set<RowId>();
  private readonly answers = new Map<RowId, Label | null>();
  /** The engine does one thing at a time. */
  private working: Promise<void> = Promise.resolve();
  private result: Promise<LearnResult> | undefined;

  private constructor(
    private readonly dataset: Dataset,
    private readonly settings: LearnerSettings,
    private readonly engine: Engine,
    private readonly schedule: Schedule,
    private readonly brake: { isOn: boolean },
  ) {}

  static async start(dataset: Dataset, settings: LearnerSettings, signal?: AbortSignal): Promise<CertifiedLearner> {
    const brake = { isOn: false };
    let isStarting = true;
    const { engine, schedule } = await setUp(
      dataset,
      settings,
      () => brake.isOn || (isStarting && Boolean(signal?.aborted)),
    );
    await engine.start();
    isStarting = false;
    return new CertifiedLearner(dataset, settings, engine, schedule, brake);
  }

  get columns(): readonly ColumnReport[] {
    return this.dataset.report;
  }

  async ask(count = 1): Promise<Question[]> {
    parseOptions(COUNT, { count });
    if (this.handedOut.size === this.schedule.slots.length) await this.working;
    if (this.result) return [];
    const slots = this.schedule.slots.slice(this.handedOut.size, this.handedOut.size + count);
    for (const { row } of slots) this.handedOut.add(row.id);
    return slots.map(({ row: { id, row } }) => ({ id, row }));
  }

  async tell(answers: readonly Answer[]): Promise<void> {
    if (this.result)
      throw new InputError('This run is finished. To use more answers, pass them as known to a new one.');
    const fresh = new Map<RowId, Label | null>();
    for (const { id, label } of parseOptions(ANSWERS, { answers }).answers) {
      if (!this.handedOut.has(id)) throw new InputError(`Row ${id} was not asked about. Pass such labels as known.`);
      const earlier = (fresh.has(id) ? fresh : this.answers).get(id);
      if (earlier !== undefined && earlier !== label)
        throw new InputError(`Row ${id} has two answers: ${earlier} and ${label}.`);
      fresh.set(id, label);
    }
    for (const [id, label] of fresh) this.answers.set(id, label);
    this.working = this.working.then(() => this.feedEngine());
    await this.working;
  }

  status(): Status {
    const { pool, bins } = this.dataset;
    const { statement, isOver, answered } = this.engine;
    return {
      done: this.result !== undefined || (isOver && this.answers.size === this.schedule.slots.length),
      labels: this.answers.size,
      rows: pool.size.rows,
      openRows: this.schedule.openAfter(answered).rows,
      tree: treeFromRule(bins.onTrueValues(statement.rule), pool.features),
      certificate: certificateOf(statement, pool.size.weight, this.settings),
    };
  }

  /** `failure` says why the oracle gave out. */
  finish(failure?: string): Promise<LearnResult> {
    this.result ??= this.conclude(failure);
    return this.result;
  }

  /** Cuts short the running solves, whose bounds stay true. Their trees then depend on timing, so betting ends. */
  hurry(): void {
    this.brake.isOn = true;
  }

  private async feedEngine(): Promise<void> {
    const { engine, schedule } = this;
    while (!this.brake.isOn && !engine.isOver && engine.answered < schedule.slots.length) {
      const label = this.answers.get(schedule.slots[engine.answered].row.id);
      if (label === undefined) return;
      await engine.take(label);
      await pause();
    }
  }

  private async conclude(failure: string | undefined): Promise<LearnResult> {
    const { dataset, settings, engine, schedule, brake } = this;
    await this.working;
    const isCutShort = brake.isOn || !engine.isOver;
    brake.isOn = false;
    const statement = await engine.conclude(isCutShort ? HURRIED : 1);
    const answers = schedule.slots.flatMap(({ row: { id } }) => {
      const label = this.answers.get(id);
      return label === undefined ? [] : [{ id, label }];
    });
    const ownEnd = answers.length === settings.budget ? 'budget' : 'finished';
    const outsideEnd = failure === undefined ? 'interrupted' : 'failed';
    const summary = {
      stopped: statement.meetsTarget ? 'certified' : isCutShort ? outsideEnd : ownEnd,
      ...(failure !== undefined && { failure }),
      labels: answers.length,
      skips: answers.filter(({ label }) => label === null).length,
      rows: dataset.pool.size.rows,
      openRows: schedule.openAfter(engine.answered).rows,
      seed: settings.seed,
      certificate: certificateOf(statement, dataset.pool.size.weight, settings),
    } as const;
    const { epsilon, tolerance, lookahead, known } = settings;
    const origin = { command: 'learn', ...classOf(dataset, settings), epsilon, tolerance, lookahead, ...summary };
    const model = await modelOf(statement.rule, dataset, { ...origin, failure: undefined, known, answers });
    return { ...summary, tree: model.tree, answers, model };
  }
}
