import { z } from 'zod';
import { Cancelled, InputError, Outage } from '../base/errors.js';
import { type AnswerLabel, allLabels, FAILED } from '../base/label.js';
import { parseOptions, wholeNumber } from '../base/options.js';
import { pause } from '../base/task.js';
import { count } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import { type Region, WHOLE_TABLE } from '../pool/region.js';
import type { Row } from '../table/table.js';
import { type Answer, answerAmong } from './answer.js';
import { classCountOf } from './classes.js';
import { type Answered, Labels } from './labels.js';
import type { RunSettings } from './options.js';
import type { Certificate, Milestone, RunResult, RunStatus, Statement } from './statement.js';
import type { RunContext, Standing, Strategy } from './strategy.js';
export interface Question {
  id: RowId;
  row: Row;
}

/** A question without an answer, and its place among all of a run's. */
export type Pending = Question & { position: number };

/** A run that its caller drives. It does no I/O. */
export interface Run<S extends RunStatus, R extends RunResult> {
  /** What to know before the first question, such as that the method will label the whole table. */
  readonly notes: readonly string[];
  /** What was proven along the way. */
  readonly course: readonly Milestone[];
  /** Up to `count` rows that have not been handed out. None while the learner waits for answers, or when it is done. */
  ask(count?: number): Promise<Question[]>;
  /** Takes answers in any order and any grouping. If one is invalid, none is taken. */
  tell(answers: readonly Answer[]): Promise<void>;
  status(): S;
  /** The result as of now. It changes nothing, and the run goes on. `finish` gives the same. */
  result(): Promise<R>;
  /** Ends the run, done or not, with the best rule so far and what is proven of it. `failure` says why answers gave out. */
  finish(failure?: string): Promise<R>;
  /** Gives up a run without a result, and ends its thread if it has one. */
  close(): void;
}

/** A strategy, and how its rules are shown to the user. */
export interface RunSpec<H, Shown, Final> extends Omit<RunContext, 'labels' | 'shouldStop'> {
  start(context: RunContext): Promise<Strategy<H>>;
  isMet(statement: Statement): boolean;
  /** Beside the strategy's own. */
  notes?: readonly string[];
  /** The label that the strategy gets for an answer, and how many classes answers have, if those are not its own. */
  answers?: { classCount: number; labelOf(label: AnswerLabel): AnswerLabel };
  show(rule: H): Shown;
  /** As a pool's. */
  confirm?(): Promise<void>;
  /** Reads what it needs of the table at once, so that the table can be confirmed before the result is put together. */
  present(rule: H, answers: readonly Answered[], checked: readonly RowId[]): Promise<(result: RunResult) => Final>;
}

const COUNT = { count: wholeNumber(1) };
/** They are about evenly spaced on a logarithmic axis. */
const MILESTONES = { leastStep: 8, growth: 1.04 };
/** Were one row in seven answerable, so many skips in a row would come in under one run of 2,000. */
export const SKIPS_TO_GIVE_UP = 50;

/** Stands between callers, who answer in any order, and a strategy, which needs its own. It owns the pending questions. */
export class Driver<H, Shown, Final> implements Run<RunStatus & Shown, RunResult & Final> {
  course: Milestone[] = [];
  /** The questions that went out, in the order of asking. Undefined while there is no answer. */
  private readonly handedOut = new Map<RowId, AnswerLabel | undefined>();
  private readonly answerList: { answers: z.ZodArray<ReturnType<typeof answerAmong>> };
  private told = 0;
  private hasLabel = false;
  /** Taken between two steps of the strategy, as one value: in the middle of a step its parts need not belong together. */
  private standing: Standing<H>;
  /** Those still to come, in order. A change cancels any made before it for a later place, as it does in a live run. */
  private laterLookaheads: RunSettings['laterLookaheads'];
  /** The strategy does one thing at a time. */
  private working: Promise<void> = Promise.resolve();
  /** Why the table or the oracle is of no more use. The strategy then takes no more answers, but they are all kept. */
  private outage: Error | undefined;
  private isRefuted = false;
  private isOver = false;
  private outcome: Promise<RunResult & Final> | undefined;

  private constructor(
    private readonly spec: RunSpec<H, Shown, Final>,
    private readonly labels: Labels,
    private readonly strategy: Strategy<H>,
    private readonly stop: { signal?: AbortSignal },
  ) {
    const classCount = spec.answers?.classCount ?? classCountOf(spec.settings);
    this.answerList = { answers: z.array(answerAmong(classCount), 'a list of answers') };
    this.standing = strategy.standing();
    this.laterLookaheads = spec.settings.laterLookaheads.filter(({ from }, i, all) =>
      all.slice(i).every((later) => later.from >= from),
    );
  }

