import type { Task } from '../base/task.js';
import { type QueueMaker, withoutThreads } from './cut-queue.js';
import { complete } from './outline.js';
import { type Costs, type SearchLimits, type Solution, type TreeClass, toGains } from './problem.js';
import type { RankedRows } from './ranked-rows.js';
import { Search } from './search.js';
import { bestStump } from './stumps.js';

/**
 * The cheapest tree over all thresholds. Of equally cheap trees, one of the least depth. Unless the effort runs out,
 * `lower` >= min(`cutoff`, `cost` − `slack`).
 */
export function* solve(
  rows: RankedRows,
  costs: Costs,
  treeClass: TreeClass,
  limits: SearchLimits & { queueFor?: QueueMaker },
): Task<Solution> {
  const { base, gains } = toGains(rows, costs);
  const { depth, distinctFeatures } = treeClass;
  if (depth === 1) {
    const { rule, cost } = bestStump(rows, gains);
    return { rule, cost: cost + base, lower: cost + base };
  }
  const { effort, cutoff = Infinity, slack = 0, queueFor = withoutThreads } = limits;
  const problem = { rows, gains, treeClass };
  const search = new Search(problem, effort);
  const queue = queueFor(problem, effort, (job) => search.run(0, job));
  try {
    const { rule, cost, lower } = yield* search.best(0, depth, { cutoff: cutoff - base, slack, floor: 0 }, queue);
    return { rule: complete(rule, rows, gains, distinctFeatures), cost: cost + base, lower: lower + base };
  } finally {
    queue.close();
    search.release();
  }
}
