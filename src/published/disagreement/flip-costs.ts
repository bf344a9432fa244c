/**
 * θ of a rule h (Definition 3.3) from its flip costs. The flip cost of a row is the least weighted distance from h to
 * a member that labels the row otherwise, so DIS of the ball of radius r is the rows that cost at most r. The supremum
 * over r is thus attained at a flip cost. A row without weight counts for nothing; if no row can flip, θ is 0.
 *
 * Only a θ above `known` is looked for, which leaves out the rows that cost too much to give one.
 */
export function coefficientFrom(
  costs: Float64Array,
  weights: Float64Array | undefined,
  total: number,
  known = 0,
): number {
  const limit = total / known;
  const weightAt = new Map<number, number>();
  for (let id = 0; id < costs.length; id++) {
    const weight = weights ? weights[id] : 1;
    if (costs[id] < limit && weight > 0) weightAt.set(costs[id], (weightAt.get(costs[id]) ?? 0) + weight);
  }
  let best = known;
  let inRegion = 0;
  for (const radius of [...weightAt.keys()].sort((a, b) => a - b)) {
    inRegion += weightAt.get(radius) as number;
    best = Math.max(best, inRegion / radius);
  }
  return best;
}