  /** An abort cuts short the running solves. Their bounds stay true, but their rules depend on timing, so no more answers are used. */
  static async start<H, Shown, Final>(
    spec: RunSpec<H, Shown, Final>,
    signal?: AbortSignal,
  ): Promise<Driver<H, Shown, Final>> {
    const { source, settings, subject } = spec;
    parseOptions({ known: z.array(answerAmong(classCountOf(settings))) }, { known: settings.known });
    const stop = { signal };
    const labels = await Labels.of(source, settings);
    const shouldStop = (): boolean => Boolean(stop.signal?.aborted);
    const run = new Driver(spec, labels, await spec.start({ source, settings, subject, labels, shouldStop }), stop);
    await run.endStep();
    return run;
  }

  get notes(): readonly string[] {
    return [...(this.spec.notes ?? []), ...(this.strategy.notes ?? [])];
  }

  /** How many questions there are so far, within the budget. */
  get planned(): number {
    return Math.min(this.labels.asked.length, this.spec.settings.budget ?? Infinity);
  }

  /** The rows that may still be drawn lie in this region. */
  get region(): Region {
    return this.strategy.region ?? WHOLE_TABLE;
  }

  hasAnswer(id: RowId): boolean {
    return this.handedOut.get(id) !== undefined;
  }

  async ask(count = 1): Promise<Question[]> {
    parseOptions(COUNT, { count });
    if (this.handedOut.size === this.planned) await this.working;
    return this.handOut(count);
  }

  /** Hands out all questions, and lists those that have no answer, the most urgent first. */
  pending(): Pending[] {
    const { asked, answered } = this.labels;
    this.handOut(Infinity);
    return asked
      .slice(answered, this.handedOut.size)
      .flatMap(({ id, row }, i) => (this.hasAnswer(id) ? [] : { id, row, position: answered + i }));
  }

  async tell(answers: readonly Answer[]): Promise<void> {
    if (this.outcome) throw new InputError('This run is finished. Pass further answers to a new one, as known.');
    const fresh = new Map<RowId, AnswerLabel>();
    for (const { id, label: given } of parseOptions(this.answerList, { answers }).answers) {
      const label = this.spec.answers ? this.spec.answers.labelOf(given) : given;
      if (!this.handedOut.has(id)) throw new InputError(`Row ${id} was not asked about. Pass such labels as known.`);
      const earlier = (fresh.has(id) ? fresh : this.handedOut).get(id);
      if (earlier === undefined) fresh.set(id, label);
      else if (earlier !== label) throw new InputError(`Row ${id} has two answers: ${earlier} and ${label}.`);
    }
    for (const [id, label] of fresh) this.handedOut.set(id, label);
    this.told += fresh.size;
    this.working = this.working.then(() => this.surviving(() => this.feedStrategy()));
    await this.working;
  }

  /** `from` must be the place of the first pending question. The run goes on as if its settings had listed this. */
  async changeLookahead(change: RunSettings['laterLookaheads'][number]): Promise<void> {
    // A model takes its record of the settings from here.
    this.spec.settings.laterLookaheads.push(change);
    this.working = this.working.then(() => {
      this.laterLookaheads = [{ ...change, from: this.labels.answered }];
      return this.surviving(() => this.endStep());
    });
    await this.working;
  }

  /** Rows that the run will ask about if its budget is raised. */
  upcoming(): RowId[] {
    return this.labels.asked.slice(this.planned).map(({ id }) => id);
  }

  status(): RunStatus & Shown {
    const { told: labels, spec, outage, isOver } = this;
    const { rule, checked: _, ...statement } = this.vetted(this.standing);
    const settled = this.outcome !== undefined || (isOver && !outage);
    const done = this.outcome !== undefined || outage !== undefined || (isOver && labels === this.planned);
    const failure = outage && { failure: outage.message };
    return { done, settled, labels, rows: spec.source.size.rows, ...spec.show(rule), ...statement, ...failure };
  }

  async result(): Promise<RunResult & Final> {
    await this.working;
    return this.outcome ?? this.resultOf(this.isCutShort, undefined);
  }

  finish(failure?: string): Promise<RunResult & Final> {
    this.outcome ??= this.conclude(failure).finally(() => this.close());
    return this.outcome;
  }

  close(): void {
    this.strategy.close?.();
  }

  private get isCutShort(): boolean {
    return Boolean(this.stop.signal?.aborted) || !this.isOver || this.outage !== undefined;
  }

  /** No tree is behind another on a skipped or failed row, so such rows alone would certify any. */
  private get lacksLabels(): boolean {
    const { answered, known } = this.labels;
    if (answered > 0) return !this.hasLabel;
    return this.isOver && known.length > 0 && known.every(({ label }) => typeof label !== 'number');
  }

  private handOut(count: number): Question[] {
    const { handedOut } = this;
    const end = this.outcome || this.outage ? 0 : Math.min(this.planned, handedOut.size + count);
    const questions = this.labels.asked.slice(handedOut.size, end).map(({ id, row }) => ({ id, row }));
    for (const { id } of questions) handedOut.set(id, undefined);
    return questions;
  }

