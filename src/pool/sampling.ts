import type { RowId, Sample } from './pool.js';

/** The first rows by key. `nextKey` is that of the row after them, if there is one. */
export function sampleOf(ids: RowId[], values: Float64Array[], weights: readonly number[], nextKey = Infinity): Sample {
  // Horvitz–Thompson: a row comes before the next key with probability 1 − exp(−weight·key).
  return { ids, values, standsFor: Float64Array.from(weights, (weight) => weight / -Math.expm1(-weight * nextKey)) };
}

export function quantilesOf(values: Float64Array, parts: number): number[] {
  const sorted = values.filter((x) => !Number.isNaN(x)).sort();
  if (sorted.length === 0) return [];
  const cuts = Array.from({ length: parts - 1 }, (_, k) => sorted[Math.ceil(((k + 1) * sorted.length) / parts) - 1]);
  return [...new Set(cuts)];
}
