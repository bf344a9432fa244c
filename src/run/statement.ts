import { z } from 'zod';

// All that a run states, whatever its goal. Results take their types from here, and a model's origin is read by it.

import type { FutureError } from '../compression/future-error.js';
import { ANSWER } from './answer.js';
import { CHECKED_PROMISE, PROMISE } from './promise.js';

const INTERVAL = z.tuple([z.number(), z.number()]);
const RATE = z.number().nullable();

/** The rates of a certificate that are the rule's own. */
export const RATES = z.object({
  delta: z.number(),
  /** If true, the error rate, the cost and the baseline are among the rows that can be labelled. Otherwise they divide by all rows. */
  leavesOutSkips: z.literal(true).optional(),
  /** The rule's error rate lies in this interval. */
  errorRate: INTERVAL,
  /** Only if a mistake can cost other than 1: the same for its cost for each row. */
  costRate: INTERVAL.optional(),
  /** The share of true 1s among the rows that it calls 1; null if it calls none so. */
  precision: INTERVAL.nullable().optional(),
  /** The share of the true 1s that it finds. */
  recall: INTERVAL.optional(),
  /**
   * Only with more than two classes, in place of `precision` and `recall`: the same for each class against the rest. A
   * class that the rule never gives has no precision, and the recall 0.
   */
  classes: z.array(z.object({ precision: INTERVAL.nullable(), recall: INTERVAL })).optional(),
});

const CERTIFICATE = RATES.extend({
  /** The tree's mistakes are at most this many times the best tree's. Null if there is no such bound yet. */
  factor: RATE,
  /**
   * The tree's error rate is at most this much above the best tree's. With unequal costs: its cost for each row. Null
   * if the run compares its rule with no other.
   */
  excessRate: RATE,
  /**
   * Only with a leaf penalty. `factor` and `excessRate` are then about each tree's score: its error rate (with costs:
   * cost per row) plus this much for each leaf. The intervals stay about the tree's mistakes.
   */
  leafPenalty: z.number().optional(),
  /** Only in a check of a model whose saved rates divide by all rows: its rates in those terms. */
  perRow: RATES.pick({ errorRate: true, costRate: true }).optional(),
  /** Only in a run with a promise: whether the rule is proven to keep it. */
  promiseMet: z.boolean().optional(),
  /** Only with `knownRandom`: all of this assumes that the known labels are a uniform random sample of the table. */
  assumesKnownRandom: z.literal(true).optional(),
  /** Only from Algorithms 1 and 2, whose statements take a row that would be skipped for a 0. */
  skipsCountAsZero: z.literal(true).optional(),
});

/** Of the checked rows that a rate is about (all, those called 1, the true 1s): how many, and how many the rule got wrong or the oracle failed on. */
const CHECKED = z.object({ rows: z.number(), wrong: z.number() });

const ESTIMATE = z.object({
  /** Null before the first checks, and without any. */
  errorRate: RATE,
  /** Also null if no row that the rule calls 1 has been checked, unless all have answers. */
  precision: RATE,
  /** Also null if no random row has been a 1. */
  recall: RATE,
  /** Only if a mistake can cost other than 1. */
  costRate: RATE.optional(),
  /** Only with more than two classes, when `precision` and `recall` are null: the same for each class against the rest. */
  classes: z.array(z.object({ precision: RATE, recall: RATE })).optional(),
  /** With `classes`: by true class and then by prediction, the share of the table. Null when `errorRate` is. Only mistakes that were seen have a cell. */
  confusion: z.array(z.array(z.number())).nullable().optional(),
  /** The random rows behind each rate, so that a guess from very few can be told. Absent where a rate is exact, or rests on no uniform sample. */
  evidence: z.object({ errorRate: CHECKED, precision: CHECKED, recall: CHECKED }).partial().optional(),
});

const BASELINE = z.object({ estimate: RATE, errorRate: INTERVAL });

const FINDING = z.object({
  /** `certified`: the rule meets the target. `beaten`: the run's tree makes fewer mistakes. Both leave out the rows that the oracle fails on. */
  verdict: z.enum(['certified', 'beaten', 'undecided']),
  /** About the user's rule, against the best tree. */
  certificate: CERTIFICATE,
  estimate: ESTIMATE.optional(),
  /** If the run's tree is proven better: its error rate (with costs: cost per row) is lower by at least this. */
  leadRate: z.number().optional(),
});

