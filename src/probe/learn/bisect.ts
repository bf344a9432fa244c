import type { BlackBox } from '../black-box.js';
import type { Random } from '../space/random.js';
import type { Space } from '../space/space.js';
import { type Point, withValue } from '../space/term.js';
import { MOST_EAGER_VALUES } from './table.js';

/** How often a step looks for another way round a point that cannot be run. Excluded points cost nothing. */
const DETOURS = { paid: 6, all: 200 };

/**
 * Narrows two points with different answers down to two that differ in one input, and in a range by one step. Where
 * nothing between them can be run, they stay further apart. `input` is one in which they differ.
 */
export async function bisect(
  { space, blackBox, random }: { space: Space; blackBox: BlackBox; random: Random },
  ends: readonly [Point, Point],
): Promise<{ input: number; pair: [Point, Point] }> {
  const pair: [Point, Point] = [...ends];
  const label = blackBox.peek(pair[0]);
  const narrow = async (between: (isDetour: boolean) => Point): Promise<boolean> => {
    for (let tries = 0, paid = 0; tries < DETOURS.all && paid < DETOURS.paid; tries++) {
      const point = between(tries > 0);
      if (space.isExcluded(point) || blackBox.peek(point) === null) continue;
      paid++;
      const outcome = await blackBox.ask(point);
      if (outcome === null) continue;
      pair[outcome === label ? 0 : 1] = point;
      return true;
    }
    return false;
  };

  let inputs = space.inputs.map((_, input) => input);
  const blend = (isDetour: boolean): Point => {
    const taken = isDetour
      ? random.shuffled(inputs).slice(0, 1 + random.below(inputs.length - 1))
      : inputs.slice(0, inputs.length >> 1);
    const point = pair[0].slice();
    for (const input of taken) point[input] = pair[1][input];
    return point;
  };
  do inputs = inputs.filter((input) => pair[0][input] !== pair[1][input]);
  while (inputs.length > 1 && (await narrow(blend)));

  const [input] = inputs;
  const { ordered, size } = space.inputs[input];
  const gap = (): number => Math.abs(pair[0][input] - pair[1][input]);
  const halve = (isDetour: boolean): Point => {
    const offset = isDetour ? 1 + random.below(gap() - 1) : Math.floor(gap() / 2);
    return withValue(pair[0], input, Math.min(pair[0][input], pair[1][input]) + offset);
  };
  if (ordered && size > MOST_EAGER_VALUES) while (gap() > 1 && (await narrow(halve)));
  return { input, pair };
}
