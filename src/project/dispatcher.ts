import type { Learner, LearnResult, Status } from '../api/learner.js';
import { InputError, messageOf } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { numberWhere, parseOptions, wholeNumber } from '../base/options.js';
import { show } from '../base/text.js';
import type { Milestone } from '../contract/course.js';
import type { Question } from '../contract/method.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import { type Agreement, agreementOf, tallyOf } from './agreement.js';
import type { ProjectEvent } from './events.js';
import { type Lease, Leases } from './leases.js';
import type { Project } from './project.js';
import { Replayer } from './replayer.js';
import { cellsOf, checkOf, findRows } from './rows.js';
import type { Entry } from './state.js';

export interface DispatcherOptions {
  /** How long a row stays with a labeller who is not heard from. Default 120. */
  leaseSeconds?: number;
  /** The share of rows that a second labeller is asked about too. Default 0. */
  twice?: number;
  /** The least lookahead. Default: the one that the run began with. */
  lookahead?: number;
  /** Whether the learner works in a thread of its own. Default true. */
  inBackground?: boolean;
  /** Makes `result` hurry. */
  signal?: AbortSignal;
}

/** A row as a labeller sees it: without the hidden columns. */
export interface VisibleRow {
  id: RowId;
  /** Each cell as the table wrote it. */
  row: Record<string, string>;
}

export interface Card extends VisibleRow {
  /** Whether the labeller had put it off, and nothing else is left. */
  isBack: boolean;
}

export interface HistoryEntry extends VisibleRow {
  label: Label | null;
  by: string;
  at: string;
  isChanged: boolean;
  second?: { label: Label | null; by: string };
}

export interface DispatcherStatus {
  /** Undefined until known, and while a changed answer replays. */
  learner: Status | undefined;
  course: readonly Milestone[];
  /** Whether no more answers are needed. */
  done: boolean;
  failure?: string;
  answers: number;
  corrections: number;
  run: number;
  runs: number;
  labellers: { name: string; answers: number; isActive: boolean }[];
  agreement?: Agreement;
}

export const DISPATCHER_OPTIONS = {
  leaseSeconds: numberWhere((x) => x > 0 && x <= 1e6, 'a number above 0, up to 1e6').default(120),
  twice: numberWhere((x) => x >= 0 && x <= 1, 'a share from 0 to 1').default(0),
  lookahead: wholeNumber(0, 100_000).optional(),
};

/** One row in hand, and some to answer while the learner thinks or a colleague hesitates. */
const ROWS_PER_LABELLER = 4;
/** Most slips are noticed within this time, and the newest answer is kept from the learner for as long. */
const UNDO_MILLISECONDS = 3000;

/** Hands a project's questions to people, who may hesitate, leave, disagree and change their minds. */
export class Dispatcher {
  private readonly replayer: Replayer;
  private readonly leases: Leases;
  private readonly twiceShare: number;
  private lookahead: number;
  /** For each labeller, the rows that they have put off, longest ago first. */
  private readonly putOff = new Map<string, Set<RowId>>();
  /** The rows that wait for a second opinion. */
  private readonly forTwo = new Map<RowId, Question>();
  private undoTimer: ReturnType<typeof setTimeout> | undefined;
  /** Adding these up takes a pass over all answers, so it is done once for each length of the log. */
  private totals: { events: number; tally: Map<string, number>; agreement?: Agreement } | undefined;

  constructor(
    private readonly project: Project,
    { inBackground = true, signal, ...options }: DispatcherOptions = {},
  ) {
    const { leaseSeconds, twice, lookahead = project.run.lookahead } = parseOptions(DISPATCHER_OPTIONS, options);
    this.twiceShare = twice;
    this.lookahead = lookahead;
    this.replayer = new Replayer(project, { lookahead, inBackground, signal });
    this.leases = new Leases(leaseSeconds, () => this.replayer.announce());
    const due = [...project.state.entries.values()].filter((entry) => entry.isForTwo && entry.seconds.length === 0);
    findRows(
      project.source,
      due.map(({ id }) => id),
    ).then(
      (questions) => questions.map((question) => this.forTwo.set(question.id, question)),
      // A source that is down fails the learner too, which reports it.
      () => {},
    );
  }

  get columns(): readonly ColumnReport[] | undefined {
    return this.replayer.columns;
  }

  nextChange(signal?: AbortSignal): Promise<void> {
    return this.replayer.nextChange(signal);
  }

