/** All that differs between the engine's versions. Stored runs replay under theirs, so a released one never changes. */
export interface Policy {
  /** Learner 1 counts open rows by what its draw order has left, which tells a little about keys not yet drawn. */
  countsRowsLeft: boolean;
  /** Whether the guide is least sure, and sharpens its votes, at the chance where the two costs are equal. */
  aimsAtCosts: boolean;
  /** The share of questions that the guide picks, up to each number of labels. */
  pickShares: readonly { upTo: number; share: number }[];
  /** At depth 2 on more columns than this, the solver for the whole class stands in for the survivors until rows close. */
  widestBlockSearch: number;
}

const LEARNER_1: Policy = {
  countsRowsLeft: true,
  aimsAtCosts: false,
  pickShares: [
    { upTo: 300, share: 0.5 },
    { upTo: 1000, share: 0.1 },
  ],
  widestBlockSearch: Infinity,
};

const LEARNER_2: Policy = { ...LEARNER_1, countsRowsLeft: false, aimsAtCosts: true, widestBlockSearch: 32 };

export function policyOf({ learner }: { learner: number }): Policy {
  return learner === 1 ? LEARNER_1 : LEARNER_2;
}
