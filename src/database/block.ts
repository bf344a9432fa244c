import { admits, type Box, type Condition, type Tails } from '../pool/region.js';

/** The values of one feature that lie in (`above`, `atMost`] and pass the test on `categories`, and perhaps the missing one. */
interface Span {
  missing: boolean;
  above: number;
  atMost: number;
  categories: number[];
  among: boolean;
}

/** A box with one span for each feature that it tests. Unlike boxes, two blocks always have a tight hull. */
export type Block = ReadonlyMap<number, Span>;

const ANY_VALUE = { above: -Infinity, atMost: Infinity, categories: [], among: false };
/** Written so that its hull with any span is that span. */
const NO_VALUE = { above: Infinity, atMost: -Infinity, categories: [], among: true };

/** The same rows as the box. A condition with two tails doubles the blocks. */
export function blocksOf(box: Box, hasMissing: readonly boolean[]): Block[] {
  return box.reduce<Block[]>(
    (blocks, condition) => {
      const { feature } = condition;
      const parts = spansOf(condition, condition.missing && hasMissing[feature]);
      return blocks.flatMap((block) => parts.flatMap((span) => overlap(block, new Map([[feature, span]])) ?? []));
    },
    [new Map()],
  );
}

export function boxOf(block: Block): Box {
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
export function overlap(a: Block, b: Block): Block | undefined {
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

export function hull(a: Block, b: Block): Block {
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

export function isInside(inner: Block, outer: Block): boolean {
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
  // A database has no text features.
  const { atMost, above } = condition as Tails;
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