  /** Resolves when the learner has caught up, and rejects if it cannot start or has broken. */
  idle(): Promise<void> {
    return this.replayer.tell();
  }

  /** The row that `who` holds, or else a new one. Undefined if the run is done, or until `onChange` brings more. */
  take(who: string): Card | undefined {
    const held = this.leases.of(who);
    const lease = this.isDone ? undefined : held && this.isWanted(held) ? held : this.choose(who);
    this.leases.set(who, lease);
    this.makeRoom();
    return lease && { ...this.visible(lease), isBack: lease.isBack };
  }

  /** The answer is on disk when this resolves. If someone else was first, it is kept as a second opinion. */
  async answer(who: string, id: RowId, label: Label | null): Promise<void> {
    const question = await this.questionFor(who, id);
    const entry = this.project.state.entries.get(id);
    const twice = !entry && Math.random() < this.twiceShare;
    if (entry) {
      this.replayer.record(furtherOpinion(entry, who, label));
    } else {
      const check = checkOf(this.project.source, question);
      this.replayer.record([{ type: 'answer', id, label, by: who, check, ...(twice && { twice }) }], id);
      clearTimeout(this.undoTimer);
      this.undoTimer = setTimeout(() => this.replayer.tell().catch(() => {}), UNDO_MILLISECONDS).unref();
    }
    if (twice) this.forTwo.set(id, question);
    for (const rows of this.putOff.values()) rows.delete(id);
    if (this.leases.of(who)?.id === id) this.leases.set(who, undefined);
  }

  /** The row goes to others. Answers count in the order of drawing, so it comes back once nothing else is left. */
  later(who: string, id: RowId): void {
    if (this.leases.of(who)?.id !== id && !this.replayer.question(id)) return;
    const rows = this.putOff.get(who) ?? new Set();
    rows.delete(id);
    this.putOff.set(who, rows.add(id));
    this.leases.set(who, undefined);
    this.replayer.announce();
  }

  /** Takes back the last answer that `who` gave in this run, and hands them that row again. */
  async undo(who: string): Promise<Card | undefined> {
    const last = this.lastAnswerOf(who);
    if (!last) return undefined;
    const question = await this.questionFor(who, last.id);
    if (this.lastAnswerOf(who) !== last) return this.take(who);
    const isSecond = last.first.by !== who;
    // The lease comes first, or a labeller who is waiting would get the row.
    this.leases.set(who, { ...question, isBack: false, isSecond });
    if (isSecond) this.forTwo.set(last.id, question);
    this.replayer.record([{ type: 'undo', id: last.id, by: who }]);
    return { ...this.visible(question), isBack: false };
  }

  /** Replaces any row's answer. */
  async change(who: string, id: RowId, label: Label | null): Promise<void> {
    const stored = this.project.state.labelOf(id);
    if (stored === undefined) throw new InputError(`Row ${show(id)} has no answer to change.`);
    if (stored !== label) this.replayer.record([{ type: 'correction', id, label, by: who }]);
  }

  release(who: string): void {
    this.leases.leave(who);
    this.replayer.announce();
  }

  /** The answered rows, newest first. */
  async history({
    who,
    offset = 0,
    limit = 50,
  }: {
    who?: string;
    offset?: number;
    limit?: number;
  } = {}): Promise<{ total: number; entries: HistoryEntry[] }> {
    const { state, source } = this.project;
    const all = [...state.entries.values()].filter((entry) => who === undefined || opinionOf(entry, who)).reverse();
    const page = all.slice(offset, offset + limit);
    const rows = page.length > 0 ? await source.rows(page.map(({ id }) => id)) : [];
    const entries = page.map(({ id, first, final, seconds: [second] }, i) => ({
      ...this.visible({ id, row: rows[i] }),
      label: final.label,
      by: final.by,
      at: final.at,
      isChanged: final !== first,
      ...(second && { second: { label: second.label, by: second.by } }),
    }));
    return { total: all.length, entries };
  }

