import { countBelow, distinctSorted } from '../base/doubles.js';
import { runNow, type Task } from '../base/task.js';
import { type Holders, isHolder } from '../table/text/word-index.js';
import type { FeatureValues } from '../tree/rule.js';
import { type Box, type Condition, holds, type Region } from './region.js';

const BOXES_PER_PASS = 256;
const ROWS_PER_TURN = 16_384;

export function allRows(count: number): Uint32Array {
  const rows = new Uint32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** Those of `rows` that lie in the region, in the same order. */
export function rowsInRegion(region: Region, values: FeatureValues, rows: Uint32Array): Uint32Array {
  return runNow(scanRegion(region, values, rows));
}

export function rowsInBoxes(boxes: readonly Box[], values: FeatureValues, rows: Uint32Array): Uint32Array {
  return runNow(scanBoxes(boxes, values, rows));
}

/** `rowsInRegion`, for so many rows that others should get a turn. */
export function* scanRegion({ yes, no }: Region, values: FeatureValues, rows: Uint32Array): Task<Uint32Array> {
  return yield* scanBoxes(no, values, yield* scanBoxes(yes, values, rows));
}

function* scanBoxes(boxes: readonly Box[], values: FeatureValues, rows: Uint32Array): Task<Uint32Array> {
  if (boxes.some((box) => box.length === 0)) return rows;
  const found = new Uint8Array(rows.length);
  let size = 0;
  for (let first = 0; first < boxes.length && size < rows.length; first += BOXES_PER_PASS) {
    const pass = boxes.slice(first, first + BOXES_PER_PASS);
    const words = Math.ceil(pass.length / 32);
    const features = new Set(pass.flat().map(({ feature }) => feature));
    const lookups = [...features].flatMap((feature) => lookupsFor(pass, feature, values[feature], words));
    for (let from = 0, to = ROWS_PER_TURN; from < rows.length; from = to, to += ROWS_PER_TURN) {
      size += markRows(lookups, words, rows.subarray(from, to), found.subarray(from, to));
      yield;
    }
  }
  const kept = new Uint32Array(size);
  for (let i = 0, next = 0; next < size; i++) if (found[i]) kept[next++] = rows[i];
  return kept;
}

/** A feature's values cut into stretches on which no condition changes, with the boxes that each stretch passes. */
interface Lookup {
  values: ArrayLike<number>;
  edges: Float64Array;
  /** Text has a lookup for each word, in which the rows that contain it are stretch 1, and the others stretch 0. */
  holders?: Holders;
  /** One bit for each box, for each stretch (edge before, edge], then for values above all edges, then for missing. */
  passes: Int32Array;
}

/** Tests 32 boxes at a time: a row is in some box if a bit survives the AND over all features. */
function markRows(lookups: readonly Lookup[], words: number, rows: Uint32Array, found: Uint8Array): number {
  const alive = new Int32Array(words);
  let marked = 0;
  for (let i = 0; i < rows.length; i++) {
    if (found[i]) continue;
    let any = -1;
    for (let k = 0; k < lookups.length && any !== 0; k++) {
      const { values, edges, holders, passes } = lookups[k];
      const x = values[rows[i]];
      const stretch =
        holders !== undefined
          ? Number(isHolder(holders, x))
          : Number.isNaN(x)
            ? edges.length + 1
            : countBelow(edges, x);
      const offset = words * stretch;
      any = 0;
      for (let word = 0; word < words; word++) {
        alive[word] = k === 0 ? passes[offset + word] : alive[word] & passes[offset + word];
        any |= alive[word];
      }
    }
    if (any === 0) continue;
    found[i] = 1;
    marked++;
  }
  return marked;
}

function lookupsFor(boxes: readonly Box[], feature: number, values: ArrayLike<number>, words: number): Lookup[] {
  const conditions = boxes.map((box) => box.filter((condition) => condition.feature === feature));
  const asked = new Set(conditions.flat().flatMap((condition) => ('holders' in condition ? condition.holders : [])));
  if (asked.size === 0) return [buildLookup(conditions, values, words)];
  return [...asked].map((holders) => {
    const asCategory = conditions.map((own) =>
      own.flatMap((condition) =>
        'holders' in condition && condition.holders === holders
          ? { feature, missing: false, categories: [1], among: condition.among }
          : [],
      ),
    );
    return { ...buildLookup(asCategory, values, words), holders };
  });
}

/** `conditions` has those of each box on one feature. */
function buildLookup(conditions: readonly Box[], values: ArrayLike<number>, words: number): Lookup {
  const edges = distinctSorted(conditions.flat().flatMap(edgesOf));
  const examples = [...edges, Number.MAX_VALUE, NaN];
  const passes = new Int32Array(examples.length * words);
  for (const [box, own] of conditions.entries()) {
    for (let stretch = 0; stretch < examples.length; stretch++) {
      let passed = true;
      for (const condition of own) passed &&= holds(condition, examples[stretch]);
      if (passed) passes[stretch * words + (box >>> 5)] |= 1 << box;
    }
  }
  return { values, edges, passes };
}

function edgesOf(condition: Condition): number[] {
  // Categories are whole numbers, so (v − 1, v] holds v alone.
  if ('categories' in condition) return condition.categories.flatMap((category) => [category - 1, category]);
  return 'holders' in condition ? [] : [condition.atMost, condition.above].filter(Number.isFinite);
}
