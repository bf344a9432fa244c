import type { Effort, Task } from '../../../base/task.js';
import type { Region } from '../../../pool/region.js';
import type { Gains, SearchLimits, Solution } from '../../../solver/problem.js';
import type { Rule } from '../../../tree/rule.js';
import type { MinLeaf } from './min-leaf.js';
import type { Points } from './points.js';
import type { SplitRange } from './stump-set.js';

/** What trees cost at one node. Those that fall short of `minLeaf` cost infinitely much. */
export interface Terms extends Gains {
  minLeaf?: MinLeaf;
}

export interface Searchable {
  /** The cost is infinite if the search found no tree that `minLeaf` admits. */
  minimise(points: Points, terms: Terms, limits: SearchLimits): Task<Solution>;
}

/** A set of trees that is never empty and never changes. */
export interface TreeSet extends Searchable {
  /** For each label, the rows to which some tree of the set may give it. */
  readonly region: Region;
  contains(rule: Rule): boolean;
  anyTree(): Rule;
  /** A subset that keeps every tree that costs at most `ceiling`. Undefined if none does. */
  narrowed(points: Points, terms: Terms, ceiling: number, effort: Effort): Task<TreeSet | undefined>;
}

/** A range of roots is halved while its uncertain rows may hide this share of the room below the ceiling. */
export const DOUBT_SHARE = 0.5;

/** Without a root all rows go left, and the right child is a mere placeholder. */
export function minLeafBelow(
  minLeaf: MinLeaf | undefined,
  root: SplitRange | undefined,
  left: boolean,
): MinLeaf | undefined {
  if (!root) return left ? minLeaf : undefined;
  return minLeaf?.belowAny(root, left);
}
