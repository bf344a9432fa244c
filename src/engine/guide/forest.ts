/** Rows as small whole numbers, one array for each feature. Code 0 is a missing value. */
export type Codes = readonly Uint16Array[];

export interface Training {
  codes: Codes;
  ordered: readonly boolean[];
  labels: ArrayLike<number>;
  /** The rows to learn from. */
  rows: readonly number[];
}

/** Smaller bags of many labels cost less, and smooth over noise. */
const LARGEST_BAG = 2000;

interface Cut {
  feature: number;
  code: number;
  purity: number;
}

/**
 * Grows one tree of a random forest (Breiman, 2001) on a bootstrap sample, and writes its vote on each row of
 * `targets`. The tree itself is not kept. Returns the work done.
 */
export function castVotes(training: Training, targets: Codes, votes: Float32Array, uniform: () => number): number {
  const { codes, ordered, labels, rows } = training;
  const bag = new Uint32Array(Math.min(LARGEST_BAG, rows.length)).map(() => rows[Math.floor(uniform() * rows.length)]);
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
    // As usual, the search goes past `tries` features only while none of them varies.
    for (let i = 0; ones > 0 && ones < own.length && i < features.length && (i < tries || !best); i++) {
      const j = i + Math.floor(uniform() * (features.length - i));
      [features[i], features[j]] = [features[j], features[i]];
      const cut = bestCut(features[i], training, own, ones, uniform);
      if (cut && cut.purity > (best?.purity ?? -1)) best = cut;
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

/** By Gini impurity. A threshold falls anywhere in its gap, so that the trees disagree where no label has been seen. */
function bestCut(
  feature: number,
  { codes, ordered, labels }: Training,
  rows: Uint32Array,
  ones: number,
  uniform: () => number,
): Cut | undefined {
  const sorted = new Uint32Array(rows.length);
  for (let i = 0; i < rows.length; i++) sorted[i] = 2 * codes[feature][rows[i]] + labels[rows[i]];
  sorted.sort();
  let best = { code: 0, next: 0, purity: -1 };
  let leftSize = 0;
  let leftOnes = 0;
  for (let i = 0; i < sorted.length; i++) {
    leftSize++;
    leftOnes += sorted[i] & 1;
    const code = sorted[i] >>> 1;
    const next = i + 1 < sorted.length ? sorted[i + 1] >>> 1 : -1;
    if (code === next || leftSize === sorted.length) continue;
    const purity =
      (leftOnes * leftOnes) / leftSize + ((ones - leftOnes) * (ones - leftOnes)) / (sorted.length - leftSize);
    if (purity > best.purity) best = { code, next, purity };
    if (!ordered[feature]) leftSize = leftOnes = 0;
  }
  if (best.purity < 0) return undefined;
  return {
    feature,
    purity: best.purity,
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
