import { treeCoefficients } from 'asktree/published';

/** Enough for the all-zero rule. It keeps short the search over all trees, whose result is not used. */
const EFFORT = 0.1;

export interface Trees {
  depth: number;
  distinctFeatures: boolean;
}

/** All of {1..width}^features. */
export function grid(width: number, features: number): number[][] {
  return Array.from({ length: width ** features }, (_, i) =>
    Array.from({ length: features }, (_, axis) => 1 + (Math.floor(i / width ** axis) % width)),
  );
}

export function diagonal(rows: number): number[][] {
  return Array.from({ length: rows }, (_, i) => [i + 1, i + 1]);
}

/** The exact θ of the rule that predicts 0 everywhere. */
export async function thetaZero(
  points: readonly number[][],
  trees: Trees,
  weightOf?: (point: number[]) => number,
): Promise<number> {
  const rows = points.map((point) => ({ ...point, ...(weightOf && { weight: weightOf(point) }) }));
  return (await treeCoefficients(rows, { ...trees, effort: EFFORT, weightColumn: weightOf && 'weight' })).thetaZero;
}
