import { countAtMost } from '../../../base/doubles.js';
import type { RankedFeature } from '../../../solver/ranked-rows.js';

/** A category that no row has cuts off nothing, like code 0. */
export function codeOf({ levels }: RankedFeature, category: number): number {
  const code = countAtMost(levels, category);
  return code > 0 && levels[code - 1] === category ? code : 0;
}

/** By code: how many points have at most that code. */
export function endsOf({ levels, codes, order }: RankedFeature): Int32Array {
  const ends = new Int32Array(levels.length + 1);
  for (let i = 0; i < order.length; i++) ends[codes[order[i]]] = i + 1;
  return ends;
}