const ROUND = z.object({
  /** `prune` removes candidates. `estimate` picks the best on a last sample, and `exact` on the whole region. */
  step: z.enum(['prune', 'estimate', 'exact']),
  /** The members of the class that were left when the round began. */
  candidates: z.number(),
  /** The rows on which they disagreed. */
  region: z.number(),
  /** The size of the sample, rows with stored labels included. */
  drawn: z.number(),
  /** Under the radius rule, the radius of the candidates that the round kept. */
  radius: z.number().optional(),
});

const DRIFT = z.object({
  column: z.string(),
  /** Which rows the shares are of: those without a value, those up to `value`, or those with that category. */
  rows: z.enum(['missing', 'at most', 'equal', 'other']),
  value: z.union([z.number(), z.string()]).optional(),
  /** Null if the model does not say. */
  before: RATE,
  now: z.number(),
});

const WORSE_RATE = z.object({
  /** With the saved costs, the cost takes the place of the error rate. */
  rate: z.enum(['errorRate', 'costRate', 'precision', 'recall']),
  /** Only with more than two classes: whose precision or recall it is. */
  class: z.int().optional(),
});

const COMPARISON = z.object({
  /** Of the columns that the rule reads, and of its weights if the table lacks them. */
  drift: z.array(DRIFT),
  /** What was proven when it was saved. Null if nothing was, or if mistakes counted otherwise. */
  saved: RATES.nullable(),
  /** Whether its promise is broken, or any rate is among `worseRates`. The chance of a false `true` is at most the sum of both δs. */
  worse: z.boolean().nullable(),
  /** Those whose interval now lies wholly on the bad side of the saved one. A sealed run may not say. */
  worseRates: z.array(WORSE_RATE).optional(),
  /** Only for a rule that was saved with a promise. */
  promise: CHECKED_PROMISE.optional(),
});

/** One class's share of some rows, among those that can be labelled. */
const SHARE = z.object({
  /** Its name. */
  class: z.string(),
  /** A best guess, with no proof. Null before any row was drawn. */
  estimate: RATE,
  interval: INTERVAL,
  /** How many of the rows that count as evidence had it. */
  answers: z.number(),
});

const GROUP = z.object({
  /** Empty for the blank cells. */
  value: z.string(),
  rows: z.number(),
  /** How many of them the oracle answered. */
  labels: z.number(),
  shares: z.array(SHARE),
});

const STATEMENT = z.object({
  /** Null while, or because, the run proves nothing. */
  certificate: CERTIFICATE.nullable(),
  estimate: ESTIMATE.optional(),
  baseline: BASELINE.optional(),
  /** How many of the answers were checks: random rows that measure the rule, and that the learner never sees. */
  checks: z.number().optional(),
  /** The number of labels at which the rule and all statements were last renewed. */
  asOf: z.number().optional(),
  /** While a rule is being learned: the number of labels by which they are renewed next. */
  renewedAt: z.number().optional(),
  /** A guess, with no proof, at the further labels that the target needs. Absent early on, and once it is met. */
  forecast: INTERVAL.optional(),
  /** A guess, with no proof: the guide, which is no small rule, expects nearly as many mistakes of itself. */
  seemsNoisy: z.literal(true).optional(),
  /** Only in an audit: what is proven of your own rule. */
  audit: FINDING.optional(),
  promise: PROMISE.optional(),
  /** Only for a rule that defers: the table's rows that reach a leaf that asks. */
  deferredRows: z.number().optional(),
  /** Those of them that have no answer yet. The whole bill is `labels` plus this. */
  rowsToAsk: z.number().optional(),
  /** A guess, with no proof, at the whole bill of `fill` for the same promise. Only where that seems much cheaper. */
  callsToFill: z.number().optional(),
  /**
   * Only for `fill`: for each class, the rows that have it as their label, and the guide's estimate, with no proof, at the
   * share of the class's true rows that are among them. That is null if it would rest on too few answers.
   */
  classes: z.array(z.object({ rows: z.number(), recall: RATE })).optional(),
  /** Only for `estimate`: one for each class by position. All intervals hold together, the groups' too. */
  shares: z.array(SHARE).optional(),
  /** With `errorsOf`, the most often wrong comes first. */
  groups: z.array(GROUP).optional(),
  /** The rounds of Algorithm 1 or 2. */
  trace: z.array(ROUND).optional(),
});

const MILESTONE = CERTIFICATE.pick({ factor: true, excessRate: true, errorRate: true }).extend({ labels: z.number() });

