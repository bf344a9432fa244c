import type { Labeling } from './finite-class.js';

export function noRows(rowCount: number): Labeling {
  return new Uint32Array(Math.ceil(rowCount / 32));
}

export function everyRow(rowCount: number): Labeling {
  const bits = noRows(rowCount).fill(-1);
  if (rowCount & 31) bits[bits.length - 1] >>>= 32 - (rowCount & 31);
  return bits;
}

export function flipRow(bits: Labeling, id: number): void {
  bits[id >>> 5] ^= 1 << (id & 31);
}

export function hasRow(bits: Labeling, id: number): boolean {
  return ((bits[id >>> 5] >>> (id & 31)) & 1) === 1;
}

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The position of the lowest bit of a word that is not 0. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}
