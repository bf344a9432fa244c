import type { Effort, Task } from '../../base/task.js';
import { allRows } from '../../pool/match.js';
import { disagreement, type Region, WHOLE_TABLE } from '../../pool/region.js';
import type { Costs, SearchLimits, Solution, TreeClass } from '../../solver/problem.js';
import { type RankedRows, rankRows } from '../../solver/ranked-rows.js';
import { solve } from '../../solver/solve.js';
import type { FeatureValues, Rule } from '../../tree/rule.js';
import type { LabelledRows } from '../labelled-rows.js';
import { centre } from './centre.js';
import type { Space } from './space.js';

/** Rows that are only ever added to. */
export interface Rows {
  readonly values: FeatureValues;
  readonly count: number;
}

export abstract class TreeSpace implements Space<Rule> {
  abstract readonly shrinks: boolean;
  /** Outside it all these trees agree. */
  region: Region = WHOLE_TABLE;

  constructor(protected readonly rows: LabelledRows<Rule>) {}

  abstract contains(rule: Rule): boolean;
  abstract minimiseOn(rows: Rows, costs: Costs, limits: SearchLimits): Task<Solution>;
  abstract eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void>;

  minimise(costs: Costs, limits: SearchLimits): Task<Solution> {
    return this.minimiseOn(this.rows, costs, limits);
  }

  polish(rule: Rule, place?: () => number): Rule {
    return this.polishOn(this.rows, rule, place);
  }

  polishOn({ values, count }: Rows, rule: Rule, place = (): number => 0.5): Rule {
    const centred = centre(rule, values, [...allRows(count)], place);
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
  private readonly ranked = new WeakMap<Rows, RankedRows>();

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

  minimiseOn(rows: Rows, costs: Costs, limits: SearchLimits): Task<Solution> {
    let ranked = this.ranked.get(rows);
    if (ranked?.pointOf.length !== rows.count) ranked = rankRows(rows.values, this.ordered, rows.count);
    this.ranked.set(rows, ranked);
    return solve(ranked, costs, this.treeClass, limits);
  }

  *eliminate(): Task<void> {}
}
