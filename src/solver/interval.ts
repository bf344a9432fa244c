import { type Lane, weightLeftOf } from './lanes.js';

/** A cut that was tried: the weight that it sends left, and lower bounds on its children's best costs. */
export interface CutBounds {
  cut: number;
  weight: number;
  left: number;
  right: number;
}

/** The untried cuts between two tried cuts of a lane. */
export interface Interval {
  lane: Lane;
  from: CutBounds;
  to: CutBounds;
  /** No tree with one of these cuts at its root costs less. */
  lower: number;
}

/**
 * As the cut moves right the left child's best cost never falls, the right child's never rises, and each changes by
 * at most the weight that moved.
 */
export function boundsAt({ lane, from, to }: Omit<Interval, 'lower'>, cut: number): CutBounds {
  const weight = weightLeftOf(lane, cut);
  const left = Math.max(from.left, to.left - (to.weight - weight));
  const right = Math.max(to.right, from.right - (weight - from.weight));
  return { cut, weight, left, right };
}

export function intervalBetween(lane: Lane, from: CutBounds, to: CutBounds, floor: number): Interval | undefined {
  if (to.cut - from.cut < 2) return undefined;
  const interval = { lane, from, to, lower: Infinity };
  // The bound is convex in the weight, and least where its falling and rising pieces cross.
  const crossing = (from.left + from.right + from.weight - (to.left + to.right - to.weight)) / 2;
  const after = firstCutAbove(interval, crossing);
  for (const cut of [Math.max(after - 1, from.cut + 1), Math.min(after, to.cut - 1)]) {
    const { left, right } = boundsAt(interval, cut);
    interval.lower = Math.min(interval.lower, Math.max(floor, left + right));
  }
  return interval;
}

/** Up to `count` cuts, ascending, that evenly divide those that might cost less than `target`. */
export function cutsToTry(interval: Interval, target: number, count: number): CutBounds[] {
  const { from, to } = interval;
  const first = firstCutAbove(interval, from.weight + (from.left + from.right - target));
  const last = firstCutAbove(interval, to.weight - (to.left + to.right - target)) - 1;
  const tried: CutBounds[] = [];
  for (let i = 1, previous = from.cut; i <= count && previous < to.cut - 1; i++) {
    const even = first + Math.floor(((last - first) * i) / (count + 1));
    previous = Math.max(previous + 1, Math.min(to.cut - 1, even));
    tried.push(boundsAt(interval, previous));
  }
  return tried;
}

function firstCutAbove({ lane, from, to }: Interval, weight: number): number {
  let low = from.cut + 1;
  let high = to.cut;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (weightLeftOf(lane, middle) > weight) high = middle;
    else low = middle + 1;
  }
  return low;
}
