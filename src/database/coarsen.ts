import { sum } from '../doubles.js';
import type { Box, Condition, Region } from '../pool/region.js';
import { type Block, blocksOf, boxOf, hull, isInside, overlap } from './block.js';

/** A long predicate is slow: with 110 comparisons, a scan in Trino took over 30 times as long. */
export const MOST_COMPARISONS = 40;
/** These bound the work on a region of thousands of boxes. */
const MOST_BLOCKS = { side: 64, region: 32 };
const LEAST_WASTE = 1e-8;

type ShareOf = (block: Block) => number;

export function comparisonsIn({ yes, no }: Region): number {
  const hasTwoTails = (one: Condition): boolean => 'atMost' in one && one.atMost > -Infinity && one.above < Infinity;
  const conditions = [...yes, ...no].flat();
  return conditions.length + conditions.filter(hasTwoTails).length;
}

/** A region of few comparisons that holds this one. Any superset is valid; `shareOf` helps to find a tight one, which saves scans. */
export function coarsen({ yes, no }: Region, hasMissing: readonly boolean[], shareOf: ShareOf): Region {
  const blocksIn = (boxes: readonly Box[]): Block[] =>
    gather(
      boxes.flatMap((box) => blocksOf(box, hasMissing)),
      MOST_BLOCKS.side,
      shareOf,
    );
  const [ones, zeros] = [yes, no].map(blocksIn);
  const overlaps = ones.flatMap((one) => zeros.flatMap((zero) => overlap(one, zero) ?? []));
  let blocks = gather(overlaps, MOST_BLOCKS.region, shareOf);
  while (lengthOf(blocks) > MOST_COMPARISONS) blocks = shorten(blocks, shareOf);
  return { yes: blocks.map(boxOf), no: [[]] };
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

/** Joins two blocks, or frees one of a feature: whichever takes in the fewest rows for each comparison that it saves. */
function shorten(blocks: readonly Block[], shareOf: ShareOf): Block[] {
  let best = { price: Infinity, wider: new Map() as Block };
  const consider = (wider: Block, parts: Block[], waste: number): void => {
    const saved = lengthOf(parts) - lengthOf([wider]);
    if (saved > 0 && waste / saved < best.price) best = { price: waste / saved, wider };
  };
  for (const [i, block] of blocks.entries()) {
    for (const freed of block.keys()) {
      const wider = new Map([...block].filter(([feature]) => feature !== freed));
      consider(wider, [block], shareOf(wider) - shareOf(block));
    }
    for (const other of blocks.slice(0, i))
      consider(hull(block, other), [block, other], wasteOf(block, other, shareOf));
  }
  return [...blocks.filter((block) => !isInside(block, best.wider)), best.wider];
}

function lengthOf(blocks: readonly Block[]): number {
  return sum(blocks.map((block) => boxOf(block).length));
}
