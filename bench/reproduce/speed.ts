import { algorithm1 } from 'asktree/published';
import { mean, median, quantile } from 'simple-statistics';
import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { paperLines } from './noises.js';
import { table } from './page.js';

const MOST_MILLISECONDS = 10;

/** The time of one run in the paper's case, without making its data. */
export const speed: Experiment = (trials) => {
  const nextLine = paperLines('0.1');
  const times = Array.from({ length: trials(500) }, (_, i) => {
    const { rows, labelOf } = nextLine();
    const start = performance.now();
    algorithm1(rows, labelOf, { ...GOAL, constants: CONSTANTS_3, seed: i + 1 });
    return performance.now() - start;
  });
  return {
    markdown: table(
      ['Runs', 'Median ms', 'Mean ms', '95th percentile', 'First run, not yet compiled'],
      [[times.length, median(times), mean(times), quantile(times, 0.95), times[0]]],
    ),
    problems: median(times) < MOST_MILLISECONDS ? [] : [`A run takes over ${MOST_MILLISECONDS} ms.`],
  };
};
