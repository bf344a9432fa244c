import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { fastAlgorithm1 } from './methods.js';
import { type Noise, paperLines } from './noises.js';
import { type Cell, percent, table } from './page.js';
import { failureRate, runTrials } from './trials.js';

const NOISES: Noise[] = ['0.1', '0.3', '0.45', '0.3 in a band'];
const CHANGES = [
  { name: 'ε = 0.01', goal: { ...GOAL, epsilon: 0.01 }, constants: CONSTANTS_3, runs: 100 },
  { name: 'δ = 0.01', goal: { ...GOAL, delta: 0.01 }, constants: CONSTANTS_3, runs: 500 },
  // Inside the product, ε² adds what 3 adds outside it.
  { name: 'b2 outside the product', goal: GOAL, constants: { ...CONSTANTS_3, b2: GOAL.epsilon ** 2 }, runs: 500 },
];

/** How often constants 3 fail when one thing is changed from the paper's case. */
export const stricter: Experiment = async (trials) => {
  const rows = CHANGES.map(({ name, goal, runs }): Cell[] => [name, trials(runs), percent(goal.delta)]);
  for (const noise of NOISES) {
    const nextLine = paperLines(noise);
    for (const [i, { goal, constants, runs }] of CHANGES.entries()) {
      const rate = failureRate(await runTrials(fastAlgorithm1({ constants }), nextLine, goal, trials(runs)));
      rows[i].push(rate > goal.delta ? `**${percent(rate)}**` : percent(rate));
    }
  }
  return { markdown: table(['Change', 'Runs', 'May fail', ...NOISES.map((noise) => `Noise ${noise}`)], rows) };
};
