import { coefficientFrom } from './flip-costs.js';
import type { Pricer } from './pricer.js';

export interface RuleCoefficient {
  theta: number;
  /** Whether a tree labels the rows as the rule does. If not, θ is for the trees together with the rule. */
  isMember: boolean;
}

/**
 * θ of one rule among trees, or `known` if that is more. Entry 2 × cell + label of `byLabel` is the weight that the
 * rule gives that label. The pricer's `forced` is used up.
 */
export function ruleCoefficient(pricer: Pricer, byLabel: Float64Array, known = 0): RuleCoefficient {
  const { surcharges, forced } = pricer;
  let zeros = 0;
  let ones = 0;
  for (let cell = 0; cell < surcharges.length; cell++) {
    surcharges[cell] = byLabel[2 * cell] - byLabel[2 * cell + 1];
    zeros += byLabel[2 * cell];
    ones += byLabel[2 * cell + 1];
  }
  const isMember = ones + pricer.price(true) === 0;
  // To flip the rows that have one label is to force the other on their cell.
  for (let i = 0; i < forced.length; i += 2) {
    const ofZeros = ones + forced[i + 1];
    forced[i + 1] = ones + forced[i];
    forced[i] = ofZeros;
  }
  return { theta: coefficientFrom(forced, byLabel, zeros + ones, known), isMember };
}
