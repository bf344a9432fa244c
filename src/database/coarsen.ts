import { countAtMost } from '../base/doubles.js';
import { allRows, rowsInRegion } from '../pool/match.js';
import { admits, type Box, type Condition, type Region, WHOLE_TABLE } from '../pool/region.js';

/** A scan's time grows with its predicate. One of `few` comparisons is not worth shortening. */
export const COMPARISONS = { few: 80, most: 400 };
/** Tried in turn. More blocks hold the region more tightly, and make a slower predicate. */
const BLOCKS_PER_SIDE = [4, 8, 16, 32, 64, 128];
/** A region is tight enough if it has at most this many times the sample's open rows, and those are enough to tell. */
const TIGHT = { factor: 1.25, leastRows: 20 };
/** The share of the table that a join of two blocks may waste at first. Less is tighter, and takes more doublings. */
const LEAST_WASTE = 1e-8;

export function comparisonsIn({ yes, no }: Region): number {
  const hasTwoTails = (one: Condition): boolean => 'atMost' in one && one.atMost > -Infinity && one.above < Infinity;
  const conditions = [...yes, ...no].flat();
  return conditions.length + conditions.filter(hasTwoTails).length;
}

/** A simpler region that holds this one. Any superset is valid; `sample` helps to find a tight one, which saves scans. */
export function coarsen(region: Region, hasMissing: readonly boolean[], sample: readonly Float64Array[]): Region {
  const hasWords = [...region.yes, ...region.no].flat().some((condition) => 'holders' in condition);
  if (hasWords && comparisonsIn(region) <= COMPARISONS.most) return region;
  const shareOf = sharesFrom(sample);
  const rowsIn = (one: Region): number => rowsInRegion(one, sample, allRows(sample[0].length)).length;
  const open = rowsIn(region);
  const sides = [region.yes, region.no].map((boxes) => boxes.flatMap((box) => blocksOf(box, hasMissing)));
  let finest = WHOLE_TABLE;
  for (const most of BLOCKS_PER_SIDE) {
    const [yes, no]: Box[][] = sides.map((blocks) => gather(blocks, most, shareOf).map(boxOf));
    if (comparisonsIn({ yes, no }) > COMPARISONS.most) break;
    finest = { yes, no };
    if (open >= TIGHT.leastRows && rowsIn(finest) <= TIGHT.factor * open) return finest;
  }
  return comparisonsIn(region) <= COMPARISONS.most ? region : finest;
}

/** At most `most` blocks that hold all of these. Two are joined if that wastes little; the allowance doubles until they fit. */
function gather(blocks: readonly Block[], most: number, shareOf: ShareOf): Block[] {
  let kept: Block[] = [];
  let allowance = LEAST_WASTE;
  const add = (block: Block): void => {
    if (kept.some((other) => isInside(block, other))) return;
    const near = kept.findIndex((other) => wasteOf(block, other, shareOf) <= allowance);
    if (near < 0) kept.push(block);
    else kept[near] = hull(kept[near], block);
  };
  const bySize = blocks.map((block) => ({ block, share: shareOf(block) })).sort((a, b) => b.share - a.share);
  for (const { block } of bySize) {
    add(block);
    while (kept.length > most) {
      const crowded = kept;
      kept = [];
      allowance *= 2;
      crowded.forEach(add);
    }
  }
  return kept;
}

/** The share of the table in the hull of two blocks, but in neither. */
function wasteOf(a: Block, b: Block, shareOf: ShareOf): number {
  const both = overlap(a, b);
  return shareOf(hull(a, b)) - shareOf(a) - shareOf(b) + (both ? shareOf(both) : 0);
}

type ShareOf = (block: Block) => number;

/** Guesses the share of a table in a block from a sample, as if its columns were independent. */
function sharesFrom(sample: readonly Float64Array[]): ShareOf {
  const columns = sample.map((values) => values.filter((x) => !Number.isNaN(x)).sort());
  return (block) => {
    let share = 1;
    for (const [feature, { missing, above, atMost, categories, among }] of block) {
      const sorted = columns[feature];
      const listed = categories.reduce((total, x) => total + countAtMost(sorted, x) - countAtMost(sorted, x - 1), 0);
      const inRange = Math.max(0, rankOf(sorted, atMost) - rankOf(sorted, above));
      const present = Math.min(inRange, among ? listed : sorted.length - listed);
      share *= (present + (missing ? sample[feature].length - sorted.length : 0)) / sample[feature].length;
    }
    return share;
  };
}

