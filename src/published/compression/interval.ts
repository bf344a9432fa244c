import { InputError } from '../../base/errors.js';
import { show } from '../../base/text.js';
import type { CompressionScheme, Example } from './scheme.js';

/** Predicts 1 from `low` to `high`, both included. With no positive example, `low` is above `high`. */
export interface ClosedInterval {
  low: number;
  high: number;
}

/** The tightest interval around the positive examples, rebuilt from two examples. */
export function intervalScheme(): CompressionScheme<number, ClosedInterval> {
  return {
    keptAs: 'set',
    size: 2,
    compress(examples) {
      const hypothesis = tightest(examples);
      const ends = [hypothesis.low, hypothesis.high].map((end) =>
        examples.findIndex(({ input, label }) => label === 1 && input === end),
      );
      // No other example changes the interval, so any can fill a spare place and keep the size fixed.
      const kept = [...new Set([...ends, 0, 1])].filter((position) => position >= 0 && position < examples.length);
      return { hypothesis, kept: kept.slice(0, 2) };
    },
    rebuild: tightest,
    predict: ({ low, high }, inputs) => inputs.map((x) => (x >= low && x <= high ? 1 : 0)),
  };
}

function tightest(examples: readonly Example<number>[]): ClosedInterval {
  const interval = { low: Infinity, high: -Infinity };
  for (const { input, label } of examples) {
    if (!Number.isFinite(input)) throw new InputError(`An interval's inputs must be numbers, got ${show(input)}`);
    if (label === 0) continue;
    interval.low = Math.min(interval.low, input);
    interval.high = Math.max(interval.high, input);
  }
  return interval;
}
