import { type AnyResult, type SteeredLearner, startLearner } from '../api/learner.js';
import type { AnswerLabel } from '../base/label.js';
import type { Questioner } from '../oracle/drive.js';
import type { RowId } from '../pool/pool.js';
import type { Pending, Question } from '../run/driver.js';
import type { Provenance } from '../run/provenance.js';
import type { Milestone } from '../run/statement.js';
import type { ColumnReport } from '../table/features.js';
import type { ProjectEvent } from './events.js';
import { guidingOf } from './guiding.js';
import type { Project } from './project.js';
import { provenanceOf, stamped, withAllAnswers } from './provenance.js';
import { findRows, fingerprintOfRow } from './rows.js';
import {
  type Progress,
  progressOf,
  resumptionOf,
  type Summary,
  saveSnapshot,
  statementKeyOf,
  summaryOf,
} from './snapshot.js';
import { type LoggedResult, recordOf } from './standing-log.js';
import { isSealed, lookaheadOf } from './state.js';
import type { Setback } from './turn.js';

export interface ReplayerOptions {
  /** Default: the one that the run began with. */
  lookahead?: number;
  inBackground?: boolean;
  /** Who gives the answers that `save` gets. */
  by?: string;
  /** Makes `finish` hurry. */
  signal?: AbortSignal;
  onColumns?: (columns: ColumnReport[]) => void;
  onNote?: (note: string) => void;
}

/** A solve that is cut short cannot be repeated, so a hurried result gives it this long to end by itself. */
const PATIENCE_MILLISECONDS = 3000;
/** With fewer open questions than this, the learner needs every answer to ask more. */
const QUESTIONS_TO_HOLD_BACK = 4;
/** Enough to keep people busy during a replay. */
const UPCOMING_ROWS = 200;

/**
 * `stale`: there is no learner yet, or an answer that it used has changed. `replaying`: a new one goes through the
 * stored answers. `live`: it has caught up. `ended`: it was finished or broke, so going on takes another.
 */
type Phase = 'stale' | 'replaying' | 'live' | 'ended' | 'closed';

/** Keeps a learner in step with a project's answers, and offers its pending questions, also while it replays. */
export class Replayer implements Questioner {
  /** It gives its learner's to `onNote`, once it has one. */
  readonly notes = [];
  columns: readonly ColumnReport[] | undefined;
  /** Why the learner broke, if it did. */
  failure: { error: unknown } | undefined;
  /** Answers that the disk refused. They still count until this closes. */
  private readonly unsaved = new Map<RowId, AnswerLabel>();

