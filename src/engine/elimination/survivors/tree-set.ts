import type { Effort, Task } from '../../../base/task.js';
import type { Region } from '../../../pool/region.js';
import type { SearchLimits, Solution } from '../../../solver/problem.js';
import type { Rule } from '../../../tree/rule.js';
import type { Points } from './points.js';

/** A set of trees that is never empty and never changes. A tree costs |gain| for each point that it gets wrong. */
export interface TreeSet {
  /** For each label, the rows to which some tree of the set may give it. */
  readonly region: Region;
  contains(rule: Rule): boolean;
  anyTree(): Rule;
  minimise(points: Points, gains: Float64Array, limits: SearchLimits): Task<Solution>;
  /** A subset that keeps every tree that costs at most `ceiling`. Undefined if none does. */
  narrowed(points: Points, gains: Float64Array, ceiling: number, effort: Effort): Task<TreeSet | undefined>;
}

/** A range of roots is halved while its uncertain rows may hide this share of the room below the ceiling. */
export const DOUBT_SHARE = 0.5;