  status(): DispatcherStatus {
    const { replayer } = this;
    const { state, run, log } = this.project;
    if (this.totals?.events !== log.events.length) {
      const entries = [...state.entries.values()];
      this.totals = { events: log.events.length, tally: tallyOf(entries), agreement: agreementOf(entries) };
    }
    const { tally, agreement } = this.totals;
    const { active } = this.leases;
    return {
      learner: replayer.status(),
      course: replayer.course,
      done: this.isDone,
      failure: replayer.failure ? messageOf(replayer.failure.error) : replayer.status()?.failure,
      answers: state.entries.size,
      corrections: state.corrections,
      run: run.number,
      runs: state.runs.length,
      labellers: [...new Set([...tally.keys(), ...active])].map((name) => ({
        name,
        answers: tally.get(name) ?? 0,
        isActive: active.includes(name),
      })),
      ...(agreement && { agreement }),
    };
  }

  /** Undefined while there is no learner that has caught up. */
  async scatter(count: number): Promise<Awaited<ReturnType<Learner['scatter']>> | undefined> {
    return this.replayer.current?.scatter(count);
  }

  /** The tree and the model as of now. Labelling may go on afterwards, at the price of a replay. */
  result(): Promise<LearnResult> {
    return this.replayer.result();
  }

  async close(): Promise<void> {
    clearTimeout(this.undoTimer);
    for (const who of this.leases.active) this.leases.leave(who);
    await this.replayer.close();
  }

  get isDone(): boolean {
    return this.replayer.status()?.settled === true;
  }

  private choose(who: string): Lease | undefined {
    const leased = this.leases.rows();
    const putOff = this.putOff.get(who) ?? new Set();
    const isFree = ({ id }: Question): boolean => !leased.has(id) && !putOff.has(id);
    for (const question of this.forTwo.values()) {
      const entry = this.project.state.entries.get(question.id);
      if (!entry || entry.seconds.length > 0) this.forTwo.delete(question.id);
      else if (entry.first.by !== who && isFree(question)) return { ...question, isBack: false, isSecond: true };
    }
    const questions = this.replayer.questions();
    const fresh = questions.find(isFree);
    if (fresh) return { ...fresh, isBack: false, isSecond: false };
    // A learner at work may be about to ask for more rows.
    if (this.replayer.isBusy) return undefined;
    const back = [...putOff].flatMap((id) => questions.filter((question) => question.id === id && !leased.has(id)));
    return back.length > 0 ? { ...back[0], isBack: true, isSecond: false } : undefined;
  }

  /** A row that a replay no longer asks about stays with its holder, who may have read half of it. */
  private isWanted({ id, isSecond }: Lease): boolean {
    const entry = this.project.state.entries.get(id);
    return !entry || (isSecond && entry.seconds.length === 0);
  }

  private makeRoom(): void {
    const { length } = this.leases.active;
    if (length < 2 || ROWS_PER_LABELLER * length <= this.lookahead) return;
    this.lookahead = ROWS_PER_LABELLER * length;
    this.replayer.lookAhead(this.lookahead);
  }

  private async questionFor(who: string, id: RowId): Promise<Question> {
    const held = this.leases.of(who);
    const question =
      held?.id === id ? held : (this.replayer.question(id) ?? (await findRows(this.project.source, [id]))[0]);
    if (!question) throw new InputError(`The table has no row ${show(id)}.`);
    return question;
  }

  private lastAnswerOf(who: string): Entry | undefined {
    const { entries, lastStart } = this.project.state;
    let last: { entry?: Entry; seq: number } = { seq: lastStart };
    for (const entry of entries.values()) {
      const seq = opinionOf(entry, who)?.seq ?? 0;
      // Undoing a first answer must not take a colleague's correction with it.
      if (seq > last.seq && (entry.first.by !== who || entry.final.by === who)) last = { entry, seq };
    }
    return last.entry;
  }

  private visible(question: Question): VisibleRow {
    const { source, visibleColumns: names } = this.project;
    const texts = cellsOf(source, question, names);
    return { id: question.id, row: Object.fromEntries(names.map((name, i) => [name, texts[i]])) };
  }
}

function opinionOf({ first, seconds }: Entry, who: string): Entry['first'] | undefined {
  return first.by === who ? first : seconds.find(({ by }) => by === who);
}

/** What it means when `by` answers a row that has an answer. Nothing, if a request was merely repeated. */
function furtherOpinion(entry: Entry, by: string, label: Label | null): ProjectEvent[] {
  const { id, first, final } = entry;
  if (first.by !== by) return opinionOf(entry, by)?.label === label ? [] : [{ type: 'second', id, label, by }];
  return label === final.label || (label === first.label && final.by !== by)
    ? []
    : [{ type: 'correction', id, label, by }];
}
