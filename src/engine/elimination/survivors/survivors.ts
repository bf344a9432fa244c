import type { Effort, Task } from '../../../base/task.js';
import { allRows, rowsInRegion } from '../../../pool/match.js';
import type { Feature } from '../../../pool/pool.js';
import { type Costs, type Gains, type SearchLimits, type Solution, toGains } from '../../../solver/problem.js';
import { rankRows } from '../../../solver/ranked-rows.js';
import { isOrdered } from '../../../table/column.js';
import { applyRule, type Rule } from '../../../tree/rule.js';
import type { LabelledRows } from '../../labelled-rows.js';
import { type Rows, TreeSpace } from '../tree-space.js';
import { Points } from './points.js';
import type { TreeSet } from './tree-set.js';

/** A stand-in is used until the set would close this share of the labelled rows. */
const WORTHWHILE_CLOSING = 0.3;

/** The trees that are not yet ruled out. */
export class Survivors extends TreeSpace {
  readonly shrinks = true;
  /** Of some rows, those inside the region. On the others all survivors cost the same. */
  private inside = new WeakMap<Rows, { of: number; rows: Uint32Array; points: Points }>();

  /** While there is a `standIn`, a faster search over the whole class, every tree counts as a survivor and no row closes. */
  constructor(
    rows: LabelledRows<Rule>,
    private readonly features: readonly Feature[],
    private trees: TreeSet,
    private standIn?: TreeSpace,
  ) {
    super(rows);
  }

  contains(rule: Rule): boolean {
    return (this.standIn ?? this.trees).contains(rule);
  }

  *minimiseOn(rows: Rows, costs: Costs, limits: SearchLimits): Task<Solution> {
    if (this.standIn) return yield* this.standIn.minimiseOn(rows, costs, limits);
    const { points, gains, base } = this.problemOf(rows, costs);
    const cutoff = (limits.cutoff ?? Infinity) - base;
    const { rule, cost, lower } = yield* this.trees.minimise(points, gains, { ...limits, cutoff });
    return { rule, cost: base + cost, lower: base + lower };
  }

  *eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void> {
    const { points, gains, base } = this.problemOf(this.rows, costs);
    // Nothing is left only if the inequality has failed, which δ allows for. The run goes on with the trees it had.
    this.trees = (yield* this.trees.narrowed(points, gains, ceiling - base, effort)) ?? this.trees;
    const { values, count } = this.rows;
    if (
      this.standIn &&
      rowsInRegion(this.trees.region, values, allRows(count)).length >= (1 - WORTHWHILE_CLOSING) * count
    )
      return;
    this.standIn = undefined;
    this.region = this.trees.region;
    this.inside = new WeakMap();
  }

  private problemOf(all: Rows, costs: Costs): Gains & { points: Points } {
    const { values, count } = all;
    let inside = this.inside.get(all);
    if (inside?.of !== count) {
      const added = rowsInRegion(this.region, values, allRows(count).subarray(inside?.of));
      const rows = Uint32Array.from([...(inside?.rows ?? []), ...added]);
      const own = values.map((xs) => pick(xs, rows));
      inside = { of: count, rows, points: new Points(rankRows(own, this.features.map(isOrdered), rows.length)) };
      this.inside.set(all, inside);
    }
    const { rows, points } = inside;
    const { base, gains } = toGains(points.ranked, [pick(costs[0], rows), pick(costs[1], rows)]);
    const survivor = this.trees.anyTree();
    let outside = 0;
    for (let row = 0, next = 0; row < count; row++) {
      if (rows[next] === row) next++;
      else outside += costs[applyRule(survivor, values, row)][row];
    }
    return { points, gains, base: base + outside };
  }
}

function pick(values: ArrayLike<number>, rows: Uint32Array): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}
