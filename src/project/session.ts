import { type Learner, type LearnResult, type Status, type SteeredLearner, startLearner } from '../api/learner.js';
import type { Label } from '../base/label.js';
import type { Milestone } from '../contract/course.js';
import type { Question } from '../contract/method.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import type { ProjectEvent } from './events.js';
import type { Project } from './project.js';
import { provenanceOf, stamped } from './provenance.js';
import { findRows } from './rows.js';
import { loadSnapshot, saveSnapshot } from './snapshot.js';
import { lookaheadOf } from './state.js';

export interface SessionOptions {
  /** Default: the one that the run began with. */
  lookahead?: number;
  inBackground?: boolean;
  /** Makes `result` hurry. */
  signal?: AbortSignal;
  onColumns?: (columns: ColumnReport[]) => void;
}

/** A solve that is cut short cannot be repeated, so a hurried result gives it this long to end by itself. */
const PATIENCE_MILLISECONDS = 3000;
/** With fewer open questions than this, the learner needs every answer to plan more. */
const QUESTIONS_TO_HOLD_BACK = 4;

/** The questions that a learner has asked: how many, and by id those that it has no answer for. */
interface Plan {
  count: number;
  waiting: Map<RowId, Question & { position: number }>;
}

/**
 * Keeps a learner in step with a project. A stored answer is told only when its row is asked about, so the learner
 * cannot tell a replay from a first run. If an answer that it has used changes, another learner replays from the start.
 */
export class Session {
  columns: readonly ColumnReport[] | undefined;
  notes: readonly string[] = [];
  isCatchingUp = true;
  isBusy = true;
  /** Why the learner broke, if it did. */
  failure: { error: unknown } | undefined;
  /** Answers that the disk refused. They still count until the session ends. */
  readonly unsaved = new Map<RowId, Label | null>();

