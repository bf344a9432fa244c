// The sorts that prepare rows, in AssemblyScript. `kernel.ts`, one folder up, says what each export does.

/** Turns counts into the number of items before each one. */
function accumulate(counts: usize, size: i32): void {
  let before = 0;
  for (let at = counts, end = counts + size * 4; at < end; at += 4) {
    const count = load<i32>(at);
    store<i32>(at, before);
    before += count;
  }
}

/** Adds one to a count, and returns what it was. */
function bump(counts: usize, index: i32): i32 {
  const count = load<i32>(counts + index * 4);
  store<i32>(counts + index * 4, count + 1);
  return count;
}

const SIGN: i64 = i64.MIN_VALUE;

/** Bits that rise, as an unsigned number, with the value. −0 counts as 0. */
function keyOf(value: f64): i64 {
  const bits = reinterpret<i64>(value === 0 ? 0 : value);
  return bits ^ ((bits >> 63) | SIGN);
}

function valueFor(key: i64): f64 {
  return reinterpret<f64>(key ^ ((~key >> 63) | SIGN));
}

/** An entry is a key, and then the position that its value had. */
const ENTRY = 12;

function sortByByte(from: usize, into: usize, size: i32, byte: i32, counts: usize): void {
  const end = from + size * ENTRY;
  memory.fill(counts, 0, 256 * 4);
  for (let at = from; at < end; at += ENTRY) bump(counts, load<u8>(at + byte));
  accumulate(counts, 256);
  for (let at = from; at < end; at += ENTRY) {
    const to = into + bump(counts, load<u8>(at + byte)) * ENTRY;
    store<i64>(to, load<i64>(at));
    store<i32>(to, load<i32>(at, 8), 8);
  }
}

export function rank(values: usize, size: i32, entries: usize, counts: usize): i32 {
  let present = 0;
  let varying: i64 = 0;
  for (let i = 0; i < size; i++) {
    const value = load<f64>(values + i * 8);
    // biome-ignore lint/suspicious/noGlobalIsNan: AssemblyScript's is typed, and coerces nothing.
    if (isNaN(value)) continue;
    const key = keyOf(value);
    store<i64>(entries + present * ENTRY, key);
    store<i32>(entries + present++ * ENTRY, i, 8);
    varying |= key ^ load<i64>(entries);
  }
  // The values and codes together take as much room as the entries, and serve meanwhile as their second copy.
  let sorted = entries;
  for (let byte = 0; byte < 8; byte++, varying >>= 8) {
    if ((varying & 0xff) === 0) continue;
    const into = sorted === entries ? values : entries;
    sortByByte(sorted, into, present, byte, counts);
    sorted = into;
  }
  if (sorted !== entries) memory.copy(entries, sorted, present * ENTRY);
  const codes = values + size * 8;
  memory.fill(codes, 0, size * 4);
  let levels = 0;
  // No value has this key.
  let previous: i64 = 0;
  for (let at = entries, end = entries + present * ENTRY; at < end; at += ENTRY) {
    const key = load<i64>(at);
    levels += i32(key !== previous);
    previous = key;
    store<f64>(values + (levels - 1) * 8, valueFor(key));
    store<i32>(codes + load<i32>(at, 8) * 4, levels);
  }
  return levels;
}

export function sortByCode(items: usize, size: i32, codes: usize, greatest: i32, into: usize, counts: usize): void {
  memory.fill(counts, 0, (greatest + 1) * 4);
  for (let i = 0; i < size; i++) bump(counts, load<i32>(codes + i * 4));
  accumulate(counts, greatest + 1);
  for (let i = 0; i < size; i++) {
    const item = load<i32>(items + i * 4);
    store<i32>(into + bump(counts, load<i32>(codes + item * 4)) * 4, item);
  }
}
