import { useEffect, useReducer, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import type { Label } from '../../base/label.js';
import type { Card, HistoryEntry, Receipt, Turn } from '../../server/protocol.js';
import { Conflict, post } from '../api.js';
import { sleep } from '../hooks.js';
import { Outbox, RETRY_MILLISECONDS } from './outbox.js';

/** Nobody reads a row in this time, so a key within it is the second half of a double tap. */
const GLANCE_MILLISECONDS = 300;
/** Keys that come closer than this after a refused one are one held key, even if the browser does not say so. */
const HELD_MILLISECONDS = 150;
const PLAY = { leastCount: 1, growth: 0.03, milliseconds: 80 };
const ROWS_FOR_PACE = { least: 8, most: 40 };
const NO_TURN: Turn = { card: null, done: false, waitingFor: [], putOff: 0, lastReceipt: null };
const NAMES = { answer: 'answer', later: '“Later”', undo: '“Undo”', play: '“Play”' };

export type Step = { kind: 'answer'; label: Label | null } | { kind: 'later' | 'undo' | 'nothing to undo' };
type Action = keyof typeof NAMES;

/** A class that was chosen for a row of the history, and is not saved yet. */
export interface Draft {
  entry: HistoryEntry;
  label: Label | null;
}

/** One person's turn at labelling. A row changes only in reply to what they did, and `problem` or `refusal` says why it did not. */
export class Labeller {
  turn = NO_TURN;
  lastStep: Step | undefined;
  /** Counts what this person did, so that other views know when to load again. */
  steps = 0;
  /** What went wrong with an action that was sent. */
  problem: string | undefined;
  /** Why the last key or click was not sent. */
  refusal: string | undefined;
  /** The action that awaits its reply. */
  pending: Action | undefined;
  isPlaying = false;
  readonly outbox: Outbox;
  /** They outlive the history's dialog. */
  readonly drafts = new Map<HistoryEntry['id'], Draft>();
  private shownAt = 0;
  private quietUntil = 0;
  /** The request for a row that is under way. A step sets it aside. */
  private seeking: symbol | undefined;
  /** This tab's answers. Undo goes through them first, whatever another tab has done since. */
  private readonly receipts: number[] = [];
  private seconds: number[] = [];
  private played = 0;

  constructor(
    private readonly by: string,
    private readonly onChange: () => void,
  ) {
    this.outbox = new Outbox(onChange);
  }

  /** The median of the last rows, once there are enough. */
  get secondsPerRow(): number | undefined {
    const sorted = this.seconds.toSorted((a, b) => a - b);
    return sorted.length < ROWS_FOR_PACE.least ? undefined : sorted[sorted.length >> 1];
  }

  /** Asks for a row until there is one, or none is needed. With `putOff`, one that was just put off will do. */
  async seek(putOff = false): Promise<void> {
    const attempt = Symbol();
    this.seeking = attempt;
    await this.outbox.recovered;
    while (this.seeking === attempt) {
      const turn = await post<Turn>('next', { by: this.by, wait: 1, putOff }).catch(() => sleep(RETRY_MILLISECONDS));
      if (this.seeking === attempt && turn) this.show(turn);
    }
  }

  answer(label: Label | null): void {
    this.stepOnRow('answer', async ({ id, ticket }) => {
      this.seconds = [...this.seconds, (performance.now() - this.shownAt) / 1000].slice(-ROWS_FOR_PACE.most);
      const { reply, wasResent } = await this.send<Turn & Receipt>('answer', { id, ticket, label });
      if (reply.isRepeat && !wasResent)
        this.refusal = `Row ${id} had this answer already, from another tab or another person under your name.`;
      else this.receipts.push(reply.receipt);
      return [reply, { kind: 'answer', label }];
    });
  }

  later(): void {
    this.stepOnRow('later', async ({ id, ticket }) => [
      (await this.send<Turn>('later', { id, ticket })).reply,
      { kind: 'later' },
    ]);
  }

  undo(): void {
    if (!this.admits('undo')) return;
    this.step('undo', async () => {
      const receipt = this.receipts.at(-1) ?? this.turn.lastReceipt;
      if (receipt === null) return [this.turn, { kind: 'nothing to undo' }];
      const { reply } = await this.send<Turn>('undo', { receipt }).catch((error) => {
        if (error instanceof Conflict) this.receipts.pop();
        throw error;
      });
      this.receipts.pop();
      return [reply, { kind: 'undo' }];
    });
  }

  /** Replaces or confirms a row's answer, and gives the row's new ticket. */
  async change({ id, ticket }: HistoryEntry, label: Label | null): Promise<string> {
    const action = { path: 'change' as const, body: { by: this.by, id, ticket, label }, name: `change to row ${id}` };
    this.draft(id, undefined);
    try {
      const { reply } = await this.outbox.send<{ ticket: string }>(action);
      this.lastStep = undefined;
      this.noteStep();
      return reply.ticket;
    } catch (error) {
      this.outbox.noteRefusal(action, error);
      throw error;
    }
  }

  draft(id: HistoryEntry['id'], draft: Draft | undefined): void {
    if (draft) this.drafts.set(id, draft);
    else this.drafts.delete(id);
    this.onChange();
  }

  /** Lets stored answers in, slowly at first, until the run ends or this is called again. */
  togglePlaying(): void {
    this.isPlaying = !this.isPlaying && !this.pending;
    if (this.isPlaying) this.play();
    else this.onChange();
  }

  /** Others may finish the run, a changed answer may open it again, and a second opinion may come free. */
  setFinished(isFinished: boolean, hasSecondsDue: boolean): void {
    if (this.pending) return;
    if (isFinished && (hasSecondsDue || !this.turn.done)) this.confirmFinished();
    else if (!isFinished && this.turn.done) this.show({ ...this.turn, done: false });
  }

  noteStep(): void {
    this.steps++;
    this.onChange();
  }

  /** Gives the row back, so that nobody waits for it. */
  leave(): void {
    this.seeking = undefined;
    post('release', { by: this.by }).catch(() => {});
  }

  private play(): void {
    this.step('play', async () => {
      let turn: Turn;
      do {
        const count = Math.max(PLAY.leastCount, Math.round(this.played * PLAY.growth));
        [turn] = await Promise.all([post<Turn>('play', { by: this.by, count }, null), sleep(PLAY.milliseconds)]);
        this.played += count;
        if (turn.card) this.turn = turn;
        this.noteStep();
      } while (this.isPlaying && !turn.done);
      this.receipts.length = 0;
      return [turn, undefined];
    });
  }

  /** The status may be older than this person's last undo. */
  private async confirmFinished(): Promise<void> {
    const { steps } = this;
    const turn = await post<Turn>('next', { by: this.by }).catch(() => undefined);
    const isNews = turn && (turn.done ? !this.turn.done : turn.card && turn.card.id !== this.turn.card?.id);
    if (isNews && steps === this.steps && !this.pending) this.show(turn);
  }

  private admits(action: Action): boolean {
    const now = performance.now();
    // A slip is often noticed at once, and taking it back needs no look at the new row.
    const isEarly = now < this.quietUntil && (action !== 'undo' || this.lastStep?.kind === 'undo');
    const reason =
      (this.pending && 'your last step is still on its way') ||
      (action !== 'undo' && !this.turn.card && 'there was no row to apply it to') ||
      (isEarly && 'the row had only just appeared');
    this.refusal = reason ? `That ${NAMES[action]} was not taken: ${reason}.` : undefined;
    if (reason) this.quietUntil = Math.max(this.quietUntil, now + HELD_MILLISECONDS);
    this.onChange();
    return !reason;
  }

  private stepOnRow(action: Action, request: (card: Card) => Promise<[Turn, Step]>): void {
    if (this.admits(action)) this.step(action, () => request(this.turn.card as Card));
  }

  private async step(action: Action, request: () => Promise<[Turn, Step | undefined]>): Promise<void> {
    this.pending = action;
    this.seeking = undefined;
    this.onChange();
    let { turn } = this;
    try {
      [turn, this.lastStep] = await request();
      this.problem = undefined;
    } catch (error) {
      this.problem = `Your ${NAMES[action]} was not saved. ${messageOf(error)}`;
      this.lastStep = undefined;
      // After any other failure the row stays, to try again.
      if (error instanceof Conflict) turn = NO_TURN;
    }
    this.pending = undefined;
    this.isPlaying = false;
    this.steps++;
    this.show(turn);
  }

  private send<T>(path: Exclude<Action, 'play'>, body: object): Promise<{ reply: T; wasResent: boolean }> {
    return this.outbox.send({ path, body: { by: this.by, ...body }, name: NAMES[path] });
  }

  private show(turn: Turn): void {
    this.turn = turn;
    this.shownAt = performance.now();
    // The first row follows no key.
    if (this.steps > 0) this.quietUntil = this.shownAt + GLANCE_MILLISECONDS;
    if (turn.card || turn.done) this.seeking = undefined;
    else if (!this.seeking) this.seek();
    this.onChange();
  }
}

export function useLabeller(name: string): Labeller {
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const [labeller] = useState(() => new Labeller(name, redraw));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('pagehide', () => labeller.leave(), listening);
    addEventListener('pageshow', ({ persisted }) => persisted && !labeller.turn.card && labeller.seek(), listening);
    // What waits for the server would be sent only at the next visit, and a draft never.
    const warn = (event: Event): unknown =>
      (labeller.outbox.outage || labeller.drafts.size > 0) && event.preventDefault();
    addEventListener('beforeunload', warn, listening);
    labeller.seek();
    return () => {
      listening.abort();
      labeller.leave();
    };
  }, []);
  return labeller;
}