  private learner: SteeredLearner | undefined;
  private brake = new AbortController();
  private needsLearner = true;
  private isClosed = false;
  /** What is on offer. During a replay that is the plan from before it. */
  private plan: Plan | undefined;
  private standing: { status: Status; course: Milestone[] } | undefined;
  private saved = '';
  private readonly used = new Set<RowId>();
  private heldBack: RowId | undefined;
  private lookahead: number;
  private outcome: Promise<LearnResult> | undefined;
  private working: Promise<void>;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly project: Project,
    private readonly options: SessionOptions = {},
  ) {
    this.lookahead = options.lookahead ?? project.run.lookahead;
    this.working = this.work(() => this.restore());
  }

  labelOf(id: RowId): Label | null | undefined {
    return this.unsaved.has(id) ? this.unsaved.get(id) : this.project.state.labelOf(id);
  }

  /** The rows that need an answer, the most urgent first. */
  questions(): Question[] {
    return [...(this.plan?.waiting.values() ?? [])].filter(({ id }) => this.labelOf(id) === undefined);
  }

  question(id: RowId): Question | undefined {
    return this.plan?.waiting.get(id);
  }

  /** Undefined until known, and while a changed answer replays. */
  get status(): Status | undefined {
    const { standing, plan } = this;
    return standing && plan && { ...standing.status, labels: plan.count - this.questions().length };
  }

  get course(): readonly Milestone[] {
    return this.standing?.course ?? [];
  }

  /** The learner, once it has caught up and until it has given a result. */
  get current(): Learner | undefined {
    return this.isCatchingUp || this.needsLearner ? undefined : this.learner;
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announce(): void {
    for (const listener of [...this.listeners]) listener();
  }

  /** Logs events, and passes them on. The learner is not told of `heldBack` yet, so undoing that needs no replay. */
  record(events: readonly ProjectEvent[], heldBack?: RowId): void {
    this.project.record(events);
    this.heldBack = heldBack;
    for (const event of events) {
      const isRevision = event.type === 'correction' || (event.type === 'undo' && this.labelOf(event.id) === undefined);
      if (isRevision && (this.used.has(event.id) || !this.plan?.waiting.has(event.id))) {
        this.standing = undefined;
        this.startOver();
      }
      if (isRevision || event.type === 'answer') this.outcome = undefined;
    }
    this.proceed();
    this.announce();
  }

  /** Plans this many rows past each checkpoint from now on. */
  lookAhead(rows: number): void {
    this.lookahead = rows;
    this.proceed();
  }

  /** Tells the learner whatever is new. */
  proceed(): void {
    if (this.isBusy || this.isClosed || this.outcome) return;
    this.isBusy = true;
    this.working = this.work();
  }

  /** Resolves once the learner has taken every answer that it can. */
  async idle(): Promise<void> {
    this.heldBack = undefined;
    this.proceed();
    while (this.isBusy) await this.working;
    if (this.failure) throw this.failure.error;
  }

  /** The result as of now. That ends the learner, so a later answer costs a replay. */
  async result(failure?: string): Promise<LearnResult> {
    const { signal } = this.options;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const hurry = (): void => {
      timer = setTimeout(() => this.brake.abort(), PATIENCE_MILLISECONDS);
    };
    if (signal?.aborted) hurry();
    signal?.addEventListener('abort', hurry);
    try {
      do await this.idle();
      while (this.isBusy);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', hurry);
    }
    if (!this.outcome) {
      this.outcome = this.conclude(failure);
      this.needsLearner = true;
    }
    return this.outcome;
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.brake.abort();
    await this.working;
    await this.outcome?.catch(() => {});
    await this.learner?.close();
  }

  private async conclude(failure: string | undefined): Promise<LearnResult> {
    const { project, learner } = this;
    if (!learner) throw new Error('The project is closed.');
    // Taken from the session, so that starting over does not close it under us.
    this.learner = undefined;
    const isCutShort = this.brake.signal.aborted;
    const provenance = provenanceOf(project.state, project.run, isCutShort);
    try {
      const result = stamped(await learner.finish(failure), provenance);
      if (!isCutShort && !this.isBusy && this.outcome && this.standing) {
        const { tree, certificate } = result;
        this.standing.status = { ...this.standing.status, tree, certificate };
        this.save(true);
        this.announce();
      }
      return result;
    } finally {
      await learner.close();
    }
  }

  private startOver(): void {
    this.needsLearner = true;
    this.isCatchingUp = true;
    this.outcome = undefined;
    this.brake.abort();
  }

  private async restore(): Promise<void> {
    const { log, state, source } = this.project;
    const snapshot = loadSnapshot(log, state);
    if (snapshot) {
      const positions = new Map(snapshot.waiting);
      const questions = await findRows(source, [...positions.keys()]);
      const waiting = new Map(questions.map((q) => [q.id, { ...q, position: positions.get(q.id) as number }]));
      this.plan = { count: snapshot.planned, waiting };
      if (snapshot.basis === state.basis) this.standing = { status: snapshot.status, course: snapshot.course };
      this.columns = snapshot.columns;
      this.announce();
      // The stored questions go out before the replay takes the thread.
      await new Promise((resolve) => setImmediate(resolve));
    }
  }

  private async work(prepare?: () => Promise<void>): Promise<void> {
    try {
      this.failure = undefined;
      await prepare?.();
      while (!this.isClosed) {
        if (this.needsLearner) await this.replay();
        else if (this.needsOtherLookahead) await this.changeLookahead();
        else if (this.ready(this.plan as Plan).length > 0) await this.advance();
        else break;
      }
    } catch (error) {
      this.failure = { error };
      this.needsLearner = true;
    }
    this.isBusy = false;
    this.announce();
  }

  private async replay(): Promise<void> {
    const { source, settings, run, wording } = this.project;
    const { inBackground, onColumns } = this.options;
    this.needsLearner = false;
    this.isCatchingUp = true;
    this.used.clear();
    this.brake = new AbortController();
    const { signal } = this.brake;
    const isAbandoned = (): boolean => this.needsLearner || this.isClosed;
    await this.learner?.close();
    const context = { labelColumn: run.labelColumn, labelNames: wording.labelNames, signal, inBackground, onColumns };
    const learner = await startLearner(source, settings, context);
    this.learner = learner;
    this.columns = learner.columns;
    this.notes = learner.notes;
    const plan: Plan = { count: 0, waiting: new Map() };
    do await this.step(learner, plan);
    while (!isAbandoned() && this.ready(plan).length > 0);
    if (isAbandoned()) return;
    this.isCatchingUp = false;
    this.publish(plan);
  }

  private async advance(): Promise<void> {
    const plan = this.plan as Plan;
    await this.step(this.learner as Learner, plan);
    if (!this.needsLearner && !this.isClosed) this.publish(plan);
  }

  private get needsOtherLookahead(): boolean {
    return this.lookahead !== lookaheadOf(this.project.run) && !this.standing?.status.settled;
  }

  /** The change is logged first, since a replay needs it to come to the same questions. */
  private async changeLookahead(): Promise<void> {
    const { waiting, count } = this.plan as Plan;
    const [first] = waiting.values();
    const change = { from: first?.position ?? count, lookahead: this.lookahead };
    this.project.record([{ type: 'lookahead', ...change }]);
    await this.learner?.changeLookahead(change);
    if (!this.needsLearner) await this.advance();
  }

  /** Tells the learner the stored answers to its questions, and takes its next ones. */
  private async step(learner: Learner, plan: Plan): Promise<void> {
    const answers = this.ready(plan).map((id) => ({ id, label: this.labelOf(id) as Label | null }));
    for (const { id } of answers) {
      this.used.add(id);
      plan.waiting.delete(id);
    }
    if (answers.length > 0) await learner.tell(answers);
    for (const question of await learner.ask(Number.MAX_SAFE_INTEGER))
      plan.waiting.set(question.id, { ...question, position: plan.count++ });
  }

  private ready({ waiting }: Plan): RowId[] {
    const ids = [...waiting.keys()].filter((id) => this.labelOf(id) !== undefined);
    return waiting.size - ids.length < QUESTIONS_TO_HOLD_BACK ? ids : ids.filter((id) => id !== this.heldBack);
  }

  private publish(plan: Plan): void {
    const learner = this.learner as Learner;
    this.plan = plan;
    this.standing = { status: learner.status(), course: [...learner.course] };
    if (!this.brake.signal.aborted) this.save(false);
    this.announce();
  }

  /** Comes before new questions go out, so that a snapshot lists every row that may have been answered after it. */
  private save(isFinal: boolean): void {
    const { plan, standing, columns = [] } = this;
    const { log, state } = this.project;
    if (!plan || !standing || this.unsaved.size > 0) return;
    if (standing.status.failure && standing.status.certificate) return;
    const version = [
      state.basis,
      plan.count,
      standing.status.certificate?.factor,
      standing.status.certificate?.excessRate,
      standing.status.done,
      standing.status.failure,
      isFinal,
    ].join();
    if (version === this.saved) return;
    this.saved = version;
    const waiting = Array.from(plan.waiting.values(), ({ id, position }): [RowId, number] => [id, position]);
    saveSnapshot(log, { basis: state.basis, ...standing, columns, planned: plan.count, waiting });
  }
}
