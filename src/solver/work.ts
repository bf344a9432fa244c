import type { Subset } from './subset.js';

// What the solver's steps count for in `Effort`, whose unit takes a few nanoseconds.

const SWEEP_VISIT = 1 / 4;
const FILL_VISIT = 1 / 2;
const CALL = 8;
const PROBE = 64;

export function sweepWork({ size, axes }: Subset, cuts: number): number {
  return (size * SWEEP_VISIT + CALL) * (axes.length + 1 + cuts / 4) + cuts * PROBE;
}

export function fillWork({ size, axes }: Subset): number {
  return (size * FILL_VISIT + PROBE) * (axes.length + 1);
}
