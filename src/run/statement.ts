import { z } from 'zod';

// All that a run states, whatever its goal. Results take their types from here, and a model's origin is read by it.

import type { FutureError } from '../compression/future-error.js';
import { ANSWER } from './answer.js';
import { CHECKED_PROMISE, PROMISE } from './promise.js';

const INTERVAL = z.tuple([z.number(), z.number()]);
const RATE = z.number().nullable();

/** The rates of a certificate that are the rule's own. */
export const RATES = z.object({
  /** The chance that any statement of the run is false. */
  delta: z.number(),
  /** Rates are among the rows that can be labelled. Without it they divide by all rows. */
  leavesOutSkips: z.literal(true).optional(),
  /** The rule's proven interval. */
  errorRate: INTERVAL,
  /** With costs: its cost per row. */
  costRate: INTERVAL.optional(),
  /** The share of true 1s among the rows that it calls 1; null if it calls none so. */
  precision: INTERVAL.nullable().optional(),
  /** The share of the true 1s that it finds. */
  recall: INTERVAL.optional(),
  /** With many classes, those two for each. One that the rule never gives has no precision, and the recall 0. */
  classes: z.array(z.object({ precision: INTERVAL.nullable(), recall: INTERVAL })).optional(),
});

const CERTIFICATE = RATES.extend({
  /** At most this many times the best tree's mistakes. Null without such a bound. */
  factor: RATE,
  /** An error rate, or cost per row, at most this much above the best tree's. Null if the run compares with no other. */
  excessRate: RATE,
  /** With it, those two are about scores: the error rate, or cost per row, plus this for each leaf. */
  leafPenalty: z.number().optional(),
  /** In a check of a model whose saved rates divide by all rows: its rates in those terms. */
  perRow: RATES.pick({ errorRate: true, costRate: true }).optional(),
  /** Whether a promise is proven. */
  promiseMet: z.boolean().optional(),
  /** All of this assumes that the known labels are a uniform random sample. */
  assumesKnownRandom: z.literal(true).optional(),
  /** Algorithms 1 and 2 take a skipped row for a 0. */
  skipsCountAsZero: z.literal(true).optional(),
});

/** Of the checked rows that a rate is about (all, those called 1, the true 1s): how many, and how many the rule got wrong or the oracle failed on. */
const CHECKED = z.object({ rows: z.number(), wrong: z.number() });
const LEAF_CHECKS = CHECKED.extend({ othersWrong: z.number().optional() });

const ESTIMATE = z.object({
  /** Best guesses, with no proof. Each is null until a random row bears on it. */
  errorRate: RATE,
  precision: RATE,
  recall: RATE,
  costRate: RATE.optional(),
  /** With many classes, `precision` and `recall` for each. */
  classes: z.array(z.object({ precision: RATE, recall: RATE })).optional(),
  /** Shares of the table, by true class and then by prediction. Only mistakes that were seen have one. */
  confusion: z.array(z.array(z.number())).nullable().optional(),
  /** The random `rows` behind each rate, and how many were `wrong`. Absent where it is exact, or has no uniform sample. */
  evidence: z.object({ errorRate: CHECKED, precision: CHECKED, recall: CHECKED }).partial().optional(),
});

const BASELINE = z.object({ estimate: RATE, errorRate: INTERVAL });

const FINDING = z.object({
  /** `certified`, `beaten` or `undecided`, on the rows that the oracle answers. */
  verdict: z.enum(['certified', 'beaten', 'undecided']),
  /** Of your rule. */
  certificate: CERTIFICATE,
  estimate: ESTIMATE.optional(),
  /** The tree's error rate, or cost per row, is lower by at least this. */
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
  /** The column that has drifted. */
  column: z.string(),
  /** Which rows: `missing`, `at most` or `equal` to the value, or `other`. */
  rows: z.enum(['missing', 'at most', 'equal', 'other']),
  value: z.union([z.number(), z.string()]).optional(),
  /** Their share, null if the model does not say. */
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
  /** Of the rule's columns, and of its weights if the table lacks them. */
  drift: z.array(DRIFT),
  /** What was proven when it was saved. Null if nothing was, or if mistakes counted otherwise. */
  saved: RATES.nullable(),
  /** Whether its promise is broken, or any rate is among `worseRates`. */
  worse: z.boolean().nullable(),
  /** Those whose interval now lies wholly on the bad side of the saved one. A sealed run may not say. */
  worseRates: z.array(WORSE_RATE).optional(),
  /** Its `verdict` is `kept`, `broken` or `undecided`. */
  promise: CHECKED_PROMISE.optional(),
});

