import { disagreement, type Region, WHOLE_TABLE } from '../pool/region.js';
import type { Costs, SearchLimits, Solution, TreeClass } from '../solver/problem.js';
import { type RankedRows, rankRows } from '../solver/ranked-rows.js';
import { solve } from '../solver/solve.js';
import type { Effort, Task } from '../task.js';
import type { Rule } from '../tree/rule.js';
import { centre } from './centre.js';
import type { LabelledRows } from './labelled-rows.js';
import type { Space } from './space.js';

export abstract class TreeSpace implements Space<Rule> {
  abstract readonly shrinks: boolean;
  /** Outside it all these trees agree. */
  region: Region = WHOLE_TABLE;

  constructor(protected readonly rows: LabelledRows<Rule>) {}

  abstract contains(rule: Rule): boolean;
  abstract minimise(costs: Costs, limits: SearchLimits): Task<Solution>;
  abstract eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void>;

  polish(rule: Rule): Rule {
    const centred = centre(rule, this.rows.values, [...this.rows.weights.keys()]);
    return this.contains(centred) ? centred : rule;
  }

  openRegion(rules: readonly Rule[]): Region {
    return disagreement(rules, this.region);
  }

  between(a: Rule, b: Rule): Region {
    return disagreement([a, b]);
  }
}

/** Every tree of a class, with the whole table as the region. */
export class WholeClass extends TreeSpace {
  readonly shrinks = false;
  private ranked: RankedRows | undefined;

  constructor(
    rows: LabelledRows<Rule>,
    private readonly ordered: readonly boolean[],
    private readonly treeClass: TreeClass,
  ) {
    super(rows);
  }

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
