import { sum } from '../base/doubles.js';
import type { Chances } from './classifier.js';

/** Noise is the trouble if the guide expects at least this error of itself, and this share of the rule's. */
export const NOISY = { errorRate: 0.1, share: 0.75 };
const FEW_ONES = 0.1;

/** Whether no rule would do much better than one with this error rate. The chances must be calibrated. It proves nothing. */
export function seemsNoisy(chances: Chances, weights: Float64Array, errorRate: number): boolean {
  const doubts = weights.map((weight, row) => weight * (1 - Math.max(...chances.map((own) => own[row]))));
  return sum(doubts) / sum(weights) > Math.max(NOISY.errorRate, NOISY.share * errorRate);
}

/** The same for a precision: whether the guide is that sure of only a small part of the 1s. */
export function hasFewSureOnes(chances: Chances, weights: Float64Array, precision: number): boolean {
  const ones = weights.map((weight, row) => weight * chances[1][row]);
  return sum(ones.filter((_, row) => chances[1][row] >= precision)) < FEW_ONES * sum(ones);
}
