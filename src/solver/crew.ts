import type { Effort, Task } from '../task.js';
import type { Probe } from './interval.js';
import type { Outline } from './outline.js';
import type { TreeClass } from './problem.js';
import type { RankedRows } from './ranked-rows.js';

/** The most trials that a search chooses ahead of the one that it waits for. */
export const MOST_AHEAD = 64;

/** All that a thread needs to set up the same search. */
export interface Problem {
  rows: RankedRows;
  gains: Float64Array;
  treeClass: TreeClass;
}

/** One root cut to try. Its verdict depends on nothing but these fields and the problem, so any thread may run it. */
export interface Trial {
  depth: number;
  /** A position in the subset's lanes. */
  lane: number;
  /** With the bounds known so far. */
  probe: Probe;
  /** A child that costs this much rules out all that it can, so its exact cost is of no use. */
  cutoffs: { left: number; right: number };
  slack: number;
}

export interface Verdict {
  probe: Probe;
  /** The best tree found with this cut at its root. */
  rule: Outline;
  cost: number;
}

/** Runs trials. The search settles them in the order in which it added them. */
export interface Crew {
  add(trial: Trial): void;
  /** The verdict of the oldest trial, or nothing if the effort ran out first. */
  next(): Task<Verdict | undefined>;
  /** Forgets the oldest trial. */
  skip(): void;
  /** Ends any threads. */
  dismiss(): void;
}

/** Runs a trial on the calling thread. */
export type Run = (trial: Trial) => Task<Verdict>;

export type Hire = (problem: Problem, effort: Effort, run: Run) => Crew;

export const hireNobody: Hire = (_problem, _effort, run) => soloCrew(run);

/** A crew of this thread alone, which runs a trial only when its verdict is needed. */
export function soloCrew(run: Run): Crew {
  const trials: Trial[] = [];
  return {
    add: (trial) => void trials.push(trial),
    next: () => run(trials.shift() as Trial),
    skip: () => void trials.shift(),
    dismiss: () => {},
  };
}
