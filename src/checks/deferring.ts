import type { Certificate } from '../contract/certificate.js';
import type { Baseline, Estimate } from '../contract/estimate.js';
import { clamp, type Interval, meet } from '../contract/precision.js';
import { ASK } from '../tree/rule.js';
import {
  boundOutcomes,
  type Evidence,
  estimateOutcomes,
  type Judged,
  OUTCOME_SHARES,
  type Outcomes,
} from './outcomes.js';

/** A rule that defers is not compared with a fixed answer. */
export const NO_BASELINE: Baseline = { estimate: null, errorRate: [0, 1] };

/**
 * The mistakes of a rule that defers. They are the false negatives of another rule, which calls the deferred rows 1,
 * where a 1 is a row that is deferred or decided wrongly. `weights` are of the decided rows and the deferred.
 */
export function measureDeferring(
  { weights, isWeighted, exact, uniform, called, others }: Evidence,
  delta: number,
  proven: Certificate,
  earlier: readonly Outcomes<Interval>[],
): { bounds: Outcomes<Interval>; certificate: Certificate; estimate: Estimate; baseline: Baseline } {
  const recast = (rows: readonly Judged[]): Judged[] =>
    rows.map(({ weight, label, called: call }) => ({
      weight,
      called: Number(call === ASK),
      label: Number(call === ASK || (label !== null && label !== call)),
    }));
  const parts = { exact: recast(exact), uniform: recast(uniform), called: [], others: recast([...called, ...others]) };
  const evidence = { weights, isWeighted, ...parts };
  const total = weights[0] + weights[1];
  const bounds = boundOutcomes(evidence, delta, OUTCOME_SHARES.deferring, earlier);
  const [low, high] = bounds.falseNegatives;
  const errorRate = meet([0, 1], [low / total, high / total]);
  const guess = estimateOutcomes(evidence);
  return {
    bounds,
    certificate: { ...proven, errorRate },
    estimate: { errorRate: guess && clamp(guess.falseNegatives / total, errorRate), precision: null, recall: null },
    baseline: NO_BASELINE,
  };
}
