import { sum } from '../../base/doubles.js';
import { countBits, lowestBit } from '../classes/bits.js';
import type { Labelings } from '../classes/finite-class.js';

/** The weight of the rows on which two members differ. Counting may stop once it reaches `enough`. */
export function weightBetween(
  { bits, words }: Labelings,
  first: number,
  second: number,
  weights: Float64Array | undefined,
  enough = Infinity,
): number {
  let total = 0;
  for (let w = 0; w < words && total < enough; w++) {
    let differ = bits[first * words + w] ^ bits[second * words + w];
    if (!weights) total += countBits(differ);
    else for (; differ !== 0 && total < enough; differ &= differ - 1) total += weights[32 * w + lowestBit(differ)];
  }
  return total;
}

export function totalWeight({ rowCount }: Labelings, weights: Float64Array | undefined): number {
  return weights ? sum(weights) : rowCount;
}
