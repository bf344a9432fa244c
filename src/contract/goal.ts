import { bound, times } from '../base/figures.js';
import { defaultOf } from '../base/options.js';
import type { Bounds, Certificate } from './certificate.js';
import { hasCosts, RUN_OPTIONS, type RunOptions, type TreeOptions } from './options.js';

/** What a run is asked to prove. Nothing else decides whether it has. */
export interface Goal {
  /** To follow "the target of". */
  readonly target: string;
  /** On totals, for a table of this weight. */
  isMetBy(bounds: Pick<Bounds, 'factor' | 'excess'>, totalWeight: number): boolean;
  isProvenBy(certificate: Certificate | null): boolean;
}

export function goalOf(options: RunOptions & Pick<TreeOptions, 'leafPenalty'>): Goal {
  const { epsilon = defaultOf(RUN_OPTIONS.epsilon) as number, tolerance = 0 } = options;
  const margin = hasCosts(options)
    ? `a cost of ${tolerance} per row`
    : `${bound(100 * tolerance, 'up')} percentage points`;
  const isMetBy: Goal['isMetBy'] = ({ factor, excess }, totalWeight) =>
    factor <= 1 + epsilon || excess <= tolerance * totalWeight;
  return {
    target: `${times(1 + epsilon)} the best tree's ${options.leafPenalty ? 'score' : 'mistakes'}${tolerance > 0 ? `, or within ${margin} of it` : ''}`,
    isMetBy,
    isProvenBy: (proven) =>
      proven !== null && isMetBy({ factor: proven.factor ?? Infinity, excess: proven.excessRate }, 1),
  };
}
