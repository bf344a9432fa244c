import { messageOf, OracleError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { count, printable } from '../base/text.js';
import type { Question } from '../contract/method.js';
import type { RowId } from '../pool/pool.js';
import { checkLabel, type Oracle } from './oracle.js';

export interface Retry {
  id: RowId;
  reason: string;
  waitSeconds: number;
}

export interface CallPolicy {
  timeoutSeconds: number;
  retries: number;
  onRetry?: (retry: Retry) => void;
}

const BACKOFF_SECONDS = { first: 0.5, longest: 30 };
/** A longer Retry-After ends the run, with its answers kept, instead of leaving it to hang. */
const LONGEST_RETRY_AFTER_SECONDS = 3600;

/** Calls an oracle with a timeout and retries. One Retry-After holds back every call. */
export class Caller {
  private quietUntil = 0;
  private readonly calls = new Set<AbortController>();
  private readonly sleepers = new Set<() => void>();
  private isClosed = false;

  /** `onLate` gets an answer that comes after its call was given up. */
  constructor(
    private readonly oracle: Oracle,
    private readonly policy: CallPolicy,
    private readonly onLate: (id: RowId, label: Label | null) => void,
  ) {}

  /** The label, or undefined if the caller was closed first. Throws once retries are used up. */
  async call(question: Question, isAnswered: () => boolean): Promise<Label | null | undefined> {
    const { retries, onRetry } = this.policy;
    let resume = 0;
    for (let attempt = 0; ; attempt++) {
      const wait = (): number => Math.max(resume, this.quietUntil) - performance.now();
      while (wait() > 0 && !this.isClosed) await this.sleep(wait());
      if (this.isClosed || isAnswered()) return undefined;
      try {
        return await this.callOnce(question);
      } catch (error) {
        const { retry = true, retryAfterSeconds = 0 } = error instanceof OracleError ? error : {};
        const isTooLong = retryAfterSeconds > LONGEST_RETRY_AFTER_SECONDS;
        const reason =
          printable(messageOf(error)) +
          (isTooLong ? `, and asked for a wait of ${Math.ceil(retryAfterSeconds)} s` : '');
        if (this.isClosed) return undefined;
        if (!retry || isTooLong || attempt >= retries) {
          const tries = attempt > 0 ? ` after ${count(attempt + 1, 'try', 'tries')}` : '';
          throw new OracleError(`The oracle failed on row ${question.id}${tries}: ${reason}`, { cause: error });
        }
        // Jitter keeps parallel calls from coming back together.
        const backoff =
          Math.min(BACKOFF_SECONDS.longest, BACKOFF_SECONDS.first * 2 ** attempt) * (1 - Math.random() / 2);
        resume = performance.now() + 1000 * backoff;
        this.quietUntil = Math.max(this.quietUntil, performance.now() + 1000 * retryAfterSeconds);
        onRetry?.({ id: question.id, reason, waitSeconds: Math.max(backoff, retryAfterSeconds) });
      }
    }
  }

  /** Starts no more calls. Those under way go on. */
  close(): void {
    this.isClosed = true;
    for (const wake of this.sleepers) wake();
  }

  /** Gives up on the calls under way. */
  abandon(): void {
    this.close();
    for (const call of this.calls) call.abort(new OracleError('the run stopped'));
  }

  private async callOnce({ id, row }: Question): Promise<Label | null> {
    const { timeoutSeconds } = this.policy;
    const call = new AbortController();
    const timeOut = (): void =>
      call.abort(new OracleError(`it gave no answer within ${timeoutSeconds} s`, { retry: true }));
    const timer = setTimeout(timeOut, 1000 * timeoutSeconds);
    this.calls.add(call);
    try {
      return await new Promise((resolve, reject) => {
        const { signal } = call;
        // A tick's delay lets an oracle that heeds the signal give its own, more exact, reason.
        signal.addEventListener('abort', () => setTimeout(() => reject(signal.reason)));
        (async () => {
          const label = checkLabel(await this.oracle(row, { id, signal }));
          if (signal.aborted) this.onLate(id, label);
          resolve(label);
        })().catch((error) =>
          reject(signal.aborted && !(error instanceof OracleError && !error.retry) ? signal.reason : error),
        );
      });
    } finally {
      clearTimeout(timer);
      this.calls.delete(call);
    }
  }

  private sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, milliseconds);
      this.sleepers.add(wake);
    });
  }
}
