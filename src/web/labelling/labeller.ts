import { messageOf } from '../../base/errors.js';
import type { Label } from '../../base/label.js';
import type { Card, Turn } from '../../server/protocol.js';
import { post, Unreachable } from '../api.js';
import { sleep } from '../use-fetched.js';

const RETRY_MILLISECONDS = 500;
const PLAY = { leastCount: 1, growth: 0.03, milliseconds: 80 };
const ROWS_FOR_PACE = { least: 8, most: 40 };

export type Step = { kind: 'answer'; label: Label | null } | { kind: 'later' | 'undo' | 'nothing to undo' };

/**
 * One person's turn at labelling. A row changes only in reply to what they did, and keys do nothing until then,
 * so that an answer is always for the row that they saw.
 */
export class Labeller {
  card: Card | null = null;
  lastStep: Step | undefined;
  /** Counts what this person did, so that other views know when to load again. */
  steps = 0;
  problem: string | undefined;
  /** Whether a step awaits its reply. */
  isBusy = false;
  isPlaying = false;
  isFinished = false;
  shownAt = 0;
  /** The request for a row that is under way. A step sets it aside. */
  private seeking: symbol | undefined;
  private seconds: number[] = [];
  private played = 0;

  constructor(
    private readonly by: string,
    private readonly onChange: () => void,
  ) {}

  /** The median of the last rows, once there are enough. */
  get secondsPerRow(): number | undefined {
    const sorted = this.seconds.toSorted((a, b) => a - b);
    return sorted.length < ROWS_FOR_PACE.least ? undefined : sorted[sorted.length >> 1];
  }

  /** Asks for a row until there is one, or none is needed. */
  async seek(): Promise<void> {
    const attempt = Symbol();
    this.seeking = attempt;
    while (this.seeking === attempt) {
      const turn = await post<Turn>('next', { by: this.by, wait: true }).catch(() => sleep(RETRY_MILLISECONDS));
      if (this.seeking !== attempt || !turn) continue;
      this.show(turn);
    }
  }

  answer(label: Label | null): void {
    if (!this.card || this.isBusy) return;
    this.seconds = [...this.seconds, (performance.now() - this.shownAt) / 1000].slice(-ROWS_FOR_PACE.most);
    const body = { by: this.by, id: this.card.id, label };
    this.step(async () => [await this.insist('answer', body), { kind: 'answer', label }]);
  }

  later(): void {
    const { by, card } = this;
    if (card) this.step(async () => [await post<Turn>('later', { by, id: card.id }), { kind: 'later' }]);
  }

  undo(): void {
    this.step(async () => {
      const turn = await post<Turn & { undone: boolean }>('undo', { by: this.by });
      return [turn, { kind: turn.undone ? 'undo' : 'nothing to undo' }];
    });
  }

  /** Lets stored answers in, slowly at first, until the run ends or this is called again. */
  togglePlaying(): void {
    this.isPlaying = !this.isPlaying && !this.isBusy;
    if (this.isPlaying) this.play();
    else this.onChange();
  }

  private play(): void {
    this.step(async () => {
      let turn: Turn;
      do {
        const count = Math.max(PLAY.leastCount, Math.round(this.played * PLAY.growth));
        [turn] = await Promise.all([post<Turn>('play', { by: this.by, count }), sleep(PLAY.milliseconds)]);
        this.played += count;
        this.card = turn.card ?? this.card;
        this.noteStep();
      } while (this.isPlaying && !turn.done);
      return [turn, undefined];
    });
  }

  /** Others may finish the run, and a changed answer may open it again. */
  setFinished(isFinished: boolean): void {
    if (this.isBusy || isFinished === this.isFinished) return;
    if (isFinished) this.confirmFinished();
    else this.show({ card: null, done: false });
  }

  noteStep(): void {
    this.steps++;
    this.onChange();
  }

  /** Gives the row back, so that nobody waits for its lease to lapse. */
  leave(): void {
    this.seeking = undefined;
    post('release', { by: this.by }).catch(() => {});
  }

  /** The status may be older than this person's last undo. */
  private async confirmFinished(): Promise<void> {
    const { steps } = this;
    const turn = await post<Turn>('next', { by: this.by }).catch(() => undefined);
    if (turn?.done && steps === this.steps && !this.isBusy) this.show(turn);
  }

  private async step(request: () => Promise<[Turn, Step | undefined]>): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    this.seeking = undefined;
    this.onChange();
    let turn: Turn = { card: this.card, done: this.isFinished };
    try {
      [turn, this.lastStep] = await request();
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.isBusy = this.isPlaying = false;
    this.steps++;
    this.show(turn);
  }

  /** Repeats a request until the server is back. Sending an answer twice does no harm. */
  private async insist(path: string, body: object): Promise<Turn> {
    for (;;) {
      try {
        return await post<Turn>(path, body);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw new Error(`Your answer was not saved. ${messageOf(error)}`);
        this.problem = `${error.message} Keep this page open, and your answer is sent when it is back.`;
        this.onChange();
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }

  private show({ card, done }: Turn): void {
    this.card = card;
    this.isFinished = done && !card;
    this.shownAt = performance.now();
    if (card || done) this.seeking = undefined;
    else if (!this.seeking) this.seek();
    this.onChange();
  }
}
