import type { Label } from '../base/label.js';
import type { Outcome, Runner } from './runner.js';
import type { Space } from './space/space.js';
import { keyOfPoint, type Point } from './space/term.js';
import { Stop } from './stop.js';
import { isDecided, type Vote, winnerOf } from './votes.js';

/** All that is known of one combination. */
export interface Trial {
  point: Point;
  /** One for each run, in the order of arrival. */
  labels: Outcome[];
  /** How many of them the learner has looked at. */
  read: number;
  /** What those come to. */
  outcome?: Outcome;
  /** Whether all its votes are in. */
  isSettled?: boolean;
  isRechecked?: boolean;
  running?: Set<Promise<void>>;
}

export interface Example {
  point: Point;
  label: Label;
}

export interface BoxSettings {
  budget: number;
  repeat: number;
  vote: Vote;
  recheck: boolean;
}

/** With answers that come at once, timers and Ctrl-C would otherwise never get a turn. */
const MILLISECONDS_BETWEEN_PAUSES = 100;

/**
 * The black box, with a memory and a budget. The learner sees an answer only when it asks for it, however early that
 * answer was stored or fetched. So a run depends neither on the concurrency nor on where it was resumed, and a draw
 * that has not been asked about is still fresh.
 */
export class Box {
  /** The trials that the learner has seen, in that order. */
  readonly seen: Trial[] = [];
  /** Every run that has its answer, in the order of arrival. */
  readonly runs: { point: Point; label: Outcome }[] = [];
  /** The distinct combinations among them. */
  queries = 0;
  /** The runs that the learner has looked at. */
  used = 0;
  /** The part of the budget that is held back. */
  reserve = 0;
  /** Called after each answer that the learner reads. */
  onRead: (() => void) | undefined;
  private readonly trials = new Map<string, Trial>();
  /** The same points are looked up again and again, and making their keys takes time. */
  private readonly byIdentity = new Map<Point, Trial>();
  private started = 0;
  private pausedAt = performance.now();

  constructor(
    private readonly space: Space,
    private readonly runner: Runner,
    readonly settings: BoxSettings,
  ) {}

  /** Takes the answer of an earlier run, which is not repeated. If `isKnown`, the learner sees it from the start. */
  store(point: Point, label: Outcome, isKnown: boolean): void {
    const trial = this.trialOf(point);
    this.started++;
    this.record(trial, label);
    if (isKnown && !this.space.isExcluded(point)) this.read(trial);
    else if (isKnown) this.used++;
  }

  async ask(point: Point): Promise<Outcome> {
    if (this.space.isExcluded(point)) return null;
    const trial = this.trialOf(point);
    if (!trial.isSettled) await this.vote(trial, this.settings.repeat);
    return trial.outcome as Outcome;
  }

  /** As `ask` for each in turn, but with their runs in parallel. */
  async askAll(points: readonly Point[]): Promise<Outcome[]> {
    const trials = points.map((point) => (this.space.isExcluded(point) ? undefined : this.trialOf(point)));
    for (const trial of trials) if (trial) this.fetch(trial);
    for (const trial of trials) if (trial && !trial.isSettled) await this.vote(trial, this.settings.repeat);
    return trials.map((trial) => trial?.outcome ?? null);
  }

  /** Starts the runs of a point that will be asked about soon. */
  prefetch(point: Point): void {
    this.fetch(this.trialOf(point));
  }

  /** Asks again about an answer that much rests on, once. Returns whether more votes have overturned it. */
  async recheck(point: Point): Promise<boolean> {
    const trial = this.trialOf(point);
    const { outcome, isRechecked } = trial;
    const { repeat, recheck } = this.settings;
    if (!recheck || isRechecked || outcome === undefined) return false;
    trial.isRechecked = true;
    await this.vote(trial, repeat === 1 ? 2 : 2 * repeat + 1);
    if (repeat === 1 && isFlaky(trial)) throw new Stop('flaky');
    return trial.outcome !== outcome;
  }

  /** What the learner has seen of a point, at no cost. */
  peek(point: Point): Outcome | undefined {
    return (this.byIdentity.get(point) ?? this.trials.get(keyOfPoint(point)))?.outcome;
  }

  /** The points that the learner has seen run. */
  examples(): Example[] {
    return this.seen
      .filter(({ outcome }) => outcome !== null)
      .map(({ point, outcome }) => ({ point, label: outcome as Label }));
  }

  /** What each combination that was tried comes to, whether or not the learner has seen it. */
  outcomes(): Outcome[] {
    const tried = [...this.trials.values()].filter(({ labels }) => labels.length > 0);
    return tried.map(({ labels }) => winnerOf(labels, this.settings.vote));
  }

  flakyTrials(): Trial[] {
    return [...this.trials.values()].filter(isFlaky);
  }

  /** Lets timers and signals have a turn, and ends the run if it has been stopped. */
  async pause(): Promise<void> {
    if (performance.now() - this.pausedAt > MILLISECONDS_BETWEEN_PAUSES) {
      await new Promise((wake) => setTimeout(wake));
      this.pausedAt = performance.now();
    }
    if (this.runner.halt) throw new Stop(this.runner.halt.reason);
  }

  private async vote(trial: Trial, repeat: number): Promise<void> {
    const { budget, vote } = this.settings;
    while (!isDecided(trial.labels.slice(0, trial.read), repeat, vote)) {
      if (this.used >= budget - this.reserve) throw new Stop('budget');
      this.fetch(trial);
      while (trial.labels.length === trial.read) {
        await this.pause();
        if (trial.labels.length > trial.read) break;
        if (!trial.running?.size && this.started >= budget) throw new Stop('budget');
        await (trial.running?.size ? Promise.race(trial.running) : this.start(trial));
      }
      this.read(trial);
      this.onRead?.();
    }
    trial.isSettled = true;
  }

  private read(trial: Trial): void {
    if (trial.read++ === 0) this.seen.push(trial);
    this.used++;
    trial.outcome = winnerOf(trial.labels.slice(0, trial.read), this.settings.vote);
  }

  /** Starts as many runs as the vote is sure to need. */
  private fetch(trial: Trial): void {
    const { budget, repeat, vote } = this.settings;
    const needed = vote === 'any' ? 1 : Math.floor(repeat / 2) + 1;
    while (trial.labels.length + (trial.running?.size ?? 0) < needed && this.started < budget - this.reserve) {
      if (this.runner.halt) return;
      this.start(trial);
    }
  }

  private start(trial: Trial): Promise<void> {
    const running = trial.running ?? new Set();
    const makeInput = () => this.space.rowOf(trial.point);
    const run = this.runner
      .run(++this.started, makeInput, (label) => this.record(trial, label))
      .then(() => {
        running.delete(run);
        if (running.size === 0) trial.running = undefined;
      });
    trial.running = running.add(run);
    return run;
  }

  private record(trial: Trial, label: Outcome): void {
    if (trial.labels.push(label) === 1) this.queries++;
    this.runs.push({ point: trial.point, label });
  }

  private trialOf(point: Point): Trial {
    const key = keyOfPoint(point);
    let trial = this.trials.get(key);
    if (!trial) {
      trial = { point, labels: [], read: 0 };
      this.trials.set(key, trial);
      this.byIdentity.set(point, trial);
    }
    return trial;
  }
}

export function isFlaky({ labels }: Trial): boolean {
  return labels.some((label) => label !== labels[0]);
}
