import type { GoalOptions } from '../run/options.js';
import type { Certificate, Details, RunResult, Statement } from '../run/statement.js';
import type { ColumnReport } from '../table/features.js';
import type { Tree } from '../tree/tree.js';
import type { Agreement } from './agreement.js';
/** A run's statements in words. The terminal, the page, the report and Python lay out these parts, and add none. */
export interface Description {
  verdict: Verdict;
  /** One line, for while the run is under way. */
  progress: string;
  /** How good the result is, by best guesses, or by counts and bounds where those rest on too little. */
  summary: string[];
  /** The same as a table, beside what is proven. Where only that is shown, `subject` heads it and `gist` follows it. */
  rates?: TextTable & { subject: string; gist: string[] };
  proofs: Proof[];
  /** What the run is asked to prove, to follow "the target of", and a sentence on whether it has. */
  target: string;
  conclusion: string;
  /** Class by class. */
  tables: TextTable[];
  /** Intervals to draw, each list on one scale. */
  ranges?: Ranges[];
  /** What else is known, beside the verdict's reasons. */
  findings: string[];
  /** What the proofs compare with, and what they cover. */
  scope: string[];
  /** The part of that without which the figures would mislead. By default, all. */
  caveats?: string[];
  /** What the reader should know of the result, and how whoever ran it can go on, the most useful step first. */
  warnings: string[];
  steps: string[];
  /** What the target would take. If that is urgent, it is worth saying before the run ends. */
  advice?: { text: string; isUrgent: boolean };
  /** For someone who knows no statistics: how sure it is, and whether more answers are worth their cost. */
  howSure: string;
  worthGoingOn: string[];
  /** To follow "stopped because". */
  whyStopped: string;
  /** How many rows were asked about, unless the summary says so. */
  asked?: string;
  /** What the labels went to. A labeller must treat all rows alike, and so is not shown this. */
  spending: string[];
}

/** The worst thing that is known of a run's rule. Every front end shows it first. */
export interface Verdict {
  /** A few words, which name no class and no figure. */
  headline: string;
  /** `good` only if nothing speaks against the rule. */
  tone: 'good' | 'unsure' | 'bad';
  /** A sentence or two for each thing that does, the worst first. */
  reasons: string[];
}

export interface Proof {
  /** Such as "With probability at least 95%, the rule". */
  opening: string;
  claims: string[];
}

export interface Ranges {
  caption: string;
  /** The right end of the scale, which starts at 0. */
  most: number;
  /** `figures` says the guess and the interval in words, and `detail` what they rest on. */
  lines: { name: string; guess?: number; interval: [number, number]; figures: string; detail: string }[];
}

/** Each row starts with its name. */
export interface TextTable {
  caption: string;
  head: string[];
  rows: string[][];
  /** For each row, what it means. */
  meanings?: string[];
}

/** A status, a result or a model's origin. A run that is under way counts as `interrupted`. */
export interface Described extends Statement, Details, Partial<Omit<RunResult, keyof Statement>> {
  tree?: Tree;
}

export type Measured = Described & { certificate: Certificate };

/** A run's options, and what else is known of it. */
export interface About extends GoalOptions {
  labelNames?: readonly string[];
  multiclass?: boolean;
  /** What its columns were taken to be. */
  columns?: readonly Pick<ColumnReport, 'name' | 'kind' | 'role' | 'categories' | 'words'>[];
  /** Of the project's labellers. */
  agreement?: Agreement;
  project?: { run: number; runs: number };
  /** The part of the project's budget that went to runs which this one follows. */
  spent?: number;
  /** Whether cells that the rule does not test must stay out. */
  isDiscreet?: boolean;
}
