import type { Effort, Task } from '../../base/task.js';
import type { Costs } from '../../solver/problem.js';
import type { FiniteClass } from '../classes/finite-class.js';

/** What each member costs on the rows `ids`. Rows that share a byte of the labeling are priced in one look-up. */
export function* priceMembers(
  ruleClass: FiniteClass<unknown>,
  members: Uint32Array,
  ids: ArrayLike<number>,
  [ifZero, ifOne]: Costs,
  effort: Effort,
): Task<Float64Array> {
  const slots = new Map<number, number>();
  for (let i = 0; i < ids.length; i++) if (!slots.has(ids[i] >>> 3)) slots.set(ids[i] >>> 3, slots.size);
  const tables = new Float64Array(256 * slots.size);
  for (let i = 0; i < ids.length; i++) {
    const start = 256 * (slots.get(ids[i] >>> 3) as number);
    for (let byte = 0; byte < 256; byte++) tables[start + byte] += (byte >>> (ids[i] & 7)) & 1 ? ifOne[i] : ifZero[i];
  }
  const places = Uint32Array.from(slots.keys());
  const prices = new Float64Array(members.length);
  for (let m = 0; m < members.length; m++) {
    const bits = ruleClass.labeling(members[m]);
    for (let slot = 0; slot < places.length; slot++) {
      prices[m] += tables[256 * slot + ((bits[places[slot] >>> 2] >>> (8 * (places[slot] & 3))) & 255)];
    }
    if (effort.spend(places.length + 10)) yield;
  }
  return prices;
}

/** The position of the first least price. */
export function cheapest(prices: Float64Array): number {
  return prices.reduce((best, price, i) => (price < prices[best] ? i : best), 0);
}

/** The rows whose bit is set, ascending. */
export function idsOf(bits: Uint32Array): number[] {
  const ids: number[] = [];
  for (const [word, value] of bits.entries()) {
    for (let rest = value; rest !== 0; rest &= rest - 1) ids.push(32 * word + 31 - Math.clz32(rest & -rest));
  }
  return ids;
}
