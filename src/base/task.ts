/** A long computation that yields now and then, so that its runner can serve the event loop. */
export type Task<T> = Generator<void, T, void>;

const WORK_BETWEEN_YIELDS = 2e6;
const MILLISECONDS_BETWEEN_PAUSES = 15;

/**
 * Meters a task in units of about one visit to one cell. A limit on work, unlike one on time, gives the same
 * result on every machine.
 */
export class Effort {
  spent = 0;
  private nextYield = WORK_BETWEEN_YIELDS;
  private interrupted = false;

  constructor(
    private readonly limit: number = Infinity,
    private readonly shouldStop: () => boolean = () => false,
  ) {}

  get exhausted(): boolean {
    return this.interrupted || this.spent >= this.limit;
  }

  /** Counts work done, and says whether the task should now yield. */
  spend(work: number): boolean {
    this.spent += work;
    if (this.spent < this.nextYield) return false;
    this.nextYield = this.spent + WORK_BETWEEN_YIELDS;
    this.interrupted ||= this.shouldStop();
    return true;
  }
}

let lastPause = 0;

/** Lets timers, signals and I/O run, unless they just have. */
export async function pause(): Promise<void> {
  if (performance.now() - lastPause < MILLISECONDS_BETWEEN_PAUSES) return;
  await new Promise((resolve) => setTimeout(resolve));
  lastPause = performance.now();
}

export async function run<T>(task: Task<T>): Promise<T> {
  for (let step = task.next(); ; step = task.next()) {
    if (step.done) return step.value;
    await pause();
  }
}

export function runNow<T>(task: Task<T>): T {
  for (let step = task.next(); ; step = task.next()) if (step.done) return step.value;
}
