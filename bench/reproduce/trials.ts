import { mean } from 'simple-statistics';
import type { Goal } from './experiment.js';
import type { Line } from './line.js';
import { number } from './page.js';

export interface Outcome {
  labels: number;
  mistakes: number;
}

export type Method = (line: Line, goal: Goal & { seed: number }) => Outcome | Promise<Outcome>;

export interface Trials {
  /** The labels of each run. */
  labels: number[];
  /** The runs that ended with more than 1 + ε times the best threshold's mistakes. */
  failures: number;
}

/** Runs the method with the seeds 1 to `count`, each on the next line. */
export async function runTrials(method: Method, nextLine: () => Line, goal: Goal, count: number): Promise<Trials> {
  const trials: Trials = { labels: [], failures: 0 };
  for (let seed = 1; seed <= count; seed++) {
    const line = nextLine();
    const { labels, mistakes } = await method(line, { ...goal, seed });
    trials.labels.push(labels);
    if (mistakes > (1 + goal.epsilon) * line.fewest) trials.failures++;
  }
  return trials;
}

export function failureRate({ labels, failures }: Trials): number {
  return failures / labels.length;
}

/** The mean labels, and the failures if there were any. */
export function summary({ labels, failures }: Trials): string {
  return `${number(mean(labels))}${failures > 0 ? ` (${failures} of ${labels.length} fail)` : ''}`;
}
