import { mean } from 'simple-statistics';
import type { Series } from '../plot.js';
import type { Goal } from './experiment.js';
import type { Line } from './line.js';
import { type Method, runTrials, summary } from './trials.js';

/** Collects the mean labels of some methods, as the series of a plot and as the cells of a table. */
export class Comparison {
  readonly series: Series[];

  constructor(
    private readonly methods: Readonly<Record<string, Method>>,
    private readonly runs: number,
  ) {
    this.series = Object.keys(methods).map((name) => ({ name, points: [] }));
  }

  /** Runs every method on the same lines, adds a point at `x` to each series, and returns the cells. */
  async add(x: number, nextLine: () => Line, goal: Goal): Promise<string[]> {
    const lines = Array.from({ length: this.runs }, nextLine);
    const cells: string[] = [];
    for (const { name, points } of this.series) {
      let next = 0;
      const trials = await runTrials(this.methods[name], () => lines[next++], goal, this.runs);
      points.push([x, mean(trials.labels)]);
      cells.push(summary(trials));
    }
    return cells;
  }
}
