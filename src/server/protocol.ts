import type { Details, Milestone, RunStatus } from '../run/statement.js';
import type { ColumnType } from '../table/column.js';
import type { Tree } from '../tree/tree.js';
import type { Agreement } from '../words/agreement.js';
import type { Description, Ranges, TextTable, Verdict } from '../words/description.js';

// The replies of the HTTP API, as docs/http-api.md describes them.

export type { Card, History, HistoryEntry, Receipt, Turn } from '../project/turn.js';

export const LONGEST_NAME = 60;

/** What stays the same while the server runs. */
export interface Task {
  question: string;
  /** The answers to choose from. Of two, no comes first. */
  labelNames: string[];
  /** What the rule's predictions are called: the same, unless it sets one class against the rest. */
  ruleNames: string[];
  table: string;
  rows: number;
  /** The columns that labellers see, in the table's order. */
  columns: string[];
  target: { epsilon: number; tolerance: number; budget: number | null };
  /** Whether a saved rule is measured, and none is learned. */
  isCheck: boolean;
  /** What the answers are for. */
  makes: 'rule' | 'labels' | 'shares';
  /** The name to label under, if the caller can only be the person who started the server. */
  suggestedName: string | null;
  correctionCaveat: string;
  downloads: { name: string; title: string }[];
  /** Whether there are stored answers to play, as in the demo. */
  canPlay: boolean;
}

/** A certificate in plain words. */
export interface Proof {
  /** Such as "1.1× the best tree's mistakes". */
  target: string;
  /** Whether that is proven. */
  conclusion: string;
  /** Such as "95%". */
  chance: string;
  /** Empty while nothing is proven. */
  claims: string[];
  /** What the claims compare with, and what they do not cover. */
  scope: string[];
}

type Stated = 'certificate' | 'estimate' | 'baseline' | 'leafRows' | 'leafChecks' | 'promise' | 'deferredRows' | 'asOf';

export interface Standing extends Pick<RunStatus & Details, Stated | 'labels' | 'openRows'> {
  /** Absent if every row is to get a label, and there is no rule. */
  tree?: Tree;
  verdict: Verdict;
  /** With more than two classes: each one's rates, and what is taken for what. */
  classTables: TextTable[];
  /** Only for shares. */
  ranges?: Ranges[];
  /** Only in a run with a promise. */
  ladder?: TextTable;
  /** The labels at which the rule and its statements are next renewed, at the latest. */
  renewedAt?: number;
  /** For someone who has to decide about the run, and knows no statistics. */
  briefing: { howGood: string[] } & Pick<Description, 'howSure' | 'worthGoingOn' | 'steps'>;
  /** What else is known of the rule, beside the verdict's reasons: such as how a checked rule and its columns have changed. */
  findings: string[];
  proof: Proof;
  forecast: [low: number, high: number] | null;
  /** Why no more answers are needed. */
  stopped: string | null;
}

export interface Progress {
  /** Changes when the server restarts, and then the task may have changed too. */
  startedAt: string;
  answers: number;
  corrections: number;
  /** After a changed answer took the run back: what happened, and what it takes to come as far again. */
  setback: string | null;
  /** Why else the run uses fewer labels than there are answers. */
  unused: string[];
  /** False while the standing has yet to take in the newest answers. */
  isUpToDate: boolean;
  /** Null while the learner goes through the stored answers. */
  standing: Standing | null;
  course: Milestone[];
  labellers: { name: string; answers: number; isActive: boolean }[];
  agreement: (Agreement & { words: string }) | null;
  /** The rows that wait for a second opinion, and those on which one differs. */
  secondsDue: number;
  disputed: number;
  failure: string | null;
}

export interface Axis extends Pick<ColumnType, 'name' | 'kind' | 'categories'> {
  /** Numbers, milliseconds since 1970, or positions in `categories`. */
  values: (number | null)[];
}

/** A random sample of the table's rows. */
export interface Scatter {
  /** The columns to choose from. */
  columns: string[];
  x: Axis | null;
  y: Axis | null;
  open: boolean[];
}
