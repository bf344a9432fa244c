import { sum } from '../../base/doubles.js';
import { InputError } from '../../base/errors.js';
import type { RankedRows } from '../../solver/ranked-rows.js';

const LEAST_SHARE = 1e-12;

/**
 * Rounds weights to multiples of a power of two, so small that their total is about 2⁵⁰ of them. The dynamic programme
 * adds and subtracts them many times, and this keeps every such sum exact. Whole numbers stay as they are.
 */
export function exactWeights(weights: Float64Array): Float64Array {
  const total = sum(weights);
  const tiny = weights.find((weight) => weight > 0 && weight < LEAST_SHARE * total);
  if (tiny !== undefined) {
    const limit = `each weight must be 0 or at least ${LEAST_SHARE} of their total`;
    throw new InputError(`To compute θ, ${limit}, but one is ${tiny} of ${total}.`);
  }
  const unit = 2 ** (Math.ceil(Math.log2(total)) - 50);
  return weights.map((weight) => Math.round(weight / unit) * unit);
}

/** Entry 2 × point + label: the weight of the point's rows that have that label. Without labels, all have 0. */
export function weightsByLabel(
  { points, pointOf }: RankedRows,
  weights?: Float64Array,
  labels?: Uint8Array,
): Float64Array {
  const byLabel = new Float64Array(2 * points);
  for (let id = 0; id < pointOf.length; id++) byLabel[2 * pointOf[id] + (labels?.[id] ?? 0)] += weights?.[id] ?? 1;
  return byLabel;
}
