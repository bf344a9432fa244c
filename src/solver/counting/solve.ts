import type { Task } from '../../base/task.js';
import type { ColumnType } from '../../table/column.js';
import { withHolders } from '../../tree/rule.js';
import { type Costs, MOST_LEAVES, type SearchLimits, type Solution, type TreeClass } from '../problem.js';
import type { RankedRows } from '../ranked-rows.js';
import type { Regrets } from './counts.js';
import { CountingSearch } from './search.js';
import { type Traits, traitsOf } from './traits.js';

/** The same rows are solved again and again, with other costs. */
const prepared = new WeakMap<RankedRows, Traits>();

/** As `solve`, for a class with words or sets of categories, and any number of classes. */
export function* solveByCounting(
  rows: RankedRows,
  types: readonly ColumnType[],
  costs: Costs,
  { depth, distinctFeatures, barred = [] }: TreeClass,
  { effort, cutoff = Infinity, slack = 0 }: SearchLimits,
): Task<Solution> {
  const traits = prepared.get(rows) ?? traitsOf(rows, types);
  prepared.set(rows, traits);
  const { base, ...regrets } = toRegrets(rows, costs);
  const points = new Uint32Array(rows.points).map((_, point) => point).filter((point) => regrets.weights[point] > 0);
  const ranges = traits.ranges.filter(({ feature }) => !barred.includes(feature));
  const search = new CountingSearch(traits, regrets, distinctFeatures, effort);
  const { rule, cost, lower } = yield* search.best(points, ranges, depth, cutoff - base, slack);
  return { rule: withHolders(rule, types), cost: cost + base, lower: lower + base };
}

/** `base` is what every tree costs on top, its first leaf included. */
function toRegrets({ points, pointOf }: RankedRows, costs: Costs): Regrets & { base: number } {
  const classes = costs.length;
  let total = MOST_LEAVES * (costs.perLeaf ?? 0);
  for (const own of costs) for (let row = 0; row < pointOf.length; row++) total += Math.abs(own[row]);
  const unit = 2 ** Math.max(-1000, Math.ceil(Math.log2(total)) - 50);
  const roundDown = (cost: number): number => Math.floor(cost / unit) * unit;
  const regrets = new Float64Array(points * classes);
  for (const [label, own] of costs.entries())
    for (let row = 0; row < pointOf.length; row++) regrets[pointOf[row] * classes + label] += roundDown(own[row]);
  const perSplit = roundDown(costs.perLeaf ?? 0);
  const weights = new Float64Array(points);
  let base = perSplit;
  for (let point = 0; point < points; point++) {
    const [first, end] = [point * classes, (point + 1) * classes];
    let least = Infinity;
    for (let i = first; i < end; i++) least = Math.min(least, regrets[i]);
    for (let i = first; i < end; i++) {
      regrets[i] -= least;
      weights[point] = Math.max(weights[point], regrets[i]);
    }
    base += least;
  }
  return { classes, regrets, weights, perSplit, base };
}