  private async feedStrategy(): Promise<void> {
    const { strategy, labels } = this;
    while (!this.stop.signal?.aborted && !this.outage && !this.isOver && labels.answered < this.planned) {
      const { id } = labels.asked[labels.answered];
      const label = this.handedOut.get(id);
      if (label === undefined) return;
      if (label === FAILED && strategy.refuseFailure) {
        this.outage = new Error(strategy.refuseFailure(id));
        return;
      }
      this.hasLabel ||= typeof label === 'number';
      labels.take(label);
      await strategy.advance();
      await this.endStep(true);
      const last = this.course.at(-1)?.labels ?? 0;
      if (labels.answered >= Math.max(last + MILESTONES.leastStep, MILESTONES.growth * last))
        this.course = withMilestone(this.course, labels.answered, this.vetted(this.standing).certificate);
      if (this.lacksLabels && (this.isOver || labels.answered >= SKIPS_TO_GIVE_UP))
        this.outage = new Error(whyNothingIsLearned(labels.answers.filter(({ id }) => this.handedOut.has(id))));
      await pause();
    }
  }

  private async endStep(mustConfirm = false): Promise<void> {
    const { strategy, labels, laterLookaheads, spec, stop } = this;
    // A look that was cut short by an abort is no end.
    const isOver = strategy.isOver || (labels.answered >= (spec.settings.budget ?? Infinity) && !stop.signal?.aborted);
    if (isOver && mustConfirm) await this.confirm();
    while (!isOver && laterLookaheads[0]?.from === labels.answered) {
      labels.lookahead = laterLookaheads.splice(0, 1)[0].lookahead;
      await strategy.replan?.();
    }
    this.isOver = isOver;
    this.standing = strategy.standing();
  }

  private async surviving<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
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

  /** Nothing is proven of a table that may have changed along the way, nor from skips and failures alone. */
  private vetted(standing: Standing<H>): Standing<H> {
    if (!this.isRefuted && !this.lacksLabels) return standing;
    const { rule, openRows, promise, deferredRows, rowsToAsk } = standing;
    const unmet = promise && { promise: { ...promise, met: false, ladder: [] }, deferredRows, rowsToAsk };
    return { rule, openRows, certificate: null, ...unmet };
  }

  private async conclude(oracleFailure: string | undefined): Promise<RunResult & Final> {
    await this.working;
    const { isCutShort, strategy } = this;
    this.stop.signal = undefined;
    if (!this.outage)
      this.standing = (await this.surviving(async () => strategy.conclude?.(isCutShort))) ?? this.standing;
    return this.resultOf(isCutShort, oracleFailure);
  }

  private async resultOf(isCutShort: boolean, oracleFailure: string | undefined): Promise<RunResult & Final> {
    const { spec, told: labels, standing: unvetted } = this;
    const answers = [...this.handedOut].flatMap(([id, label]) => (label === undefined ? [] : [{ id, label }]));
    const course = withMilestone(this.course, labels, unvetted.certificate);
    const complete = await spec.present(unvetted.rule, [...this.labels.answers], unvetted.checked ?? []);
    await this.surviving(() => this.confirm());
    const { rule: _, checked: __, ...statement } = this.vetted(unvetted);
    const given = [...spec.settings.known, ...answers];
    const { openRows, audit, certificate } = statement;
    const failure = oracleFailure ?? (this.outage instanceof Cancelled ? undefined : this.outage?.message);
    const stopped = (): RunResult['stopped'] => {
      if (spec.isMet(statement)) return 'certified';
      if (audit && audit.verdict !== 'undecided') return 'finished';
      if (isCutShort || this.isRefuted) return failure === undefined ? 'interrupted' : 'failed';
      return labels === spec.settings.budget && openRows > 0 ? 'budget' : 'finished';
    };
    const summary = {
      stopped: stopped(),
      ...(failure !== undefined && { failure }),
      labels,
      skips: answers.filter(({ label }) => label === null).length,
      failed: given.filter(({ label }) => label === FAILED).length,
      answersByClass: allLabels(classCountOf(spec.settings)).map(
        (own) => given.filter(({ label }) => label === own).length,
      ),
      rows: spec.source.size.rows,
      seed: spec.settings.seed,
      ...statement,
      course: certificate === unvetted.certificate ? course : [],
    };
    return { ...summary, ...complete({ ...summary, answers }), answers };
  }
}

function withMilestone(history: Milestone[], labels: number, certificate: Certificate | null): Milestone[] {
  if (!certificate) return history;
  const { factor, excessRate, errorRate } = certificate;
  return [...history.filter((earlier) => earlier.labels !== labels), { labels, factor, excessRate, errorRate }];
}

function whyNothingIsLearned(answers: readonly Answered[]): string {
  const failed = answers.filter(({ label }) => label === FAILED).length;
  const skips = answers.length - failed;
  const onlySkips = skips === 1 ? 'The one answer was a skip' : `All ${count(skips, 'answer')} were skips`;
  const others =
    skips > 0 ? ` and skipped ${skips === 1 ? 'the other' : `the other ${count(skips, 'row')}`}` : ' and answered none';
  const cause = failed > 0 ? `The oracle failed on ${count(failed, 'row')}${others}` : onlySkips;
  return `${cause}, so nothing can be learned. Check the oracle, and start afresh: a project keeps its ${failed > 0 ? 'skipped and failed rows' : 'skips'}.`;
}
