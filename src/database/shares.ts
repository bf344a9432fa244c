import { countAtMost } from '../base/doubles.js';
import type { Block } from './block.js';

export type ShareOf = (block: Block) => number;

/** Guesses the share of a table in a block from a sample, as if its columns were independent. */
export function sharesFrom(sample: readonly Float64Array[]): ShareOf {
  const columns = sample.map((values) => values.filter((x) => !Number.isNaN(x)).sort());
  return (block) => {
    let share = 1;
    for (const [feature, { missing, above, atMost, categories, among }] of block) {
      const sorted = columns[feature];
      const listed = categories.reduce((total, x) => total + countAtMost(sorted, x) - countAtMost(sorted, x - 1), 0);
      const inRange = Math.max(0, rankOf(sorted, atMost) - rankOf(sorted, above));
      const present = Math.min(inRange, among ? listed : sorted.length - listed);
      share *= (present + (missing ? sample[feature].length - sorted.length : 0)) / sample[feature].length;
    }
    return share;
  };
}

/** Interpolated, since open rows lie in slabs that are thinner than the gaps of a sample. */
function rankOf(sorted: Float64Array, x: number): number {
  const rank = countAtMost(sorted, x);
  return rank + ((x - sorted[rank - 1]) / (sorted[rank] - sorted[rank - 1]) || 0);
}
