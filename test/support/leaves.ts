import { evaluate, everySplit } from './brute-force.js';

const sidesOf = (split, features, rows) =>
  [0, 1].map((side) => rows.filter((row) => evaluate({ split, left: 0, right: 1 }, features, row) === side));

/** The rows in each leaf. */
export function leafSizes(rule, features, rows = [...features[0].values.keys()]) {
  if (typeof rule === 'number') return [rows.length];
  const [left, right] = sidesOf(rule.split, features, rows);
  return [...leafSizes(rule.left, features, left), ...leafSizes(rule.right, features, right)];
}

/** The least of costs + `perLeaf` × leaves, among trees with `least` rows in each leaf. Rows past the costs are free. */
export function leastObjective(features, costs, { depth, distinctFeatures = false, perLeaf = 0, least = 0 }) {
  const best = (rows, levels, used) => {
    let found = perLeaf + Math.min(...costs.map((cost) => rows.reduce((total, row) => total + (cost[row] ?? 0), 0)));
    for (const split of levels > 0 ? everySplit(features, used) : []) {
      const sides = sidesOf(split, features, rows);
      if (sides.some((side) => side.length < Math.max(1, least))) continue;
      const next = distinctFeatures ? [...used, split.feature] : used;
      found = Math.min(found, best(sides[0], levels - 1, next) + best(sides[1], levels - 1, next));
    }
    return found;
  };
  return best([...features[0].values.keys()], depth, []);
}
