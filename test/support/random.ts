import { keyOf } from '../../src/pool/keys.js';

/** Seeded uniform numbers, with helpers. */
export function randomSource(seed) {
  let counter = 0;
  const uniform = () => Math.exp(-keyOf([seed, 0x5eed], counter++, 1));
  const below = (n) => Math.floor(uniform() * n);
  return { uniform, below, pick: (items) => items[below(items.length)], chance: (p) => uniform() < p };
}

export const range = (n) => Array.from({ length: n }, (_, i) => i);

/** A few features with many ties: ordered or not, with or without missing values. */
export function randomFeatures(random, rows, most = 3, levels = 5) {
  return range(1 + random.below(most)).map((f) => {
    const ordered = random.chance(0.65);
    const distinct = 1 + random.below(levels);
    const missingRate = random.pick([0, 0, 0.25]);
    const values = range(rows).map(() => (random.chance(missingRate) ? NaN : random.below(distinct)));
    const type = ordered ? { kind: 'number' } : { kind: 'category', categories: range(distinct).map(String) };
    return { name: `f${f}`, ...type, ordered, values, hasMissing: values.includes(NaN) };
  });
}

/** `side`³ rows labelled by a rule of depth 2, with noise. */
export function gridRows(side, noise, seed = 1) {
  const random = randomSource(seed);
  return range(side ** 3).map((i) => {
    const [a, b, c] = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)];
    const truth = a < 0.45 * side ? b > 0.3 * side : c < 0.6 * side;
    return { a, b, c, label: Number(truth !== random.chance(noise)) };
  });
}
