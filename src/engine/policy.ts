import { LABELS_TO_FORECAST } from '../contract/method.js';
import type { RunSettings } from '../contract/options.js';

/** All that differs between the engine's versions. Stored runs replay under theirs, so a released one never changes. */
export interface Policy {
  /** Learner 1 counts open rows by what its draw order has left, which tells a little about keys not yet drawn. */
  countsRowsLeft: boolean;
  /** Whether the guide is least sure, and sharpens its votes, at the chance where the two costs are equal. */
  aimsAtCosts: boolean;
  /** The learner's own labels before it forecasts. Beside checks it has only two thirds of the run's. */
  labelsToForecast: number;
  /** The share of questions that the guide picks, up to each number of labels. */
  pickShares: readonly { upTo: number; share: number }[];
  /** At depth 2 on more columns than this, the solver for the whole class stands in for the survivors until rows close. */
  widestBlockSearch: number;
  /** How the learner's δ is spent. Where nothing is eliminated, the trials get that share too. */
  shares: { trials: number; elimination: number; least: number; most: number; totals: number };
  /** Elimination's share falls slowly over this many rounds. A run that closes most rows needs only the first three. */
  evenRounds: number;
  /** A new trial starts each time the key has grown by `keyGrowth`. If it may end the run, it takes this share of what is left. */
  trials: { keyGrowth: number; hopefulShare: number };
}

const LEARNER_1: Policy = {
  countsRowsLeft: true,
  aimsAtCosts: false,
  labelsToForecast: LABELS_TO_FORECAST,
  pickShares: [
    { upTo: 300, share: 0.5 },
    { upTo: 1000, share: 0.1 },
  ],
  widestBlockSearch: Infinity,
  shares: { trials: 0.53, elimination: 0.35, least: 0.05, most: 0.05, totals: 0.02 },
  evenRounds: 6,
  trials: { keyGrowth: 2.5, hopefulShare: 0.45 },
};

const LEARNER_2: Policy = {
  ...LEARNER_1,
  countsRowsLeft: false,
  aimsAtCosts: true,
  labelsToForecast: 0.6 * LABELS_TO_FORECAST,
  widestBlockSearch: 32,
  shares: { trials: 0.53, elimination: 0.39, least: 0.05, most: 0.02, totals: 0.01 },
  evenRounds: 1.5,
  trials: { keyGrowth: 3, hopefulShare: 0.55 },
};

/** A small budget seldom proves a tree near the best, so more of it goes to finding a good one. */
const PICKS_WITHIN_A_BUDGET = [
  { upTo: 200, share: 0.9 },
  { upTo: 350, share: 0.75 },
  { upTo: 1000, share: 0.25 },
];
const LARGEST_SMALL_BUDGET = 700;

/** From learner 2 on, the learner's own part of the first budget is its one earlier budget. */
export function policyOf({
  learner,
  earlierBudgets: [budget = Infinity],
}: Pick<RunSettings, 'learner' | 'earlierBudgets'>): Policy {
  if (learner === 1) return LEARNER_1;
  return budget <= LARGEST_SMALL_BUDGET ? { ...LEARNER_2, pickShares: PICKS_WITHIN_A_BUDGET } : LEARNER_2;
}