/** One class's share of some rows, among those that can be labelled. */
const SHARE = z.object({
  /** Its name. With `errorsOf`, `same` or `differs`. */
  class: z.string(),
  /** A best guess, null before any draw, and the proven range. */
  estimate: RATE,
  interval: INTERVAL,
  /** The random rows that had it. */
  answers: z.number(),
});

const GROUP = z.object({
  /** A group's value, empty for blanks, its rows, the answers among them, and its shares. */
  value: z.string(),
  rows: z.number(),
  labels: z.number(),
  shares: z.array(SHARE),
});

const STATEMENT = z.object({
  /** Null while, or because, the run proves nothing. */
  certificate: CERTIFICATE.nullable(),
  /** Best guesses. */
  estimate: ESTIMATE.optional(),
  /** The `estimate` and interval `errorRate` of always answering no, or the commonest of many classes. */
  baseline: BASELINE.optional(),
  /** The answers that only measured the rule. */
  checks: z.number().optional(),
  /** The labels at which the rule and its statements were last renewed, and will be next. */
  asOf: z.number().optional(),
  renewedAt: z.number().optional(),
  /** A guess at the further labels that the target needs. */
  forecast: INTERVAL.optional(),
  /** A guess that no larger rule would do much better. */
  seemsNoisy: z.literal(true).optional(),
  /** Of a run that has one. */
  audit: FINDING.optional(),
  promise: PROMISE.optional(),
  /** The rows that reach a leaf that asks, and those of them without an answer. */
  deferredRows: z.number().optional(),
  rowsToAsk: z.number().optional(),
  /** A guess at the bill of `fill`, where that seems much cheaper. */
  callsToFill: z.number().optional(),
  /** Of `fill`: each class's `rows`, and its `recall` at a guess, null from too few answers. */
  classes: z.array(z.object({ rows: z.number(), recall: RATE })).optional(),
  /** Of `estimate`. With `errorsOf`, the group that is most often wrong comes first. */
  shares: z.array(SHARE).optional(),
  groups: z.array(GROUP).optional(),
  /** The rounds of Algorithm 1 or 2. */
  trace: z.array(ROUND).optional(),
});

const MILESTONE = CERTIFICATE.pick({ factor: true, excessRate: true, errorRate: true }).extend({ labels: z.number() });

/** How far a run has come. */
const PROGRESS = z.object({
  /** The distinct rows answered, skipped and failed ones included and known labels not. */
  labels: z.number(),
  /** The table's rows, and those that may still be drawn: in a database, at most so many. */
  rows: z.number(),
  openRows: z.number().default(0),
});

export const RESULT = z.object({
  ...STATEMENT.shape,
  ...PROGRESS.shape,
  /** `certified`, `budget`, `interrupted`, `failed` with a `failure`, or `finished` for any other end without the proof. */
  stopped: z.enum(['certified', 'budget', 'interrupted', 'failed', 'finished']),
  /** The rows that the oracle skipped, and those that it failed on, known ones included. */
  skips: z.number(),
  failed: z.number().default(0),
  /** By class: how many of the answers and known labels it got. */
  answersByClass: z.array(z.number()).optional(),
  /** It repeats the run. */
  seed: z.number(),
  /** What was proven along the way. */
  course: z.array(MILESTONE).default([]),
  /** Each `id` and `label`, in the order of asking. */
  answers: z.array(ANSWER).default([]),
});

/** What the table has to say of a run's rule. */
export const DETAILS = z.object({
  /** The table's rows in each leaf, yes before no. */
  leafRows: z.array(z.number()).optional(),
  /** For each leaf, the checked `rows` and the `wrong` ones, and `othersWrong` if other answers hold enough mistakes to matter. Checks lean towards doubtful rows. */
  leafChecks: z.array(LEAF_CHECKS).optional(),
  /** A few random rows of each leaf, with `id` and `cells` as short text. */
  examples: z.array(z.array(z.object({ id: ANSWER.shape.id, cells: z.record(z.string(), z.string()) }))).optional(),
  /** A bound on the `errorRate` on future rows, with its `assumption`, or else why there is none. */
  futureError: z.custom<FutureError>((bound) => z.object({ errorRate: z.number() }).safeParse(bound).success).nullish(),
  whyNoFutureError: z.string().nullish(),
  /** Those of many classes that no answer or known label has. */
  unseenClasses: z.array(z.string()).optional(),
  /** `check` has these fields at the top of its result. */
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
export interface LeafChecks extends z.output<typeof LEAF_CHECKS> {}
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
