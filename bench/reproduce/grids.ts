import { type HeatPanel, heatMap } from '../plot.js';
import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { fastAlgorithm1 } from './methods.js';
import { paperLines } from './noises.js';
import { percent, table } from './page.js';
import { failureRate, runTrials } from './trials.js';

const VALUES = [1, 2, 3, 5, 10];
const GRIDS = [
  { title: 'Success with c1 = b1 = 3', fixed: CONSTANTS_3, across: 'c2', up: 'b2' },
  { title: 'Success with c2 = b2 = 10', fixed: { ...CONSTANTS_3, c2: 10, b2: 10 }, across: 'c1', up: 'b1' },
];

/** Appendix F, Figure 3. */
export const grids: Experiment = async (trials) => {
  const nextLine = paperLines('0.1');
  const runs = trials(150);
  const downwards = VALUES.toReversed();
  const panels: HeatPanel[] = [];
  for (const { title, fixed, across, up } of GRIDS) {
    const values = downwards.map((): number[] => []);
    for (const [row, b] of downwards.entries()) {
      for (const c of VALUES) {
        const method = fastAlgorithm1({ constants: { ...fixed, [across]: c, [up]: b } });
        values[row].push(1 - failureRate(await runTrials(method, nextLine, GOAL, runs)));
      }
    }
    panels.push({
      title,
      x: { label: across, names: VALUES.map(String) },
      y: { label: up, names: downwards.map(String) },
      values,
      scale: [0.7, 1 - GOAL.delta, 1],
      format: (rate) => `${Math.round(100 * rate)}%`,
    });
  }
  const rows = panels.map(({ title, values }) => {
    const rates = values.flat();
    const passing = rates.filter((rate) => rate > 1 - GOAL.delta).length;
    return [title, runs, percent(Math.min(...rates)), percent(Math.max(...rates)), `${passing} of ${rates.length}`];
  });
  return {
    markdown: table(['Grid', 'Runs a cell', 'Least', 'Greatest', 'Cells above 90%'], rows),
    svg: heatMap(panels),
  };
};
