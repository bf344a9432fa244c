import type { Label } from '../../base/label.js';
import { type Explanation, Reading } from '../explain/reading.js';
import { trimmed } from '../graph.js';
import type { Referee } from '../referee.js';
import { keyOfPoint, type Point } from '../space/term.js';
import { graphFromSample } from './from-sample.js';
import type { Tools } from './learner.js';

/** The lecture note's method, on the points seen so far and `sampleSize` draws. What cannot be run counts as passing. */
export async function learnFromSample(
  { space, box }: Tools,
  referee: Referee,
  { sampleSize, maxWidth }: { sampleSize: number; maxWidth: number },
): Promise<Explanation> {
  while (referee.examples.length < sampleSize) await referee.draw(sampleSize - referee.examples.length);
  const sample = box.examples().map(({ point }) => point);
  const voids = new Map<string, Point>();
  const labelsOf = async (points: readonly Point[]): Promise<Label[]> => {
    const outcomes = await box.askAll(points);
    for (const [i, point] of points.entries()) if (outcomes[i] === null) voids.set(keyOfPoint(point), point);
    return outcomes.map((outcome) => outcome ?? 0);
  };
  const graph = await graphFromSample(space, sample, labelsOf, maxWidth);
  return new Reading(
    trimmed(graph, () => true),
    [...voids.values()],
    () => box.examples(),
  ).explain();
}
