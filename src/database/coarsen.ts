import type { Box, Condition, Membership, Region, Tails } from '../pool/region.js';

/** For each side. A long predicate is slow: with 110 comparisons in all, a scan in Trino took over 30 times as long. */
const FEW_COMPARISONS = 24;

/**
 * A region of few boxes that holds this one. Any superset is valid; a tight one saves scans. A side that cannot be
 * brought within `most` comparisons becomes the whole table.
 */
export function coarsen({ yes, no }: Region, most = FEW_COMPARISONS): Region {
  const [ones, zeros] = [yes, no].map(cover).map((boxes) => (comparisonsIn(boxes) > most ? [[]] : boxes));
  return { yes: ones, no: zeros };
}

function comparisonsIn(boxes: readonly Box[]): number {
  const hasTwoTails = (one: Condition): boolean => 'atMost' in one && one.atMost > -Infinity && one.above < Infinity;
  return boxes.flat().length + boxes.flat().filter(hasTwoTails).length;
}

/** Boxes of one shape differ only in their limits, so neighbours among them have a hull that is hardly larger. */
function cover(boxes: readonly Box[]): Box[] {
  const byShape = new Map<string, Box[]>();
  for (const box of boxes.map((conditions) => conditions.toSorted((a, b) => (shapeOf(a) < shapeOf(b) ? -1 : 1)))) {
    const shape = box.map(shapeOf).join();
    const group = byShape.get(shape) ?? [];
    byShape.set(shape, group);
    if (group.some((other) => isInside(box, other))) continue;
    byShape.set(shape, [...group.filter((other) => !isInside(other, box)), box]);
  }
  const groups = [...byShape.values()].map((group) => group.sort((a, b) => reachOf(a[0]) - reachOf(b[0]) || 0));
  while (comparisonsIn(groups.flat()) > FEW_COMPARISONS && groups.some(({ length }) => length > 1)) {
    const largest = groups.reduce((a, b) => (b.length > a.length ? b : a));
    const halved = largest.flatMap((box, i) =>
      i % 2 ? [] : [box.map((one, k) => hullOf(one, (largest[i + 1] ?? box)[k]))],
    );
    groups[groups.indexOf(largest)] = halved;
  }
  return groups.flat();
}

function shapeOf(condition: Condition): string {
  const kind = 'categories' in condition ? condition.among : [condition.atMost > -Infinity, condition.above < Infinity];
  return `${condition.feature} ${kind}`;
}

function reachOf(condition: Condition): number {
  if ('categories' in condition) return condition.categories[0] ?? 0;
  return condition.atMost > -Infinity ? condition.atMost : condition.above;
}

/** Both have one shape. */
function hullOf(one: Condition, other: Condition): Condition {
  const missing = one.missing || other.missing;
  if (!('categories' in one)) {
    const { atMost, above } = other as Tails;
    return { ...one, missing, atMost: Math.max(one.atMost, atMost), above: Math.min(one.above, above) };
  }
  const { categories } = other as Membership;
  const kept = one.among
    ? [...new Set([...one.categories, ...categories])]
    : one.categories.filter((x) => categories.includes(x));
  return { ...one, missing, categories: kept.sort((a, b) => a - b) };
}

function isInside(box: Box, other: Box): boolean {
  return box.every((one, i) => {
    const outer = other[i];
    if (one.missing && !outer.missing) return false;
    if (!('categories' in one)) return one.atMost <= (outer as Tails).atMost && one.above >= (outer as Tails).above;
    return (hullOf(one, outer) as Membership).categories.length === (outer as Membership).categories.length;
  });
}
