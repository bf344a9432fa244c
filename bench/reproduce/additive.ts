import type { Goal } from './experiment.js';
import { Sampler } from './sampler.js';
import type { Method } from './trials.js';

const FIRST_SIZE = 128;

/** The part of δ for attempt 1, 2, …. The parts add up to δ. */
function shareOf(delta: number, attempt: number): number {
  return delta / (attempt * (attempt + 1));
}

/**
 * By Chernoff's bound, a count reaches both this and twice its mean with chance at most δ. So this many mistakes in a
 * sample show that the true rate is at least half the sample's.
 */
function telling(delta: number): number {
  return Math.ceil(Math.log(1 / delta) / (Math.LN2 - 1 / 2));
}

/**
 * An active learner with an additive guarantee: with chance 1 − δ, its threshold's error rate is within `excess` of the
 * best. It samples where the remaining thresholds differ, drops those that Hoeffding's bound shows to be worse, and
 * doubles its sample whenever that fails to halve them.
 */
export function learnAdditive(sampler: Sampler, excess: number, delta: number): number {
  let [low, high] = [0, sampler.rows];
  for (let round = 1, size = FIRST_SIZE; ; round++) {
    const width = high - low;
    const sample = sampler.draw(size, low, high);
    const accuracy = Math.sqrt(Math.log((2 * (width + 1)) / shareOf(delta, round)) / (2 * size));
    if (size >= width || 2 * accuracy * width <= excess * sampler.rows) return sample.best();
    [low, high] = sample.within(2 * accuracy * size);
    if (2 * (high - low) > width) size *= 2;
  }
}

/** Appendix E's first adaptation: bound the best error rate from below, and allow ε times that. */
export const estimateFirst = sampling((sampler, { epsilon, delta }) => {
  for (let attempt = 1, size = FIRST_SIZE; ; attempt++, size *= 2) {
    const sample = sampler.draw(size);
    if (size >= sampler.rows) return sample.best();
    // The line's best threshold makes at least `fewest` mistakes on the sample, so no union over thresholds is needed.
    if (sample.fewest >= telling(shareOf(delta / 2, attempt)))
      return learnAdditive(sampler, (epsilon * sample.fewest) / (2 * size), delta / 2);
  }
});

/** Appendix E's second adaptation: allow ε times a guess at the best error rate, and halve it until a check passes. */
export const guessAndHalve = sampling((sampler, { epsilon, delta }) => {
  for (let attempt = 1, guess = 1 / 2; ; attempt++, guess /= 2) {
    const share = shareOf(delta / 2, attempt);
    const threshold = learnAdditive(sampler, epsilon * guess, share);
    // If this threshold errs on (1 + ε) × guess of the points, the best errs on at least the guess.
    const tellingRate = 2 * (1 + epsilon) * guess;
    const size = Math.ceil(telling(share) / tellingRate);
    const sample = sampler.draw(size);
    if (size >= sampler.rows) return sample.best();
    if (sample.mistakesOf(threshold) >= tellingRate * size) return threshold;
  }
});

function sampling(choose: (sampler: Sampler, goal: Goal) => number): Method {
  return (line, goal) => {
    const sampler = new Sampler(line, goal.seed);
    const threshold = choose(sampler, goal);
    return { labels: sampler.labels, mistakes: line.mistakesOf(threshold) };
  };
}
