import type { TreeClass } from '../../solver/problem.js';
import { type AxisShape, gridSize } from './cells.js';

/** The steps that `TreePricer.price` takes, without and with `forced`. */
interface Work {
  plain: number;
  forced: number;
}

const STEPS_PER_CALL = 10;
const MOST_PATHS = 1e6;

/** About how many steps, of a few nanoseconds each, the flip costs of one rule take. */
export function pricingWork(cells: number, axes: readonly AxisShape[], { depth, distinctFeatures }: TreeClass): number {
  // With too many paths to follow, a feature more or less makes little difference.
  const isDistinct = distinctFeatures && axes.length ** depth <= MOST_PATHS;

  const workOf = (count: number, open: readonly AxisShape[], levelsLeft: number): Work => {
    if (levelsLeft === 0) return { plain: STEPS_PER_CALL, forced: STEPS_PER_CALL };
    const childWork = (rest: readonly AxisShape[]): Work & { children: number } => {
      if (levelsLeft !== 2) return { ...workOf(Math.min(count, gridSize(rest)), rest, levelsLeft - 1), children: 1 };
      const levels = rest.reduce((total, axis) => total + axis.levels + STEPS_PER_CALL, 0);
      return { plain: levels, forced: 4 * levels, children: rest.length };
    };
    const shared = isDistinct ? undefined : childWork(open);
    const work = { plain: count, forced: 2 * count };
    for (const [a, { levels, ordered, hasMissing }] of open.entries()) {
      const { plain, forced, children } = shared ?? childWork(open.toSpliced(a, 1));
      const sweeps = hasMissing ? 2 : 1;
      const cuts = sweeps * (ordered && !hasMissing ? levels - 1 : levels);
      work.plain += children * count * (1 + sweeps) + cuts * 2 * plain;
      work.forced += children * count * (1 + 4 * sweeps) + cuts * (2 * plain + (ordered ? 2 : 3) * forced);
    }
    return work;
  };
  return workOf(cells, axes, distinctFeatures ? Math.min(depth, axes.length) : depth).forced;
}
