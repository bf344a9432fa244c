import type { Subset } from './subset.js';

// What the solver's steps count for in `Effort`, whose unit takes a few nanoseconds.

const SWEEP_VISIT = 3 / 8;
const CLASS_SWEEP_VISIT = 5 / 4;
const FILL_VISIT = 3 / 4;
const CALL = 8;
const PROBE = 80;
/** The marks of this many points fill a typical cache. */
const CACHED_POINTS = 2 ** 18;
const MOST_SLOWDOWN = 6;

export function sweepWork({ size, axes, workspace }: Subset, cuts: number): number {
  const visit = workspace.hasManyClasses ? CLASS_SWEEP_VISIT : SWEEP_VISIT;
  return (visitsTo(size) * visit + CALL) * (axes.length + 1 + cuts / 4) + cuts * PROBE;
}

export function fillWork({ size, axes }: Subset): number {
  return (visitsTo(size) * FILL_VISIT + PROBE) * (axes.length + 1);
}

/** A visit counts for more when it has to wait for memory. */
function visitsTo(points: number): number {
  return points * Math.min(MOST_SLOWDOWN, 1 + points / CACHED_POINTS);
}
