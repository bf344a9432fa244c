import { availableParallelism, freemem } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type Crew, type Hire, MOST_AHEAD, type Problem, type Run, type Trial, type Verdict } from '../solver/crew.js';
import type { Effort, Task } from '../task.js';
import { type Assignment, claim, type Reply, type Setup } from './thread-protocol.js';

export { certifiedInBackground } from './background.js';

/** A thread takes about as long to start as this much work does, so a smaller search starts none. */
const WORK_BEFORE_HIRING = 2e7;
/** At most, for each point, feature and level of a thread's own copy of the search. */
const BYTES_FOR_EACH_CELL = 24;

/** Shares a search among at most this many threads, the calling one included. By default, one for each core. */
export function hireThreads(threads: number | undefined, workBeforeHiring: number = WORK_BEFORE_HIRING): Hire {
  return (problem, effort, run) => new ThreadCrew(problem, effort, run, threads, workBeforeHiring);
}

/** Every thread hears of every trial, and runs those that it claims first. */
class ThreadCrew implements Crew {
  /** The trials that are not settled, oldest first. */
  private readonly pending: (Assignment & { verdict?: Verdict })[] = [];
  private added = 0;
  private readonly claimed = new Int32Array(new SharedArrayBuffer(4));
  private helpers: { worker: Worker; port: MessagePort }[] | undefined;

  constructor(
    private readonly problem: Problem,
    private readonly effort: Effort,
    private readonly run: Run,
    private readonly threads: number | undefined,
    private readonly workBeforeHiring: number,
  ) {}

  add(trial: Trial): void {
    const assignment = { id: this.added++, trial };
    this.pending.push(assignment);
    if (this.helpers) for (const { port } of this.helpers) port.postMessage(assignment);
    else if (this.effort.spent >= this.workBeforeHiring) this.hire();
  }

  *next(): Task<Verdict | undefined> {
    const [oldest] = this.pending;
    for (this.collect(); !oldest.verdict && !this.effort.exhausted; this.collect()) {
      // With nothing to claim, this thread races the helper that has the oldest trial. So it never waits on a dead one.
      const own = this.pending.find(({ id }) => claim(this.claimed, id)) ?? oldest;
      const task = this.run(own.trial);
      while (!own.verdict) {
        const step = task.next();
        if (step.done) own.verdict = step.value;
        else yield;
        this.collect();
      }
    }
    this.skip();
    return oldest.verdict;
  }

  skip(): void {
    claim(this.claimed, this.pending[0].id);
    this.pending.shift();
  }

  dismiss(): void {
    for (const { worker, port } of this.helpers ?? []) {
      port.close();
      void worker.terminate();
    }
  }

  private collect(): void {
    for (const { port } of this.helpers ?? []) {
      for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
        const { id, verdict }: Reply = received.message;
        const position = id - this.pending[0].id;
        if (position >= 0) this.pending[position].verdict = verdict;
      }
    }
  }

  private hire(): void {
    const { problem, claimed } = this;
    const threads = Math.min(this.threads ?? defaultThreads(problem), MOST_AHEAD);
    this.helpers = [];
    try {
      while (this.helpers.length < threads - 1) {
        const { port1: port, port2 } = new MessageChannel();
        const workerData: Setup = { problem, claimed, port: port2 };
        // Flags such as --input-type are about the main script, and would stop this one.
        const options = { workerData, transferList: [port2], execArgv: [] };
        const worker = new Worker(new URL('./thread-main.js', import.meta.url), options);
        worker.on('error', warn).unref();
        this.helpers.push({ worker, port });
        for (const assignment of this.pending) port.postMessage(assignment);
      }
    } catch (error) {
      warn(error as Error);
    }
  }
}

/** One for each core, as far as their copies of the search fit in half of the free memory. */
function defaultThreads({ rows, treeClass }: Problem): number {
  const bytes = BYTES_FOR_EACH_CELL * rows.points * rows.features.length * treeClass.depth;
  return Math.min(availableParallelism(), 1 + Math.floor(freemem() / 2 / bytes));
}

function warn({ message }: Error): void {
  process.emitWarning(`A search thread failed, and the search goes on without it: ${message}`);
}
