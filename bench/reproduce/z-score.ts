import { mean, sampleVariance } from 'simple-statistics';

/** The difference of two measured rates in standard errors, from their pooled rate. */
export function zOfRates(ours: number, ourTrials: number, theirs: number, theirTrials: number): number {
  const pooled = (ours * ourTrials + theirs * theirTrials) / (ourTrials + theirTrials);
  return ours === theirs ? 0 : (ours - theirs) / Math.sqrt(pooled * (1 - pooled) * (1 / ourTrials + 1 / theirTrials));
}

/** The same for means. Theirs is taken to have our variance, and the error of rounding to a multiple of `unit`. */
export function zOfMeans(ours: number[], theirs: number, theirTrials: number, unit: number): number {
  const variance = sampleVariance(ours) * (1 / ours.length + 1 / theirTrials) + unit ** 2 / 12;
  return (mean(ours) - theirs) / Math.sqrt(variance);
}
