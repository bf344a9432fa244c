import { z } from 'zod';
import { Cancelled, DatabaseError, InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { parseOptions, wholeNumber } from '../base/options.js';
import { pause } from '../base/task.js';
import type { RowId } from '../pool/pool.js';
import { type Region, WHOLE_TABLE } from '../pool/region.js';
import { ANSWER, type Answer } from './answer.js';
import { Course, type Milestone } from './course.js';
import type { Method, MethodStarter, Question, Standing } from './method.js';
import type { LabelTotals } from './precision.js';
import type { Run, RunResult, RunStatus } from './results.js';

/** A method, and how its rules are shown to the user. */
export interface RunSpec<H, Shown, Final> {
  rows: number;
  seed: number;
  budget: number | undefined;
  start: MethodStarter<H>;
  show(rule: H): Shown;
  /** As a pool's. */
  confirm?(): Promise<void>;
  present(rule: H, result: RunResult, totals?: LabelTotals): Promise<Final>;
}

const ANSWERS = { answers: z.array(ANSWER, 'a list of answers') };
const COUNT = { count: wholeNumber(1) };

/** Stands between callers, who answer in any order, and a method, which needs its own. */
export class MethodRun<H, Shown, Final> implements Run<RunStatus & Shown, RunResult & Final> {
  /** In the order of asking. Undefined while there is no answer. */
  private readonly answers = new Map<RowId, Label | null | undefined>();
  private labels = 0;
  private readonly history = new Course();
  /** The method does one thing at a time. */
  private working: Promise<void> = Promise.resolve();
  /** Why the table gave out. The method then takes no more answers, but they are all kept. */
  private outage: DatabaseError | undefined;
  private isRefuted = false;
  private result: Promise<RunResult & Final> | undefined;

  private constructor(
    private readonly spec: RunSpec<H, Shown, Final>,
    private readonly method: Method<H>,
    private readonly stop: { signal?: AbortSignal },
  ) {}

  /** An abort cuts short the running solves. Their bounds stay true, but their rules depend on timing, so no more answers are used. */
  static async start<H, Shown, Final>(
    spec: RunSpec<H, Shown, Final>,
    signal?: AbortSignal,
  ): Promise<MethodRun<H, Shown, Final>> {
    const stop = { signal };
    return new MethodRun(spec, await spec.start(() => Boolean(stop.signal?.aborted)), stop);
  }

  get notes(): readonly string[] {
    return this.method.notes;
  }

  get course(): readonly Milestone[] {
    return this.history.milestones;
  }

  /** Says of rows whether they may still be asked about, given the positions of those that lie in a region. */
  openAmong(ids: readonly RowId[], inRegion: (region: Region) => Iterable<number>): boolean[] {
    const inside = new Set(inRegion(this.method.region ?? WHOLE_TABLE));
    return ids.map((id, position) => inside.has(position) && this.answers.get(id) === undefined);
  }

  async ask(count = 1): Promise<Question[]> {
    const { answers, method } = this;
    parseOptions(COUNT, { count });
    if (answers.size === method.planned) await this.working;
    const questions: Question[] = [];
    while (!this.result && !this.outage && questions.length < count && answers.size < method.planned) {
      const question = { id: method.idAt(answers.size), row: method.rowAt(answers.size) };
      questions.push(question);
      answers.set(question.id, undefined);
    }
    return questions;
  }

  async tell(answers: readonly Answer[]): Promise<void> {
    if (this.result) throw new InputError('This run is finished. Pass further answers to a new one, as known.');
    const fresh = new Map<RowId, Label | null>();
    for (const { id, label } of parseOptions(ANSWERS, { answers }).answers) {
      if (!this.answers.has(id)) throw new InputError(`Row ${id} was not asked about. Pass such labels as known.`);
      const earlier = (fresh.has(id) ? fresh : this.answers).get(id);
      if (earlier === undefined) fresh.set(id, label);
      else if (earlier !== label) throw new InputError(`Row ${id} has two answers: ${earlier} and ${label}.`);
    }
    for (const [id, label] of fresh) this.answers.set(id, label);
    this.labels += fresh.size;
    this.working = this.working.then(() => this.surviving(() => this.feedMethod()));
    await this.working;
  }

  async lookAhead(rows: number): Promise<void> {
    this.working = this.working.then(() => this.surviving(async () => this.method.lookAhead?.(rows)));
    await this.working;
  }

  status(): RunStatus & Shown {
    const { method, labels, spec, outage } = this;
    const { rule, certificate, openRows, forecast, audit } = this.vetted(method.standing());
    const settled = this.result !== undefined || (method.isOver && !outage);
    const done = this.result !== undefined || outage !== undefined || (method.isOver && labels === method.planned);
    const optional = {
      ...(forecast && { forecast }),
      ...(audit && { audit }),
      ...(outage && { failure: outage.message }),
    };
    return { done, settled, labels, rows: spec.rows, openRows, ...spec.show(rule), certificate, ...optional };
  }

  /** `failure` says why the oracle gave out. */
  finish(failure?: string): Promise<RunResult & Final> {
    this.result ??= this.conclude(failure).finally(() => this.close());
    return this.result;
  }

  close(): void {
    this.method.close?.();
  }

  private async feedMethod(): Promise<void> {
    const { method } = this;
    while (!this.stop.signal?.aborted && !this.outage && !method.isOver && method.answered < method.planned) {
      const label = this.answers.get(method.idAt(method.answered));
      if (label === undefined) return;
      await method.take(label);
      if (this.history.isDue(method.answered)) this.history.note(method.answered, method.standing().certificate);
      if (method.isOver) await this.confirm();
      await pause();
    }
  }

  private async surviving<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DatabaseError)) throw error;
      this.outage ??= error;
      return undefined;
    }
  }

  private async confirm(): Promise<void> {
    try {
      await this.spec.confirm?.();
      this.isRefuted = false;
    } catch (error) {
      this.isRefuted = true;
      throw error;
    }
  }

  /** Nothing is proven of a table that may have changed along the way. */
  private vetted(standing: Standing<H>): Standing<H> {
    return this.isRefuted
      ? { rule: standing.rule, openRows: standing.openRows, certificate: null, isCertified: false }
      : standing;
  }

  private async conclude(oracleFailure: string | undefined): Promise<RunResult & Final> {
    const { spec, method, stop, labels } = this;
    await this.working;
    const isCutShort = Boolean(stop.signal?.aborted) || !method.isOver || this.outage !== undefined;
    stop.signal = undefined;
    const standing = (!this.outage && (await this.surviving(() => method.conclude(isCutShort)))) || method.standing();
    await this.surviving(() => this.confirm());
    const { rule, certificate, isCertified, openRows, forecast, trace, audit, totals } = this.vetted(standing);
    const failure = oracleFailure ?? (this.outage instanceof Cancelled ? undefined : this.outage?.message);
    this.history.note(labels, certificate);
    const answers = [...this.answers].flatMap(([id, label]) => (label === undefined ? [] : [{ id, label }]));
    const hasVerdict = audit !== undefined && audit.verdict !== 'undecided';
    const stopped = (): RunResult['stopped'] => {
      if (isCertified) return 'certified';
      if (hasVerdict) return 'finished';
      if (isCutShort || this.isRefuted) return failure === undefined ? 'interrupted' : 'failed';
      return labels === spec.budget && openRows > 0 ? 'budget' : 'finished';
    };
    const result: RunResult = {
      stopped: stopped(),
      ...(failure !== undefined && { failure }),
      labels,
      skips: answers.filter(({ label }) => label === null).length,
      rows: spec.rows,
      openRows,
      seed: spec.seed,
      certificate,
      ...(forecast && { forecast }),
      ...(audit && { audit }),
      course: this.isRefuted ? [] : this.history.milestones,
      ...(trace && { trace }),
      answers,
    };
    const { answers: _, ...summary } = result;
    return { ...summary, ...(await spec.present(rule, result, totals)), answers };
  }
}
