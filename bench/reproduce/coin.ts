import { coinInstance } from 'asktree/published';
import { linePlot, type Series } from '../plot.js';
import { Comparison } from './comparison.js';
import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { lineOf } from './line.js';
import { defaultLearner, fastAlgorithm1 } from './methods.js';
import { type Cell, number } from './page.js';

const ROWS = 1e6;
const EPSILONS = [0.1, 0.05, 0.02, 0.01];
const METHODS = {
  Default: defaultLearner,
  'Algorithm 1, Hoeffding': fastAlgorithm1({ constants: 'hoeffding' }),
  'Algorithm 1, constants 3': fastAlgorithm1({ constants: CONSTANTS_3 }),
};

/** Theorem 4.3: labels against 1/ε² on the table of Appendix B.3. */
export const coin: Experiment = async (trials) => {
  const runs = trials(3);
  const comparison = new Comparison(METHODS, runs);
  const bound: Series = { name: 'Lower bound', points: [], dashed: true };
  const rows: Cell[][] = [];
  for (const [i, epsilon] of EPSILONS.entries()) {
    const goal = { ...GOAL, epsilon };
    const instance = coinInstance({ ...goal, rows: ROWS, seed: i + 1 });
    const line = lineOf(instance.table.map(({ label }) => label));
    const x = 1 / epsilon ** 2;
    bound.points.push([x, instance.labels]);
    rows.push([epsilon, x, ...(await comparison.add(x, () => line, goal)), instance.labels]);
  }
  return {
    markdown: `Means of ${runs} runs.`,
    data: [['ε', '1/ε²', ...Object.keys(METHODS), bound.name], ...rows],
    svg: linePlot([
      {
        title: `A biased coin on ${number(ROWS)} rows`,
        x: { label: '1/ε²', log: true },
        y: { label: 'Labels', log: true },
        series: [...comparison.series, bound],
      },
    ]),
  };
};
