// Shares no code with the solver: it tries every split on every subset.

export function everySplit(features, used = []) {
  return features.flatMap(({ ordered, values }, feature) => {
    if (used.includes(feature)) return [];
    const cuts = [-Infinity, ...new Set(values.filter((x) => !Number.isNaN(x)))];
    const sides = values.includes(NaN) ? [false, true] : [false];
    return cuts.flatMap((at) => sides.map((missingLeft) => ({ feature, ordered, at, missingLeft })));
  });
}

function isLeft(features, { feature, ordered, at, missingLeft, among = [at], holders }, row) {
  const x = features[feature].values[row];
  if (holders) return ((holders.charCodeAt(x >> 2) >> (x % 4)) & 1) === 1;
  return Number.isNaN(x) ? missingLeft : ordered ? x <= at : among.includes(x);
}

export function evaluate(rule, features, row) {
  if (typeof rule === 'number') return rule;
  return evaluate(isLeft(features, rule.split, row) ? rule.left : rule.right, features, row);
}

export const costOf = (rule, features, costs) =>
  Array.from(costs[0], (_, row) => costs[evaluate(rule, features, row)][row]).reduce((a, b) => a + b, 0);

export function leastCost(features, costs, depth, distinct = false, rows = [...costs[0].keys()], used = []) {
  let best = Math.min(...costs.map((cost) => rows.reduce((total, row) => total + cost[row], 0)));
  if (depth === 0) return best;
  for (const split of everySplit(features, used)) {
    const sides = [true, false].map((left) => rows.filter((row) => isLeft(features, split, row) === left));
    if (sides.some((side) => side.length === 0)) continue;
    const next = distinct ? [...used, split.feature] : used;
    const [left, right] = sides.map((side) => leastCost(features, costs, depth - 1, distinct, side, next));
    best = Math.min(best, left + right);
  }
  return best;
}

/** Every tree of depth 1, or of depth 2 with a split at the root. */
export function everyTree(features, depth, distinct = false, used = []) {
  if (depth === 1) {
    return [
      0,
      1,
      ...everySplit(features, used).flatMap((split) => [0, 1].map((left) => ({ split, left, right: 1 - left }))),
    ];
  }
  return everySplit(features).flatMap((split) => {
    const children = everyTree(features, 1, distinct, distinct ? [split.feature] : []);
    return children.flatMap((left) => children.map((right) => ({ split, left, right })));
  });
}

/** Applies a public tree to a plain object. */
export function walk(tree, row) {
  if ('prediction' in tree) return tree.prediction;
  const x = row[tree.column];
  if (tree.op === 'contains') return walk(x?.toLowerCase().includes(tree.value) ? tree.yes : tree.no, row);
  const passes =
    tree.op === '<=' ? x <= tree.value : tree.op !== 'missing' && (tree.values ?? [tree.value]).includes(x);
  return walk(x === null || x === undefined ? tree[tree.missing] : passes ? tree.yes : tree.no, row);
}

/** The features as objects, one for each row. */
export function toObjects(features, extra) {
  return features[0].values.map((_, row) => ({
    ...Object.fromEntries(
      features.map(({ name, ordered, values }) => [
        name,
        Number.isNaN(values[row]) ? null : ordered ? values[row] : `v${values[row]}`,
      ]),
    ),
    ...extra(row),
  }));
}
