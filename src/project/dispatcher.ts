import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { type Given, numberWhere, parseOptions, wholeNumber } from '../base/options.js';
import { show } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import type { Question } from '../run/driver.js';
import { type HistoryQuery, historyOf } from './history.js';
import { type Lease, Leases } from './leases.js';
import { checkNotUndone, correction, furtherAnswer, lastReceiptOf, undoing } from './opinions.js';
import type { Project } from './project.js';
import { Replayer, type ReplayerOptions } from './replayer.js';
import { findRows, fingerprintOfRow } from './rows.js';
import { awaitsSecond, type Entry, givenBy } from './state.js';
import { Tickets } from './tickets.js';
import type { History, Receipt, RowName, Turn } from './turn.js';

export type DispatcherOptions = Given<typeof DISPATCHER_OPTIONS> &
  Pick<ReplayerOptions, 'inBackground' | 'signal' | 'onNote'>;

export const DISPATCHER_OPTIONS = {
  /** How long a row stays with a labeller who is not heard from. Default 120. */
  leaseSeconds: numberWhere((x) => x > 0 && x <= 1e6, 'a number above 0, up to 1e6').default(120),
  /** The least lookahead. Default: the one that the run began with. */
  lookahead: wholeNumber(0, 100_000).optional(),
};

/** One row in hand, and some to answer while the learner thinks or a colleague hesitates. */
const ROWS_PER_LABELLER = 4;
/** Putting rows off widens the lookahead up to this. A run may cost as many labels more. */
const WIDEST_FOR_PUTTING_OFF = 40;
/** Most slips are noticed within this time, and the newest answer is kept from the learner for as long. */
const UNDO_MILLISECONDS = 3000;
/** After this long, a row is also given to someone who would be idle. If both answer, one is a second opinion. */
const SHARE_SECONDS = 5;
/** A row that was put off stays away this long, unless its labeller asks for it. */
const REST_SECONDS = 15;
/** Leases lapse and rests end without any event, so those who wait look again this often. */
const LOOK_MILLISECONDS = 500;

