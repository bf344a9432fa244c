import { type Region, WHOLE_TABLE } from '../pool/region.js';
import type { Costs, SearchLimits, Solution, TreeClass } from '../solver/problem.js';
import { type RankedRows, rankRows } from '../solver/ranked-rows.js';
import { solve } from '../solver/solve.js';
import type { Effort, Task } from '../task.js';
import type { Rule } from '../tree/rule.js';
import type { LabelledRows } from './labelled-rows.js';

/** The trees that may still be best. The set never grows. Costs are for a run's labelled rows. */
export interface TreeSpace {
  /** Whether `eliminate` can remove anything. */
  readonly shrinks: boolean;
  /** Outside it all these trees agree. */
  readonly region: Region;
  contains(rule: Rule): boolean;
  minimise(costs: Costs, limits: SearchLimits): Task<Solution>;
  /** Removes only trees that cost more than `ceiling`, though perhaps not all of those. */
  eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void>;
}

/** Every tree of a class, with the whole table as the region. */
export class WholeClass implements TreeSpace {
  readonly shrinks = false;
  readonly region: Region = WHOLE_TABLE;
  private ranked: RankedRows | undefined;

  constructor(
    private readonly rows: LabelledRows,
    private readonly ordered: readonly boolean[],
    private readonly treeClass: TreeClass,
  ) {}

  contains(): boolean {
    return true;
  }

  minimise(costs: Costs, limits: SearchLimits): Task<Solution> {
    const { values, count } = this.rows;
    if (this.ranked?.pointOf.length !== count) this.ranked = rankRows(values, this.ordered, count);
    return solve(this.ranked, costs, this.treeClass, limits);
  }

  *eliminate(): Task<void> {}
}
