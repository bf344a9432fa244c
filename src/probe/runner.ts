import { messageOf } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { Caller, type CallPolicy } from '../oracle/caller.js';
import type { Oracle } from '../oracle/oracle.js';
import type { Row } from '../table/table.js';

/** 1 is "fails", 0 is "passes", and null is "cannot be run". */
export type Outcome = Label | null;

export interface RunnerSettings extends CallPolicy {
  concurrency: number;
  graceSeconds: number;
  signal?: AbortSignal;
  onAnswer?: (answer: { input: Row; label: Outcome }) => void;
}

/** Calls the oracle, a few times at once, until it fails or the run is interrupted. */
export class Runner {
  /** Set once no more calls are started. */
  halt: { reason: 'interrupted' | 'failed'; failure?: string; input?: Row } | undefined;
  private readonly caller: Caller;
  private readonly jobs = new Set<Promise<void>>();
  private readonly waiting: (() => void)[] = [];
  private readonly receivers = new Map<unknown, (label: Outcome) => void>();
  private idle: number;
  private isClosed = false;
  private grace: ReturnType<typeof setTimeout> | undefined;
  private readonly interrupt = (): void => this.stop({ reason: 'interrupted' });

  constructor(
    oracle: Oracle,
    private readonly settings: RunnerSettings,
  ) {
    this.idle = settings.concurrency;
    this.caller = new Caller(oracle, settings, (id, label) => this.receivers.get(id)?.(label));
    settings.signal?.addEventListener('abort', this.interrupt);
    if (settings.signal?.aborted) this.interrupt();
  }

  /** Resolves once `receive` has had the answer, or none will come. */
  run(id: number, makeInput: () => Row, receive: (label: Outcome) => void): Promise<void> {
    const job = this.inTurn(() => this.call(id, makeInput, receive)).then(() => void this.jobs.delete(job));
    this.jobs.add(job);
    return job;
  }

  stop(halt: NonNullable<Runner['halt']>): void {
    this.halt ??= halt;
    this.caller.close();
    this.grace ??= setTimeout(() => this.caller.abandon(), 1000 * this.settings.graceSeconds);
  }

  /** Waits for the calls under way, which are paid for. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.caller.close();
    await Promise.all(this.jobs);
    this.receivers.clear();
    clearTimeout(this.grace);
    this.settings.signal?.removeEventListener('abort', this.interrupt);
  }

  private async inTurn(work: () => Promise<void>): Promise<void> {
    if (this.idle > 0) this.idle--;
    else await new Promise<void>((wake) => this.waiting.push(wake));
    if (!this.halt && !this.isClosed) await work();
    const wake = this.waiting.shift();
    if (wake) wake();
    else this.idle++;
  }

  private async call(id: number, makeInput: () => Row, receive: (label: Outcome) => void): Promise<void> {
    this.receivers.set(id, (label) => {
      this.receivers.delete(id);
      receive(label);
      try {
        // A fresh copy, since the oracle may have changed its own.
        this.settings.onAnswer?.({ input: makeInput(), label });
      } catch (error) {
        this.stop({ reason: 'failed', failure: `The answer of run ${id} could not be saved: ${messageOf(error)}` });
      }
    });
    try {
      const label = await this.caller.call({ id, row: makeInput() }, () => !this.receivers.has(id));
      if (label !== undefined) this.receivers.get(id)?.(label);
    } catch (error) {
      const failure = messageOf(error).replace(`on row ${id}`, `on run ${id}`);
      if (this.receivers.has(id)) this.stop({ reason: 'failed', failure, input: makeInput() });
    }
  }
}
