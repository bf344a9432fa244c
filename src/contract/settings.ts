import { z } from 'zod';
import type { Label } from '../base/label.js';
import { flag, numberWhere, oneOf, positiveNumber, text, wholeNumber } from '../base/options.js';
import type { RowId } from '../pool/pool.js';
import { FEATURE_OPTIONS, type FeatureOptions } from '../table/features.js';
import { AUDITED_RULE, type AuditedRule } from './audit.js';

/** A row's label. `null` is a skip: "cannot tell". */
export interface Answer {
  id: RowId;
  label: Label | boolean | null;
}

/** How mistakes are counted. */
export interface LossOptions {
  /** A column of numbers of at least 0. A mistake on a row counts that many times. */
  weightColumn?: string;
  /** What predicting 1 for a 0 costs. Default 1. */
  falsePositiveCost?: number;
  /** What predicting 0 for a 1 costs. Default 1. */
  falseNegativeCost?: number;
}

/** What makes one tree better than another. */
export interface TreeOptions extends FeatureOptions, LossOptions {
  /** The most splits on a path, from 1 to 4. Default 2. */
  depth?: number;
  /** Allow no column twice on a path. */
  distinctFeatures?: boolean;
  /** Cut numbers and dates only between this many quantile bins. By default any threshold is allowed. */
  bins?: number;
}

export const CLASS_NAMES = ['trees', 'thresholds', 'intervals', 'line-trees'] as const;
export type ClassName = (typeof CLASS_NAMES)[number];

/** Where the sample sizes come from. Constants of your own carry no guarantee. */
export type Constants = 'proof' | 'hoeffding' | { c1: number; b1: number; c2: number; b2: number };

export const METHODS = ['default', 'algorithm1', 'algorithm2'] as const;

/** What a run aims for, whatever its class. */
export interface RunOptions extends LossOptions {
  /** Aim for at most 1 + `epsilon` times the best tree's mistakes. Default 0.1. */
  epsilon?: number;
  /** The chance that any statement of the run is false. Default 0.05. */
  delta?: number;
  /** Also accept a tree whose error rate (with costs: cost per row) is proven within this much of the best. Default 0. */
  tolerance?: number;
  /** Never ask about more rows than this. */
  budget?: number;
  /** To go on from a run that stopped at these budgets in turn. A run plans for its budget, so a replay needs them. */
  earlierBudgets?: readonly number[];
  /** The same seed gives the same run. By default one is drawn, and reported in the result. */
  seed?: number;
  /** Labels that you already have. Their rows are not asked about, and may have been chosen in any way. */
  known?: readonly Answer[];
  /** How many rows to plan beyond the next checkpoint, so that parallel oracles need not wait there. Default 8. */
  lookahead?: number;
  /** Other lookaheads, each from a number of answers on. A project adds them as labellers join. */
  laterLookaheads?: readonly { from: number; lookahead: number }[];
  /** asktree's own method, or one of the paper's. */
  method?: (typeof METHODS)[number];
  /** The sample sizes of the paper's methods. Your own carry no certificate. Default `hoeffding`. */
  constants?: Constants;
  /** What Algorithm 2 must halve in each round. Default `region`; the paper has `radius`. */
  halving?: 'region' | 'radius';
}

export interface LearnerOptions extends TreeOptions, RunOptions {
  /** What to learn. `thresholds` declares that a higher value of the one feature means 1. Default `trees`. */
  class?: (typeof CLASS_NAMES)[number];
  /** A rule of your own. The run then ends once that is certified, or beaten by a tree. */
  audit?: AuditedRule;
}

const cost = numberWhere((x) => x >= 1e-9 && x <= 1e9, 'a number from 1e-9 to 1e9');

const LOSS_OPTIONS = {
  weightColumn: text.optional(),
  falsePositiveCost: cost.default(1),
  falseNegativeCost: cost.default(1),
};

export const TREE_OPTIONS = {
  ...FEATURE_OPTIONS,
  ...LOSS_OPTIONS,
  depth: wholeNumber(1, 4).default(2),
  distinctFeatures: flag.default(false),
  bins: wholeNumber(2, 100_000).optional(),
};

export const ANSWER = z.object(
  {
    id: z.union([z.int(), z.string()], 'a whole number or text'),
    label: z.literal([0, 1, false, true, null], '0, 1, false, true or null').transform(toLabel),
  },
  'an object with an id and a label',
);

const constant = z.number().min(0);

export const CONSTANTS = z.union(
  [z.literal(['proof', 'hoeffding']), z.strictObject({ c1: constant, b1: constant, c2: constant, b2: constant })],
  'proof, hoeffding, or four numbers c1, b1, c2, b2 of at least 0',
);

export const RUN_OPTIONS = {
  ...LOSS_OPTIONS,
  epsilon: positiveNumber.default(0.1),
  delta: numberWhere((x) => x > 0 && x < 1, 'a number above 0 and below 1').default(0.05),
  tolerance: numberWhere((x) => x >= 0 && x < 1, 'a rate of at least 0 and below 1').default(0),
  budget: wholeNumber(0).optional(),
  earlierBudgets: z.array(wholeNumber(0), 'a list of whole numbers').default([]),
  seed: wholeNumber(0).default(() => crypto.getRandomValues(new Uint32Array(1))[0]),
  known: z.array(ANSWER, 'a list of answers').default([]),
  lookahead: wholeNumber(0, 100_000).default(8),
  laterLookaheads: z
    .array(
      z.strictObject({ from: wholeNumber(0), lookahead: wholeNumber(0, 100_000) }),
      'a list of { from, lookahead }',
    )
    .default([]),
  method: oneOf(METHODS).default('default'),
  constants: CONSTANTS.optional(),
  halving: oneOf(['region', 'radius']).optional(),
};

export const LEARNER_OPTIONS = {
  ...TREE_OPTIONS,
  ...RUN_OPTIONS,
  class: oneOf(CLASS_NAMES).optional(),
  audit: AUDITED_RULE.optional(),
};

export type TreeSettings = z.output<z.ZodObject<typeof TREE_OPTIONS>>;
export type RunSettings = z.output<z.ZodObject<typeof RUN_OPTIONS>>;
export type LearnerSettings = z.output<z.ZodObject<typeof LEARNER_OPTIONS>>;

export function toLabel(label: Label | boolean | null): Label | null {
  return label === null ? null : label ? 1 : 0;
}