/** How far a run has come. */
const PROGRESS = z.object({
  /** The distinct rows answered, skipped and failed ones included and known labels not. */
  labels: z.number(),
  rows: z.number(),
  /** The unlabelled rows that may still be drawn. In a database, at most this many. */
  openRows: z.number().default(0),
});

export const RESULT = z.object({
  ...STATEMENT.shape,
  ...PROGRESS.shape,
  /** `certified` whenever the target is proven. `finished` is for a run that came to its end without a proof. */
  stopped: z.enum(['certified', 'budget', 'interrupted', 'failed', 'finished']),
  skips: z.number(),
  /** The rows that the oracle gave nothing about, known ones included. Intervals and promises hold whatever labels such rows have. */
  failed: z.number().default(0),
  /** By class: how many of the answers and known labels it got. */
  answersByClass: z.array(z.number()).optional(),
  seed: z.number(),
  /** What was proven along the way. */
  course: z.array(MILESTONE).default([]),
  /** Every answer of this run, in the order of asking. */
  answers: z.array(ANSWER).default([]),
});

/** What the table has to say of a run's rule. */
export const DETAILS = z.object({
  /** The table's rows in each leaf, yes before no. */
  leafRows: z.array(z.number()).optional(),
  /** For each leaf, how many of its rows were checked, and how many of those it got wrong. Checks lean towards doubtful rows. */
  leafChecks: z.array(CHECKED).optional(),
  /** A few random rows of each leaf. Their cells are text, cut short: the tree's columns, then free text, then other features. */
  examples: z.array(z.array(z.object({ id: ANSWER.shape.id, cells: z.record(z.string(), z.string()) }))).optional(),
  /** A bound on the error rate on future rows, or null where none applies. It holds together with the certificate. */
  futureError: z.custom<FutureError>((bound) => z.object({ errorRate: z.number() }).safeParse(bound).success).nullish(),
  /** Why `futureError` is null. Null if it is not. */
  whyNoFutureError: z.string().nullish(),
  /** Only with more than two classes: the names of those that no answer or known label has. */
  unseenClasses: z.array(z.string()).optional(),
  /** Only for `check`, whose result has these fields at its top. */
  comparison: COMPARISON.optional(),
});

export interface Rates extends z.output<typeof RATES> {}
/**
 * With probability 1 − `delta`, every certificate of a run is true. It compares the tree with the best one of its
 * class on this table. Rates are for each row, or each unit of weight. `excessRate` divides by all rows, and a skip is no mistake.
 * The intervals hold whatever labels the rows have that the oracle would fail on. `factor` and `excessRate` leave those out.
 */
export interface Certificate extends z.output<typeof CERTIFICATE> {}
/** Best guesses at a rule's rates on the whole table, with no proof. A failed row counts as a mistake. */
export interface Estimate extends z.output<typeof ESTIMATE> {}
export interface Checked extends z.output<typeof CHECKED> {}
/** The error rate of "always answer no" or, with more than two classes, of the commonest. Its interval holds with the certificate. */
export interface Baseline extends z.output<typeof BASELINE> {}
/** What an audit has proven of the user's rule. It holds together with the run's other statements. */
export interface Finding extends z.output<typeof FINDING> {}
export interface Share extends z.output<typeof SHARE> {}
export interface Group extends z.output<typeof GROUP> {}
export interface Round extends z.output<typeof ROUND> {}
/** The greatest change in how a column's values are spread. It comes from samples of both tables, and has no proof. */
export interface Drift extends z.output<typeof DRIFT> {}
export interface WorseRate extends z.output<typeof WORSE_RATE> {}
/** How a saved rule stands on a new table, against how it stood when it was saved. */
export interface Comparison extends z.output<typeof COMPARISON> {}
/** What was proven after a number of labels. */
export interface Milestone extends z.output<typeof MILESTONE> {}
export interface Statement extends z.output<typeof STATEMENT> {}
export interface Details extends z.output<typeof DETAILS> {}

export interface RunStatus extends Statement, z.output<typeof PROGRESS> {
  /** True when no more rows will be asked about. Then call `finish`. */
  done: boolean;
  /** True when no further answer can change the result. Those on their way are still kept. */
  settled: boolean;
  /** Why the database failed, if it did. */
  failure?: string;
}

export interface RunResult extends z.output<typeof RESULT> {
  /** Why the oracle or the database failed, if one did. */
  failure?: string;
}