  private phase: Phase = 'stale';
  private learner: SteeredLearner | undefined;
  private solves = new AbortController();
  private hasReplayed = false;
  /** The learner's questions as of the standing: how many there were, and those that it had no answer for. */
  private offered: { planned: number; pending: Pending[] } | undefined;
  private standing: { status: Summary; course: Milestone[] } | undefined;
  /** The result that the standing has its rule and statements from. */
  private stated: { key: string; result: AnyResult } | undefined;
  private lastSetback: Setback | undefined;
  private saved: { version: string; result: AnyResult } | undefined;
  private heldBack: RowId | undefined;
  private lookahead: number;
  private outcome: Promise<AnyResult> | undefined;
  private working: Promise<void> | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly project: Project,
    private readonly options: ReplayerOptions = {},
  ) {
    this.lookahead = options.lookahead ?? project.run.lookahead;
    this.working = this.work(this.restore());
  }

  private labelOf(id: RowId): AnswerLabel | undefined {
    return this.unsaved.has(id) ? this.unsaved.get(id) : this.project.state.labelOf(id);
  }

  get isBusy(): boolean {
    return this.working !== undefined;
  }

  /** The rows that need an answer, the most urgent first. */
  questions(): Question[] {
    return this.offered?.pending.filter(({ id }) => this.labelOf(id) === undefined) ?? [];
  }

  question(id: RowId): Question | undefined {
    return this.offered?.pending.find((question) => question.id === id);
  }

  /** It waits while the learner may come up with some questions. */
  async ask(count: number, isOut: (id: RowId) => boolean): Promise<Question[]> {
    const { signal } = this.options;
    for (; ; await this.nextChange(signal)) {
      const questions = this.questions()
        .filter(({ id }) => !isOut(id))
        .slice(0, count);
      if (questions.length > 0 || !this.isBusy || signal?.aborted) return questions;
    }
  }

  /** Logs an oracle's answer. If the disk refuses it, it still counts. */
  save(question: Question, label: AnswerLabel): void {
    const { id } = question;
    try {
      const check = fingerprintOfRow(this.project.source, question);
      this.record([{ type: 'answer', id, label, by: this.options.by as string, check }]);
    } catch (error) {
      this.unsaved.set(id, label);
      throw error;
    }
  }

  /** Undefined until known, and while a changed answer replays. */
  status(): Summary | undefined {
    const { standing, offered } = this;
    return standing && offered && { ...standing.status, labels: offered.planned - this.questions().length };
  }

  get course(): readonly Milestone[] {
    return this.standing?.course ?? [];
  }

  /** Whether the standing rests on every answer that the learner can take. */
  get isUpToDate(): boolean {
    return !this.isBusy && this.questions().length === (this.offered?.pending.length ?? 0);
  }

  /** The answers that this run has not asked for, as after a changed one sent it another way. */
  get unused(): number {
    const { state, run } = this.project;
    return Math.max(0, state.entries.size - run.inherited.length - (this.status()?.labels ?? Infinity));
  }

  get setback(): Setback | undefined {
    const [status, before] = [this.status(), this.lastSetback];
    if (!status || !before || status.settled) return undefined;
    return status.labels < before.labels && this.unused > before.unused ? before : undefined;
  }

  /** The learner, once it has caught up and until it is finished. */
  get current(): SteeredLearner | undefined {
    return this.phase === 'live' ? this.learner : undefined;
  }

  /** Resolves when there may be something new to see, or on an abort. */
  nextChange(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.listeners.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      this.listeners.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }

  announce(): void {
    for (const listener of this.listeners) listener();
  }

  /** Logs events, and passes them on. The learner is not told of `heldBack` yet, so undoing that needs no replay. */
  record(events: readonly ProjectEvent[], heldBack?: RowId): void {
    const before = events.some(({ type }) => type !== 'answer') && this.status();
    const mark = before && { labels: before.labels, unused: this.unused, wasSettled: before.settled };
    const earlier = this.setback;
    const changes = events.filter((event) => !this.project.state.isConfirmation(event));
    this.project.record(events);
    if (events.length > 0) this.heldBack = heldBack;
    for (const event of changes) {
      const isRevision = event.type === 'correction' || (event.type === 'undo' && this.labelOf(event.id) === undefined);
      if (isRevision && (this.learner?.hasAnswer(event.id) || !this.question(event.id))) {
        if (mark) this.lastSetback = { ...(earlier ?? mark), id: event.id, by: event.by };
        this.standing = undefined;
        this.enter('stale');
        this.solves.abort();
      }
      if (isRevision || event.type === 'answer') this.outcome = undefined;
    }
    this.proceed();
    this.announce();
  }

  /** Asks this many rows past each checkpoint from now on. */
  lookAhead(rows: number): void {
    this.lookahead = rows;
    this.proceed();
  }

  /** Tells the learner every recorded answer that it can take, and resolves when it has. */
  async tell(): Promise<void> {
    this.heldBack = undefined;
    this.proceed();
    while (this.working) await this.working;
    if (this.failure) throw this.failure.error;
  }

  /** The result as of now, with the rule and the statements of `status`. The run goes on. */
  async result(): Promise<AnyResult> {
    do await this.tell();
    while (this.isBusy);
    if (isSealed(this.project.run)) return (this.project.loggedResult as LoggedResult).result;
    const provenance = this.provenance();
    return this.stamped(await (this.outcome ?? this.liveLearner().result()), provenance);
  }

  /** The same, but it ends the learner, so a later answer costs a replay. */
  async finish(failure?: string): Promise<AnyResult> {
    const { signal } = this.options;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const hurry = (): void => {
      timer = setTimeout(() => this.solves.abort(), PATIENCE_MILLISECONDS);
    };
    if (signal?.aborted) hurry();
    signal?.addEventListener('abort', hurry);
    try {
      do await this.tell();
      while (this.isBusy);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', hurry);
    }
    this.outcome ??= this.conclude(failure);
    return this.outcome;
  }

  async close(): Promise<void> {
    this.enter('closed');
    this.solves.abort();
    await this.working;
    await this.outcome?.catch(() => {});
    this.learner?.close();
  }

  private enter(phase: Phase): void {
    if (this.phase !== 'closed') this.phase = phase;
  }

  private liveLearner(): SteeredLearner {
    if (!this.current) throw new Error('The project is closed.');
    return this.current;
  }

  private async conclude(failure: string | undefined): Promise<AnyResult> {
    const learner = this.liveLearner();
    // Let go of, so that a replay does not close it under us.
    this.learner = undefined;
    this.enter('ended');
    const isCutShort = this.solves.signal.aborted;
    const provenance = this.provenance(isCutShort);
    const result = this.stamped(await learner.finish(failure), provenance);
    if (!isCutShort && this.outcome && this.standing) {
      this.standing.status = summaryOf(this.standing.status, result);
      this.keep(learner, result, true);
      this.announce();
    }
    return result;
  }

  private async restore(): Promise<void> {
    const { log, state, settings, source } = this.project;
    const snapshot = resumptionOf(log, state, settings.budget);
    if (!snapshot) return;
    const positions = new Map(snapshot.waiting);
    const questions = await findRows(source, [...positions.keys()]);
    const pending = questions.map((question) => ({ ...question, position: positions.get(question.id) as number }));
    this.offered = { planned: snapshot.planned, pending };
    const result = snapshot.progress && this.project.loggedResult?.result;
    if (result) this.standing = { status: summaryOf(snapshot.progress as Progress, result), course: result.course };
    this.columns = snapshot.columns;
    this.lastSetback = snapshot.setback;
    this.announce();
    // The stored questions go out before the replay takes the thread.
    await new Promise((resolve) => setImmediate(resolve));
  }

  private proceed(): void {
    if (!this.outcome) this.working ??= this.work();
  }

  private async work(preparation?: Promise<void>): Promise<void> {
    try {
      this.failure = undefined;
      await preparation;
      while (this.phase !== 'closed' && !this.outcome) {
        if (isSealed(this.project.run)) await this.showSealed();
        else if (this.phase !== 'live') await this.replay();
        else if (this.lookahead !== lookaheadOf(this.project.run) && !this.standing?.status.settled)
          await this.changeLookahead();
        else if (this.ready().length > 0) await this.advance();
        else break;
      }
    } catch (error) {
      this.failure = { error };
      this.enter('ended');
    }
    this.working = undefined;
    this.announce();
  }

  /** A sealed run shows its last standing for as long as that stands. */
  private async showSealed(): Promise<void> {
    const { project } = this;
    const logged = project.loggedResult;
    if (!logged) {
      for (const note of await project.unseal()) this.options.onNote?.(note);
      return;
    }
    const { result, columns } = logged;
    this.columns = columns;
    this.offered = { planned: result.labels, pending: [] };
    this.standing = { status: summaryOf({ ...result, done: true, settled: true }, result), course: result.course };
    this.outcome = Promise.resolve(result);
  }

  private async replay(): Promise<void> {
    const { source, settings, run, wording, visibleColumns, log, embedding } = this.project;
    const { inBackground, onColumns, onNote } = this.options;
    const isFirst = !this.hasReplayed;
    this.hasReplayed = true;
    this.enter('replaying');
    this.solves = new AbortController();
    this.stated = undefined;
    this.learner?.close();
    this.learner = undefined;
    this.learner = await startLearner(source, settings, {
      labelColumn: run.labelColumn,
      labelNames: wording.labelNames,
      positiveClass: run.positiveClass,
      signal: this.solves.signal,
      inBackground,
      examples: true,
      exampleColumns: visibleColumns,
      onColumns: isFirst ? onColumns : undefined,
      onNote,
      ...embedding,
      ...(await guidingOf(log, run)),
    });
    this.columns = this.learner.columns;
    if (isFirst) for (const note of this.learner.notes) onNote?.(note);
    while (this.phase === 'replaying' && this.ready().length > 0) await this.learner.tell(this.ready());
    if (this.phase === 'replaying') await this.restate();
    if (this.phase !== 'replaying') return;
    this.enter('live');
    this.publish();
  }

  private async advance(): Promise<void> {
    await this.learner?.tell(this.ready());
    if (this.phase === 'live') await this.restate();
    if (this.phase === 'live') this.publish();
  }

  /** A result reads the table, so one is taken only when it has something new to state. */
  private async restate(): Promise<void> {
    const learner = this.learner as SteeredLearner;
    const key = statementKeyOf(learner.status());
    if (key === this.stated?.key) return;
    const provenance = this.provenance();
    this.stated = { key, result: this.stamped(await learner.result(), provenance) };
  }

  private stamped(result: AnyResult, provenance: Provenance): AnyResult {
    return stamped(withAllAnswers(result, this.project.state), provenance);
  }

  private provenance(isCutShort = false): Provenance {
    return provenanceOf(this.project.state, this.project.source.description, isCutShort);
  }

  /** The change is logged first, since a replay needs it to come to the same questions. */
  private async changeLookahead(): Promise<void> {
    const learner = this.learner as SteeredLearner;
    const change = { from: learner.pending()[0]?.position ?? learner.planned, lookahead: this.lookahead };
    this.project.record([{ type: 'lookahead', ...change }]);
    await learner.changeLookahead(change);
    if (this.phase === 'live') await this.advance();
  }

  private ready(): ReturnType<typeof storedAnswersFor> {
    const pending = this.learner?.pending() ?? [];
    const answers = storedAnswersFor(pending, (id) => this.labelOf(id));
    const needsAll = pending.length - answers.length < QUESTIONS_TO_HOLD_BACK;
    return answers.filter(({ id }) => needsAll || id !== this.heldBack);
  }

  private publish(): void {
    const learner = this.learner as SteeredLearner;
    const result = this.stated?.result as AnyResult;
    this.offered = { planned: learner.planned, pending: learner.pending() };
    this.standing = { status: summaryOf(learner.status(), result), course: result.course };
    if (!this.solves.signal.aborted) this.keep(learner, result, false);
    this.announce();
  }

  /** Comes before new questions go out, so that a snapshot lists every row that may have been answered after it. */
  private keep(learner: SteeredLearner, result: AnyResult, isFinal: boolean): void {
    const { offered, standing, columns = [] } = this;
    const { log, state, run } = this.project;
    if (!offered || !standing || this.unsaved.size > 0) return;
    const { certificate, done, settled, failure, stopped } = standing.status;
    if (failure && certificate) return;
    const version = [state.basis, offered.planned, statementKeyOf(standing.status), done, isFinal].join();
    if (version === this.saved?.version && result === this.saved.result) return;
    try {
      if (result !== this.saved?.result) {
        const isEnding = isFinal && done && !result.failure && !this.options.signal?.aborted;
        const kept = { ...result, failure: undefined };
        log.addStanding(recordOf(run, { events: log.events.length, settled, isEnding, columns, result: kept }));
      }
      saveSnapshot(log, {
        basis: state.basis,
        progress: progressOf(standing.status),
        isOver: settled && stopped !== 'budget',
        columns,
        planned: offered.planned,
        waiting: offered.pending.map(({ id, position }) => [id, position]),
        upcoming: offered.planned === this.project.settings.budget ? learner.upcoming().slice(0, UPCOMING_ROWS) : [],
        setback: this.setback,
      });
      this.saved = { version, result };
    } catch {
      // A full disk is reported when it refuses an answer.
    }
  }
}

/** A learner is told a stored answer only once it has asked about that row, so it cannot tell a replay from a first run. */
export function storedAnswersFor(
  questions: readonly Question[],
  labelOf: (id: RowId) => AnswerLabel | undefined,
): { id: RowId; label: AnswerLabel }[] {
  return questions.flatMap(({ id }) => (labelOf(id) === undefined ? [] : { id, label: labelOf(id) as AnswerLabel }));
}
