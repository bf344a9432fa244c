/** The distinct values, ascending, and for each value its code: 0 for NaN, else 1 + its position in `levels`. */
export interface Ranks {
  levels: Float64Array;
  codes: Int32Array;
}

/** Positions, each beside the 32 bits of its value that are being sorted on. */
interface Keyed {
  positions: Int32Array;
  keys: Int32Array;
}

const double = new Float64Array([1]);
const words = new Int32Array(double.buffer);
const HIGH = words[1] === 0 ? 0 : 1;
const starts = new Int32Array(256);

/** A radix sort on the bits of the doubles, which takes a fraction of the time that comparing them does. */
export function rankValues(values: ArrayLike<number>, size: number): Ranks {
  const positions = presentIn(values, size);
  const { length } = positions;
  let sorted: Keyed = { positions, keys: new Int32Array(length) };
  let spare: Keyed = { positions: new Int32Array(length), keys: new Int32Array(length) };
  for (const word of [1 - HIGH, HIGH]) {
    const varying = loadKeys(sorted, values, word);
    for (let shift = 0; shift < 32; shift += 8) {
      if (((varying >>> shift) & 0xff) === 0) continue;
      sortByByte(sorted, spare, shift);
      [sorted, spare] = [spare, sorted];
    }
  }
  return ranksOf(values, size, sorted.positions);
}

function presentIn(values: ArrayLike<number>, size: number): Int32Array {
  const positions = new Int32Array(size);
  let count = 0;
  for (let i = 0; i < size; i++) if (!Number.isNaN(values[i])) positions[count++] = i;
  return positions.subarray(0, count);
}

/** Makes keys that rise, as unsigned numbers, with the values. Returns the bits in which they differ. */
function loadKeys({ positions, keys }: Keyed, values: ArrayLike<number>, word: number): number {
  const signBit = word === HIGH ? 1 << 31 : 0;
  let varying = 0;
  for (let i = 0; i < keys.length; i++) {
    double[0] = values[positions[i]];
    keys[i] = words[word] ^ ((words[HIGH] >> 31) | signBit);
    varying |= keys[i] ^ keys[0];
  }
  return varying;
}

function sortByByte({ positions, keys }: Keyed, into: Keyed, shift: number): void {
  starts.fill(0);
  for (let i = 0; i < keys.length; i++) starts[(keys[i] >>> shift) & 0xff]++;
  for (let byte = 0, start = 0; byte < starts.length; byte++) {
    const count = starts[byte];
    starts[byte] = start;
    start += count;
  }
  for (let i = 0; i < keys.length; i++) {
    const to = starts[(keys[i] >>> shift) & 0xff]++;
    into.keys[to] = keys[i];
    into.positions[to] = positions[i];
  }
}

function ranksOf(values: ArrayLike<number>, size: number, ascending: Int32Array): Ranks {
  const levels = new Float64Array(ascending.length);
  const codes = new Int32Array(size);
  let count = 0;
  for (let i = 0; i < ascending.length; i++) {
    const value = values[ascending[i]];
    if (count === 0 || value !== levels[count - 1]) levels[count++] = value;
    codes[ascending[i]] = count;
  }
  return { levels: count < levels.length ? levels.slice(0, count) : levels, codes };
}
