import type { BinaryLabel } from '../../base/label.js';

/** Linearly independent vectors modulo 2, kept in echelon form by Gaussian elimination. */
export class Basis {
  /** Each row is the sum of the `members` added so far whose bits are set, and lacks the leads of the rows before it. */
  private readonly rows: { bits: bigint; lead: bigint; members: bigint }[] = [];

  get size(): number {
    return this.rows.length;
  }

  /** The members that sum to the vector, numbered in the order of adding. If none do, it is added as the next one. */
  express(vector: readonly BinaryLabel[]): number[] {
    let bits = BigInt(`0b0${vector.join('')}`);
    let members = 0n;
    for (const row of this.rows) {
      if ((bits & row.lead) === 0n) continue;
      bits ^= row.bits;
      members ^= row.members;
    }
    if (bits !== 0n) return [this.rows.push({ bits, lead: bits & -bits, members: members | bit(this.size) }) - 1];
    const numbers: number[] = [];
    for (let member = 0; members !== 0n; member++, members >>= 1n) if (members & 1n) numbers.push(member);
    return numbers;
  }
}

/** The positions of a largest independent set of the vectors, the earliest first. */
export function independentAmong(vectors: readonly (readonly BinaryLabel[])[]): number[] {
  const basis = new Basis();
  return vectors.flatMap((vector, i) => {
    const before = basis.size;
    basis.express(vector);
    return basis.size > before ? [i] : [];
  });
}

function bit(position: number): bigint {
  return 1n << BigInt(position);
}
