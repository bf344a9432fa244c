import type { Cell } from './page.js';

export interface Report {
  /** Replaces the experiment's block of the page. */
  markdown: string;
  /** All figures, with a header, for `plots/paper-<name>.csv`. */
  data?: Cell[][];
  /** The text of `plots/paper-<name>.svg`. */
  svg?: string;
  /** What was expected and did not hold. */
  problems?: string[];
}

/** `trials` turns the usual number of runs into the number to make. */
export type Experiment = (trials: (usual: number) => number) => Report | Promise<Report>;

export interface Goal {
  epsilon: number;
  delta: number;
}

/** The paper's goal in its experiments. */
export const GOAL: Goal = { epsilon: 0.1, delta: 0.1 };
export const CONSTANTS_3 = { c1: 3, b1: 3, c2: 3, b2: 3 };
export const PAPER_ROWS = 1e7;
