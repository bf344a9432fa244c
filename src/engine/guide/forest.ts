import type { Counts, Growth } from './growth.js';

/** Rows as small whole numbers, one array for each feature. Code 0 is a missing value. */
export type Codes = readonly Uint16Array[];

export interface Training {
  codes: Codes;
  ordered: readonly boolean[];
  labels: ArrayLike<number>;
  /** The rows to learn from. */
  rows: readonly number[];
  growth: Growth;
}

interface Cut {
  feature: number;
  code: number;
  score: number;
}

/**
 * Grows one tree of a random forest (Breiman, 2001), and writes its vote on each row of
 * `targets`. The tree itself is not kept. Returns the work done.
 */
export function castVotes(training: Training, targets: Codes, votes: Float32Array, uniform: () => number): number {
  const { codes, ordered, labels, rows, growth } = training;
  const bag = growth.bagOf(rows, uniform);
  const everyTarget = new Uint32Array(votes.length);
  for (let i = 0; i < everyTarget.length; i++) everyTarget[i] = i;
  const features = [...codes.keys()];
  const tries = Math.ceil(Math.sqrt(2 * features.length));
  let work = 0;
  const stack = [[bag, everyTarget]];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const [own, reached] = node;
    const ones = own.reduce((total, row) => total + labels[row], 0);
    let best: Cut | undefined;
    // As usual, the search goes past `tries` features only while none of them has a cut.
    for (let i = 0; ones > 0 && ones < own.length && i < features.length && (i < tries || !best); i++) {
      const j = i + Math.floor(uniform() * (features.length - i));
      [features[i], features[j]] = [features[j], features[i]];
      const cut = bestCut(features[i], training, own, ones, uniform);
      if (cut && cut.score > (best?.score ?? -1)) best = cut;
      work += 8 * own.length;
    }
    work += reached.length;
    if (!best) {
      for (let i = 0; i < reached.length; i++) votes[reached[i]] = ones / own.length;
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
  return work;
}

/** A threshold falls anywhere in its gap, so that the trees disagree where no label has been seen. */
function bestCut(
  feature: number,
  { codes, ordered, labels, growth }: Training,
  rows: Uint32Array,
  ones: number,
  uniform: () => number,
): Cut | undefined {
  const sorted = new Uint32Array(rows.length);
  for (let i = 0; i < rows.length; i++) sorted[i] = 2 * codes[feature][rows[i]] + labels[rows[i]];
  sorted.sort();
  let best = { code: 0, next: 0, score: -1 };
  const node: Counts = { size: rows.length, ones };
  const left: Counts = { size: 0, ones: 0 };
  for (let i = 0; i < sorted.length; i++) {
    left.size++;
    left.ones += sorted[i] & 1;
    const code = sorted[i] >>> 1;
    const next = i + 1 < sorted.length ? sorted[i + 1] >>> 1 : -1;
    if (code === next || left.size === sorted.length) continue;
    const score = growth.scoreOf(left, node, feature);
    if (score > best.score) best = { code, next, score };
    if (!ordered[feature]) left.size = left.ones = 0;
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
  let left = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    rows[i] = rows[left];
    rows[left] = row;
    left += 1 - (((codes[row] - low) | (high - codes[row])) >>> 31);
  }
  return left;
}
