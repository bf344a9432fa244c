import type { Goal } from './experiment.js';
import type { Line } from './line.js';
import { Sampler } from './sampler.js';

/**
 * The least size, of 8, 11, 16, 23, … and the whole line, at which the best threshold of a uniform sample meets the goal.
 * It is found in hindsight, from all the labels, so no learner could know to stop there.
 */
export function uniformLabels(nextLine: () => Line, { epsilon, delta }: Goal, runs: number): number {
  const lines = Array.from({ length: runs }, nextLine);
  const isEnough = (size: number): boolean => {
    let failures = 0;
    return lines.every((line, i) => {
      if (line.mistakesOf(new Sampler(line, i + 1).draw(size).best()) > (1 + epsilon) * line.fewest) failures++;
      return failures <= delta * runs;
    });
  };
  const { rows } = lines[0];
  for (let size = 8; size < rows; size *= Math.SQRT2) if (isEnough(Math.round(size))) return Math.round(size);
  return rows;
}
