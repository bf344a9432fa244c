import { messageOf } from '../../base/errors.js';
import { post, TOKEN, Unreachable } from '../api.js';
import { sleep } from '../hooks.js';

export const RETRY_MILLISECONDS = 500;
/** Each action has a key of its own, so that tabs do not overwrite each other's. */
const PREFIX = `asktree.outbox.${TOKEN}.`;

export interface Action {
  path: 'answer' | 'later' | 'undo' | 'change';
  body: object;
  /** To follow "your". */
  name: string;
}

/**
 * The one way by which a person's actions reach the server, in order. Each is kept in the browser until the server has
 * applied or refused it, so it outlives a dialog and a reload. It names what it is about, and so is safe to send again.
 */
export class Outbox {
  /** Why the first action cannot be delivered. */
  outage: string | undefined;
  /** Of actions whose sender may be out of sight. They stay until they are dismissed. */
  refusals: string[] = [];
  /** Settles once the actions of an earlier visit are through. */
  readonly recovered: Promise<unknown>;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    this.recovered = Promise.all(
      keys.sort().map((key) => {
        const action: Action = JSON.parse(localStorage.getItem(key) as string);
        return this.enqueue(key, action).catch((error) => this.noteRefusal(action, error));
      }),
    );
  }

  /** Rejects only if the server refuses it. */
  send<T>(action: Action): Promise<{ reply: T; wasResent: boolean }> {
    const key = `${PREFIX}${Date.now()}.${Math.random()}`;
    localStorage.setItem(key, JSON.stringify(action));
    return this.enqueue(key, action);
  }

  noteRefusal({ name }: Action, error: unknown): void {
    this.refusals = [...this.refusals, `Your ${name} was not saved. ${messageOf(error)}`];
    this.onChange();
  }

  dismiss(): void {
    this.refusals = [];
    this.onChange();
  }

  private enqueue<T>(key: string, action: Action): Promise<{ reply: T; wasResent: boolean }> {
    const delivery = this.last
      .then(() => this.deliver<T>(action))
      .finally(() => {
        localStorage.removeItem(key);
        this.outage = undefined;
        this.onChange();
      });
    this.last = delivery.catch(() => {});
    return delivery;
  }

  private async deliver<T>({ path, body, name }: Action): Promise<{ reply: T; wasResent: boolean }> {
    for (let wasResent = false; ; wasResent = true) {
      try {
        return { reply: await post<T>(path, body), wasResent };
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        this.outage = `${error.message} Keep this page open, and your ${name} is sent when it is back.`;
        this.onChange();
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }
}
