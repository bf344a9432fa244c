import type { Task } from '../task.js';
import { complete } from './outline.js';
import { type Costs, type SearchLimits, type Solution, type TreeClass, toGains } from './problem.js';
import type { RankedRows } from './ranked-rows.js';
import { Search } from './search.js';
import { bestStump } from './stumps.js';

/**
 * The cheapest tree over all thresholds. Of equally cheap trees, one of the least depth. Unless the effort runs out,
 * `lower` >= min(`cutoff`, `cost` − `slack`).
 */
export function* solve(rows: RankedRows, costs: Costs, treeClass: TreeClass, limits: SearchLimits): Task<Solution> {
  const { base, gains } = toGains(rows, costs);
  const { depth, distinctFeatures } = treeClass;
  if (depth === 1) {
    const { rule, cost } = bestStump(rows, gains);
    return { rule, cost: cost + base, lower: cost + base };
  }
  const { effort, cutoff = Infinity, slack = 0 } = limits;
  const search = new Search({ rows, gains, treeClass }, effort);
  try {
    const { rule, cost, lower } = yield* search.best(0, depth, { cutoff: cutoff - base, slack, floor: 0 });
    return { rule: complete(rule, rows, gains, distinctFeatures), cost: cost + base, lower: lower + base };
  } finally {
    search.release();
  }
}
