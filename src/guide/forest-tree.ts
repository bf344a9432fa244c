import type { Label } from '../base/label.js';
import { allRows } from '../pool/match.js';
import type { ClassCounts, Growth } from './growth.js';

/** Rows as small whole numbers, one array for each feature. Code 0 is a missing value. */
export type Codes = readonly Uint16Array[];

export interface Training {
  codes: Codes;
  ordered: readonly boolean[];
  labels: ArrayLike<Label>;
  classCount: number;
  /** The rows to learn from. */
  rows: readonly number[];
  growth: Growth;
}

/** One tree's votes. */
export interface Votes {
  leafOf: Uint16Array;
  /** Each node's cut, or nothing for a leaf, with the right side of a node before its left. */
  cuts: (Cut | undefined)[];
  /** Each leaf's share of each class, leaf by leaf. */
  shares: Float32Array;
}

/** A label takes these low bits of a sorted entry. */
const LABEL_BITS = 5;

/** A typed array of more than 16 numbers is allocated outside the heap, which would cost more than sorting it. */
let scratch = new Uint32Array(0);

interface Cut {
  feature: number;
  code: number;
  score: number;
}

/**
 * Grows one tree of a random forest (Breiman, 2001), and returns its votes on the `size` rows of `targets`, with the
 * work done.
 */
export function castVotes(
  training: Training,
  targets: Codes,
  size: number,
  uniform: () => number,
): { votes: Votes; work: number } {
  const { codes, ordered, labels, classCount, rows, growth } = training;
  const leafOf = new Uint16Array(size);
  const cuts: Votes['cuts'] = [];
  const shares: number[] = [];
  const bag = growth.bagOf(rows, uniform);
  const features = [...codes.keys()];
  const tries = Math.ceil(Math.sqrt(2 * features.length));
  let work = 0;
  const stack = [[bag, allRows(size)]];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const [own, reached] = node;
    const counts: ClassCounts = { size: own.length, byClass: new Int32Array(classCount) };
    for (const row of own) counts.byClass[labels[row]]++;
    const isMixed = !counts.byClass.includes(own.length);
    let best: Cut | undefined;
    // As usual, the search goes past `tries` features only while none of them has a cut.
    for (let i = 0; isMixed && i < features.length && (i < tries || !best); i++) {
      const j = i + Math.floor(uniform() * (features.length - i));
      [features[i], features[j]] = [features[j], features[i]];
      const cut = bestCut(features[i], training, own, counts, uniform);
      if (cut && cut.score > (best?.score ?? -1)) best = cut;
      work += 8 * own.length;
    }
    work += reached.length;
    cuts.push(best);
    if (!best) {
      mark(leafOf, reached, shares.length / classCount);
      for (const count of counts.byClass) shares.push(count / counts.size);
      continue;
    }
    const [low, high] = [ordered[best.feature] ? 0 : best.code, best.code];
    const ownLeft = partition(own, codes[best.feature], low, high);
    const reachedLeft = partition(reached, targets[best.feature], low, high);
    stack.push(
      [own.subarray(0, ownLeft), reached.subarray(0, reachedLeft)],
      [own.subarray(ownLeft), reached.subarray(reachedLeft)],
    );
  }
  return { votes: { leafOf, cuts, shares: Float32Array.from(shares) }, work };
}

/** The same tree's votes on other rows. */
export function votesOn(tree: Votes, ordered: readonly boolean[], targets: Codes, size: number): Votes {
  const leafOf = new Uint16Array(size);
  const stack = [allRows(size)];
  let leaf = 0;
  for (const cut of tree.cuts) {
    const reached = stack.pop() as Uint32Array;
    if (cut) {
      const left = partition(reached, targets[cut.feature], ordered[cut.feature] ? 0 : cut.code, cut.code);
      stack.push(reached.subarray(0, left), reached.subarray(left));
      continue;
    }
    mark(leafOf, reached, leaf++);
  }
  return { ...tree, leafOf };
}

function mark(leafOf: Uint16Array, rows: Uint32Array, leaf: number): void {
  for (let i = 0; i < rows.length; i++) leafOf[rows[i]] = leaf;
}

/** A threshold falls anywhere in its gap, so that the trees disagree where no label has been seen. */
function bestCut(
  feature: number,
  { codes, ordered, labels, growth }: Training,
  rows: Uint32Array,
  node: ClassCounts,
  uniform: () => number,
): Cut | undefined {
  const [sorted, own] = [scratchFor(rows).subarray(0, rows.length), codes[feature]];
  for (let i = 0; i < rows.length; i++) sorted[i] = (own[rows[i]] << LABEL_BITS) + labels[rows[i]];
  sorted.sort();
  const best = { code: 0, next: 0, score: -1 };
  const left: ClassCounts = { size: 0, byClass: new Int32Array(node.byClass.length) };
  for (let i = 0; i < sorted.length; i++) {
    left.size++;
    left.byClass[sorted[i] & ((1 << LABEL_BITS) - 1)]++;
    const code = sorted[i] >>> LABEL_BITS;
    const next = i + 1 < sorted.length ? sorted[i + 1] >>> LABEL_BITS : -1;
    if (code === next || left.size === sorted.length) continue;
    const score = growth.scoreOf(left, node, feature);
    if (score > best.score) {
      best.code = code;
      best.next = next;
      best.score = score;
    }
    if (ordered[feature]) continue;
    left.size = 0;
    left.byClass.fill(0);
  }
  if (best.score < 0) return undefined;
  return {
    feature,
    score: best.score,
    code: best.code + (ordered[feature] ? Math.floor(uniform() * (best.next - best.code)) : 0),
  };
}

/** Moves the rows whose code is from `low` to `high` to the front, without a branch, and counts them. */
function partition(rows: Uint32Array, codes: Uint16Array, low: number, high: number): number {
  const others = scratchFor(rows);
  let right = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const code = codes[row];
    rows[i - right] = row;
    others[right] = row;
    right += ((code - low) | (high - code)) >>> 31;
  }
  const left = rows.length - right;
  for (let i = 0; i < right; i++) rows[left + i] = others[i];
  return left;
}

function scratchFor({ length }: Uint32Array): Uint32Array {
  if (scratch.length < length) scratch = new Uint32Array(length);
  return scratch;
}