/** Hands a project's questions to people, who may hesitate, leave, disagree and change their minds. */
export class Dispatcher {
  readonly replayer: Replayer;
  private readonly leases: Leases;
  private readonly tickets: Tickets;
  private lookahead: number;
  /** For each labeller, the rows that they have put off and when, longest ago first. */
  private readonly putOff = new Map<string, Map<RowId, number>>();
  /** The rows that wait for a second opinion. */
  private readonly forTwo = new Map<RowId, Question>();
  private readonly clock = setInterval(() => this.replayer.announce(), LOOK_MILLISECONDS).unref();
  private undoTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly project: Project,
    { inBackground = true, signal, onNote, ...options }: DispatcherOptions = {},
  ) {
    const { leaseSeconds, lookahead = project.run.lookahead } = parseOptions(DISPATCHER_OPTIONS, options);
    this.lookahead = lookahead;
    this.replayer = new Replayer(project, { lookahead, inBackground, signal, onNote });
    this.leases = new Leases(leaseSeconds);
    this.tickets = new Tickets(project);
    const due = [...project.state.entries.values()].filter((entry) => awaitsSecond(entry, project.wording.twice));
    findRows(
      project.source,
      due.map(({ id }) => id),
    ).then(
      (questions) => questions.map((question) => this.forTwo.set(question.id, question)),
      // A source that is down fails the learner too, which reports it.
      () => {},
    );
  }

  /** Those who were heard from lately. */
  get active(): string[] {
    return this.leases.active;
  }

  /** The name that someone's actions go under, however they typed it. */
  nameOf(typed: string): string {
    return this.project.state.spellingOf(typed, this.active);
  }

  /** The row that `who` holds, or else a new one. With `wantsPutOff`, that may be one that they just put off. */
  take(who: string, wantsPutOff = false): Turn {
    const held = this.leases.of(who);
    const isDone = this.replayer.status()?.settled === true;
    const isKept = held && this.isWanted(held) && (held.isSecond || !isDone);
    // A second opinion is no part of the budget, and is still due when the run has ended.
    const lease = isKept ? held : (this.chooseSecond(who) ?? (isDone ? undefined : this.choose(who, wantsPutOff)));
    this.leases.set(who, lease);
    const { length } = this.active;
    if (length > 1) this.widen(ROWS_PER_LABELLER * length);
    const needed = lease || isDone || this.replayer.isBusy ? [] : this.replayer.questions();
    const holders = this.leases.holders();
    return {
      card: lease ? { ...this.tickets.show(lease), isBack: lease.isBack ?? false, heldBy: lease.heldBy } : null,
      done: isDone && !lease,
      waitingFor: [...new Set(needed.flatMap(({ id }) => holders.get(id)?.who ?? []))],
      putOff: needed.filter(({ id }) => this.putOff.get(who)?.has(id)).length,
      lastReceipt: lastReceiptOf(this.project, who),
    };
  }

  /** The answer is on disk when this resolves. If someone else was first, it is kept as a second opinion. */
  async answer(by: string, name: RowName, label: Label | null): Promise<Receipt> {
    const { project, replayer } = this;
    const question = await this.find(by, name);
    const { id } = question;
    const said = { id, label, by, shownAt: question.shownAt };
    const entry = project.state.entries.get(id);
    const { length } = project.log.events;
    checkNotUndone(project, said);
    if (entry) {
      replayer.record(furtherAnswer(project, entry, said));
    } else {
      const check = fingerprintOfRow(project.source, question);
      replayer.record([{ type: 'answer', id, label, by, check }], id);
      if (awaitsSecond(project.state.entries.get(id) as Entry, project.wording.twice)) this.forTwo.set(id, question);
      clearTimeout(this.undoTimer);
      this.undoTimer = setTimeout(() => replayer.tell().catch(() => {}), UNDO_MILLISECONDS).unref();
    }
    for (const rows of this.putOff.values()) rows.delete(id);
    this.letGo(by, id);
    const answered = project.state.entries.get(id) as Entry;
    return { receipt: (givenBy(answered, by) ?? answered.final).seq, isRepeat: project.log.events.length === length };
  }

  /** The row goes to others. Answers count in the order of drawing, so it comes back once nothing else is left. */
  async later(who: string, name: RowName): Promise<void> {
    const { id } = name.ticket === undefined ? name : await this.find(who, name);
    if (this.leases.of(who)?.id !== id && !this.replayer.question(id)) return;
    const rows = this.putOff.get(who) ?? new Map();
    rows.delete(id);
    this.putOff.set(who, rows.set(id, performance.now()));
    this.letGo(who, id);
    if (this.replayer.questions().every((question) => rows.has(question.id)))
      this.widen(Math.min(WIDEST_FOR_PUTTING_OFF, this.lookahead + ROWS_PER_LABELLER));
    this.replayer.announce();
  }

  /** Takes back an answer, by default their last in this run, and leases them its row. False if there is none. */
  async undo(who: string, receipt = lastReceiptOf(this.project, who)): Promise<boolean> {
    if (receipt === null) return false;
    const [question] = await findRows(this.project.source, [undoing(this.project, who, receipt).id]);
    // The log may have grown while the row was fetched.
    const { id, events } = undoing(this.project, who, receipt);
    this.replayer.record(events);
    const isSecond = this.project.state.entries.has(id);
    this.leases.set(who, { ...question, isSecond });
    if (isSecond) this.forTwo.set(id, question);
    return true;
  }

  /** Replaces any row's answer, and gives the row's new ticket. */
  async change(by: string, name: RowName, label: Label | null): Promise<string> {
    const question = await this.find(by, name);
    const { id, shownAt } = question;
    const entry = this.project.state.entries.get(id);
    if (!entry) throw new InputError(`Row ${show(id)} has no answer to change.`);
    this.replayer.record(correction(this.project, entry, { id, label, by, shownAt }));
    return this.tickets.show(question).ticket;
  }

  release(who: string): void {
    this.leases.leave(who);
    this.replayer.announce();
  }

  history(query: HistoryQuery): Promise<History> {
    return historyOf(this.project, this.tickets, query);
  }

  async close(): Promise<void> {
    clearTimeout(this.undoTimer);
    clearInterval(this.clock);
    await this.replayer.close();
  }

  private chooseSecond(who: string): Lease | undefined {
    const holders = this.leases.holders();
    for (const [id, question] of this.forTwo) {
      const entry = this.project.state.entries.get(id);
      if (!entry || entry.seconds.length > 0) this.forTwo.delete(id);
      else if (entry.first.by !== who && entry.final.by !== who && !holders.has(id) && !this.putOff.get(who)?.has(id))
        return { ...question, isSecond: true };
    }
    return undefined;
  }

  private choose(who: string, wantsPutOff: boolean): Lease | undefined {
    const holders = this.leases.holders();
    const putOff = this.putOff.get(who) ?? new Map<RowId, number>();
    const questions = this.replayer.questions();
    const fresh = questions.find(({ id }) => !holders.has(id) && !putOff.has(id));
    // A learner at work may be about to ask for more rows.
    if (fresh || this.replayer.isBusy) return fresh;
    const rested = [...putOff].filter(([, at]) => wantsPutOff || performance.now() - at > 1000 * REST_SECONDS);
    const question = [
      ...questions.filter(({ id }) => !putOff.has(id)),
      ...rested.flatMap(([id]) => questions.filter((other) => other.id === id)),
    ].find(({ id }) => (holders.get(id)?.seconds ?? Infinity) > SHARE_SECONDS);
    return question && { ...question, isBack: putOff.has(question.id), heldBy: holders.get(question.id)?.who };
  }

  /** A row that a replay no longer asks about stays with its holder, who may have read half of it. */
  private isWanted({ id, isSecond = false }: Lease): boolean {
    const entry = this.project.state.entries.get(id);
    return !entry || (isSecond && entry.seconds.length === 0);
  }

  private letGo(who: string, id: RowId): void {
    if (this.leases.of(who)?.id === id) this.leases.set(who, undefined);
  }

  private widen(lookahead: number): void {
    if (lookahead <= this.lookahead) return;
    this.lookahead = lookahead;
    this.replayer.lookAhead(lookahead);
  }

  private find(who: string, name: RowName): ReturnType<Tickets['find']> {
    const held = this.leases.of(who);
    return this.tickets.find(name, held?.id === name.id ? held : this.replayer.question(name.id));
  }
}