/** Interpolated, since open rows lie in slabs that are thinner than the gaps of a sample. */
function rankOf(sorted: Float64Array, x: number): number {
  const rank = countAtMost(sorted, x);
  return rank + ((x - sorted[rank - 1]) / (sorted[rank] - sorted[rank - 1]) || 0);
}

/** The values of one feature that lie in (`above`, `atMost`] and pass the test on `categories`, and perhaps the missing one. */
interface Span {
  missing: boolean;
  above: number;
  atMost: number;
  categories: number[];
  among: boolean;
}

/** A box with one span for each feature that it tests. Unlike boxes, two blocks always have a tight hull. */
type Block = ReadonlyMap<number, Span>;

const ANY_VALUE = { above: -Infinity, atMost: Infinity, categories: [], among: false };
/** Written so that its hull with any span is that span. */
const NO_VALUE = { above: Infinity, atMost: -Infinity, categories: [], among: true };

/** The same rows as the box. A condition with two tails doubles the blocks. */
function blocksOf(box: Box, hasMissing: readonly boolean[]): Block[] {
  return box.reduce<Block[]>(
    (blocks, condition) => {
      const { feature } = condition;
      const parts = spansOf(condition, condition.missing && hasMissing[feature]);
      return blocks.flatMap((block) => parts.flatMap((span) => overlap(block, new Map([[feature, span]])) ?? []));
    },
    [new Map()],
  );
}

function boxOf(block: Block): Box {
  return [...block].flatMap(([feature, { missing, above, atMost, categories, among }]) => {
    const tests: Condition[] = [];
    if (above >= atMost) return { feature, missing, atMost: -Infinity, above: Infinity };
    if (above > -Infinity) tests.push({ feature, missing, atMost: -Infinity, above });
    if (atMost < Infinity) tests.push({ feature, missing, atMost, above: Infinity });
    if (among || categories.length > 0) tests.push({ feature, missing, categories, among });
    return tests;
  });
}

/** Undefined if no row can lie in both. */
function overlap(a: Block, b: Block): Block | undefined {
  const both = new Map(a);
  for (const [feature, span] of b) {
    const other = a.get(feature) ?? span;
    const values = {
      above: Math.max(span.above, other.above),
      atMost: Math.min(span.atMost, other.atMost),
      ...combine(span, other, (x, y) => x && y),
    };
    const missing = span.missing && other.missing;
    const isEmpty = values.above >= values.atMost || (values.among && values.categories.length === 0);
    if (isEmpty && !missing) return undefined;
    both.set(feature, { missing, ...(isEmpty ? NO_VALUE : values) });
  }
  return both;
}

function hull(a: Block, b: Block): Block {
  const either = new Map<number, Span>();
  for (const [feature, span] of a) {
    const other = b.get(feature);
    if (!other) continue;
    const wide = {
      missing: span.missing || other.missing,
      above: Math.min(span.above, other.above),
      atMost: Math.max(span.atMost, other.atMost),
      ...combine(span, other, (x, y) => x || y),
    };
    if (wide.above > -Infinity || wide.atMost < Infinity || wide.among || wide.categories.length > 0)
      either.set(feature, wide);
  }
  return either;
}

function isInside(inner: Block, outer: Block): boolean {
  for (const [feature, wide] of outer) {
    const span = inner.get(feature);
    if (!span || (span.missing && !wide.missing) || span.above < wide.above || span.atMost > wide.atMost) return false;
    const beyond = combine(span, wide, (x, y) => x && !y);
    if (!beyond.among || beyond.categories.length > 0) return false;
  }
  return true;
}

function spansOf(condition: Condition, missing: boolean): Span[] {
  if ('categories' in condition)
    return [{ ...ANY_VALUE, missing, categories: condition.categories, among: condition.among }];
  // A block tests no word, which only widens it.
  if ('holders' in condition) return [{ ...ANY_VALUE, missing }];
  const { atMost, above } = condition;
  return [
    { ...ANY_VALUE, missing, atMost },
    { ...ANY_VALUE, missing, above },
  ];
}

/** The test on categories that passes where `operator` holds of the two spans' tests. */
function combine(a: Span, b: Span, operator: (x: boolean, y: boolean) => boolean): Pick<Span, 'categories' | 'among'> {
  const among = !operator(!a.among, !b.among);
  const categories = [...new Set([...a.categories, ...b.categories])].filter(
    (x) => operator(admits(a, x), admits(b, x)) === among,
  );
  return { categories: categories.sort((x, y) => x - y), among };
}
