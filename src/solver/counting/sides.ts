import type { Task } from '../../base/task.js';
import type { Rule } from '../../tree/rule.js';

export const LEFT = 0;
export const RIGHT = 1;
export const NEITHER = 2;
export type Side = typeof LEFT | typeof RIGHT;
export type Place = Side | typeof NEITHER;

export interface Child {
  cost: number;
  lower: number;
  /** Good until the next move. */
  rule(): Rule;
}

/** The points of a node as some root split divides them. At first all are on the right. */
export interface Sides {
  move(points: Uint32Array, from: Place, to: Place): void;
  /** The best tree for one side. Only one that costs less than `cutoff` is of interest. */
  solve(side: Side, cutoff: number): Task<Child>;
}
