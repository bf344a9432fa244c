import type { Effort, Task } from '../../base/task.js';
import type { Region } from '../../pool/region.js';
import type { Costs, SearchLimits, Solution } from '../../solver/problem.js';

/** The members of a class that may still be best. The set never grows. Costs are for a run's labelled rows. */
export interface Space<H> {
  /** Whether `eliminate` can remove anything. */
  readonly shrinks: boolean;
  contains(rule: H): boolean;
  minimise(costs: Costs, limits: SearchLimits): Task<Solution<H>>;
  /** Removes only members that cost more than `ceiling`, though perhaps not all of those, and never the last. */
  eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void>;
  /**
   * A member that agrees with this one on the labelled rows, and is likely to be better on the others. With `place`,
   * a source of uniform numbers, it is a random such member.
   */
  polish(rule: H, place?: () => number): H;
  /** Outside this region, all members and these rules agree. */
  openRegion(rules: readonly H[]): Region;
  /** Exactly the rows on which two rules differ. */
  between(a: H, b: H): Region;
}
