import { linePlot } from '../plot.js';
import { estimateFirst, guessAndHalve } from './additive.js';
import { Comparison } from './comparison.js';
import { type Experiment, GOAL } from './experiment.js';
import { noisyLines } from './line.js';
import { defaultLearner, fastAlgorithm1 } from './methods.js';
import { type Cell, number } from './page.js';

const ROWS = 1e6;
const NOISES = [0.1, 0.01, 0.001, 0.0001, 0.00001, 0];
const METHODS = {
  Default: defaultLearner,
  'Algorithm 1, Hoeffding': fastAlgorithm1({ constants: 'hoeffding' }),
  'Estimate first': estimateFirst,
  'Guess and halve': guessAndHalve,
};

/** Appendix E: labels as the best error rate goes to 0. */
export const adaptations: Experiment = async (trials) => {
  const runs = trials(5);
  const comparison = new Comparison(METHODS, runs);
  const rows: Cell[][] = [];
  for (const noise of NOISES) rows.push([noise, ...(await comparison.add(noise, noisyLines(ROWS, noise, 1), GOAL))]);
  return {
    markdown: `Means of ${runs} runs.`,
    data: [['Noise', ...Object.keys(METHODS)], ...rows],
    svg: linePlot([
      {
        title: `One threshold on ${number(ROWS)} rows`,
        x: { label: 'Noise, which is about the best error rate', log: true, format: number },
        y: { label: 'Labels', log: true },
        series: comparison.series,
      },
    ]),
  };
};
