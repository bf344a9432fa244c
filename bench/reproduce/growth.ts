import { mean } from 'simple-statistics';
import { type LinePanel, linePlot, type Series } from '../plot.js';
import { Comparison } from './comparison.js';
import { CONSTANTS_3, type Experiment, GOAL } from './experiment.js';
import { type Line, noisyLines } from './line.js';
import { defaultLearner, fastAlgorithm1, onTable } from './methods.js';
import type { Cell } from './page.js';
import { runTrials, summary, type Trials } from './trials.js';
import { uniformLabels } from './uniform.js';

const SIZES = [1e3, 1e4, 1e5, 1e6];
const NOISES = [0, 0.1];
const METHODS = {
  Default: defaultLearner,
  'Algorithm 1, Hoeffding': fastAlgorithm1({ constants: 'hoeffding' }),
  'Algorithm 1, constants 3': fastAlgorithm1({ constants: CONSTANTS_3 }),
};
const BINS = 20;
const ALGORITHM_2 = `Algorithm 2, ${BINS} bins`;
const UNIFORM = 'Uniform, in hindsight';

/** Labels against the number of rows. */
export const growth: Experiment = async (trials) => {
  const [runs, binnedRuns, uniformRuns] = [trials(5), trials(3), trials(200)];
  const panels: LinePanel[] = [];
  const rows: Cell[][] = [];
  for (const noise of NOISES) {
    const comparison = new Comparison(METHODS, runs);
    const [binned, uniform] = [ALGORITHM_2, UNIFORM].map((name): Series => ({ name, points: [] }));
    for (const size of SIZES) {
      const nextLine = noisyLines(size, noise, 1);
      const cells = await comparison.add(size, nextLine, GOAL);
      const ofAlgorithm2 = await runAlgorithm2(nextLine, binnedRuns);
      const ofUniform = uniformLabels(nextLine, GOAL, uniformRuns);
      binned.points.push([size, mean(ofAlgorithm2.labels)]);
      uniform.points.push([size, ofUniform]);
      rows.push([noise, size, ...cells, summary(ofAlgorithm2), ofUniform]);
    }
    panels.push({
      title: `One threshold, noise ${noise}`,
      x: { label: 'Rows', log: true },
      y: { label: 'Labels', log: true, domain: [30, 1e6] },
      series: [...comparison.series, binned, uniform],
    });
  }
  const note = `Means of ${runs} runs, and of ${binnedRuns} for Algorithm 2. Each uniform size is tried on ${uniformRuns} lines.`;
  return {
    markdown: note,
    data: [['Noise', 'Rows', ...Object.keys(METHODS), ALGORITHM_2, UNIFORM], ...rows],
    svg: linePlot(panels),
  };
};

/** All thresholds of a long line are too many to list. So it has those between equal bins, and must match their best. */
function runAlgorithm2(nextLine: () => Line, runs: number): Promise<Trials> {
  const nextBinned = (): Line => {
    const line = nextLine();
    const mistakes = Array.from({ length: BINS + 1 }, (_, bin) => line.mistakesOf((bin * line.rows) / BINS));
    return { ...line, fewest: Math.min(...mistakes) };
  };
  return runTrials(onTable({ method: 'algorithm2', class: 'thresholds', bins: BINS }), nextBinned, GOAL, runs);
}
