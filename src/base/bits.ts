/**
 * A set of whole numbers, four to a character. As a string it is plain data: a rule that holds one can be compared,
 * hashed and sent to a thread like any other, and quickly even for a million members.
 */
export type Bits = string;

/** The characters from this one on need no escape in JSON. */
const NO_BITS = 0x40;

/** The numbers below `size` that pass the test. */
export function bitsOf(size: number, isMember: (x: number) => boolean): Bits {
  const codes = new Uint8Array(Math.ceil(size / 4)).fill(NO_BITS);
  for (let x = 0; x < size; x++) if (isMember(x)) codes[x >>> 2] |= 1 << (x & 3);
  return new TextDecoder().decode(codes);
}

export function hasBit(bits: Bits, x: number): boolean {
  return ((bits.charCodeAt(x >>> 2) >>> (x & 3)) & 1) === 1;
}
