import type { Algorithm1Options } from 'asktree/published';
import { mean } from 'simple-statistics';
import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { fastAlgorithm1 } from './methods.js';
import { type Noise, paperLines } from './noises.js';
import { type Cell, number, percent, table } from './page.js';
import { failureRate, runTrials } from './trials.js';
import { zOfMeans, zOfRates } from './z-score.js';

const MOST_Z = 3;

/** `runs` is also the fewest that the reference made for a cell. */
const SETTINGS: { name: string; options: Algorithm1Options; runs: number }[] = [
  { name: 'constants 3', options: { constants: CONSTANTS_3 }, runs: 1000 },
  { name: 'constants 3, γ = 1/16', options: { constants: CONSTANTS_3, halfWidth: 1 / 16 }, runs: 1000 },
  { name: 'constants 3, no pruning', options: { constants: CONSTANTS_3, halfWidth: Infinity }, runs: 1000 },
  { name: 'Hoeffding', options: { constants: 'hoeffding' }, runs: 40 },
];

/** From an independent simulation, in the order of `SETTINGS`. */
const REFERENCE: { noise: Noise; failures: number[]; labels: number[] }[] = [
  { noise: '0', failures: [0.002, 0.039, 1, 0], labels: [173, 316, 2304, 41_200] },
  { noise: '0.01', failures: [0, 0, 0.025, 0], labels: [172, 348, 2304, 41_300] },
  { noise: '0.1', failures: [0.024, 0.003, 0, 0], labels: [313, 1155, 2304, 45_100] },
  { noise: '0.3', failures: [0.136, 0.047, 0, 0], labels: [1573, 2234, 2304, 63_500] },
  { noise: '0.45', failures: [0.132, 0.062, 0.001, 0], labels: [2130, 2312, 2304, 1_024_000] },
  { noise: '0.3 in a band', failures: [0.198, 0.072, 0.38, 0], labels: [1158, 2155, 2304, 53_800] },
];

/** The reference gives four digits at most, and its larger means in hundreds. */
function roundingOf(labels: number): number {
  return labels >= 1e6 ? 1000 : labels >= 1e4 ? 100 : 1;
}

/** Algorithm 1's failure rate and labels under each noise, against the reference. */
export const constants: Experiment = async (trials) => {
  const rows: Cell[][] = [];
  const summary: Cell[][] = [];
  const problems: string[] = [];
  let largest = 0;
  for (const { noise, failures, labels } of REFERENCE) {
    const nextLine = paperLines(noise);
    const cells: Cell[] = [noise];
    summary.push(cells);
    for (const [i, { name, options, runs }] of SETTINGS.entries()) {
      const ours = await runTrials(fastAlgorithm1(options), nextLine, GOAL, trials(runs));
      const rate = failureRate(ours);
      const scores = [
        zOfRates(rate, ours.labels.length, failures[i], runs),
        zOfMeans(ours.labels, labels[i], runs, roundingOf(labels[i])),
      ];
      const size = Math.max(...scores.map(Math.abs));
      largest = Math.max(largest, size);
      if (size > MOST_Z) problems.push(`Noise ${noise}, ${name}: ${number(size)} standard errors from the reference.`);
      const [rateZ, labelsZ] = scores.map((z) => Number(z.toFixed(1)).toFixed(1).replace('-', '−'));
      cells.push(`${rate > GOAL.delta ? `**${percent(rate)}**` : percent(rate)}; ${number(mean(ours.labels))}`);
      rows.push([
        noise,
        name,
        ours.labels.length,
        percent(rate),
        percent(failures[i]),
        rateZ,
        mean(ours.labels),
        labels[i],
        labelsZ,
      ]);
    }
  }
  const header = ['Noise', 'Setting', 'Runs', 'Fails', 'Reference', 'z', 'Mean labels', 'Reference', 'z'];
  const verdict = `The largest of the ${2 * rows.length} differences is ${largest.toFixed(1)} standard errors.`;
  return {
    markdown: `${table(['Noise', ...SETTINGS.map(({ name }) => name)], summary)}\n\n${verdict}`,
    data: [header, ...rows],
    problems,
  };
};
