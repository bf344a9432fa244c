import { type Address, borrowKernel, type Kernel, returnKernel } from './kernel.js';

/** The distinct values, ascending, and for each value its code: 0 for NaN, else 1 + its position in `levels`. */
export interface Ranks {
  levels: Float64Array;
  codes: Int32Array;
}

const RADIX_BYTES = 256 * 4;

/**
 * Sorts arrays of `size` entries or fewer. It uses the kernel because a small table is sorted before the JavaScript
 * compiler would have warmed up.
 */
export class Sorter {
  private readonly kernel: Kernel;

  constructor(private readonly size: number) {
    this.kernel = borrowKernel(24 * size + RADIX_BYTES);
  }

  /** A radix sort on the bits of the first `size` values. */
  rank(values: ArrayLike<number>): Ranks {
    const { kernel, size } = this;
    const [codes, entries, counts] = [8 * size, 12 * size, 24 * size];
    const doubles = new Float64Array(kernel.memory.buffer, 0, size);
    doubles.set(values.length > size ? Array.prototype.slice.call(values, 0, size) : values);
    const levels = kernel.rank(0, size, entries, counts);
    return { levels: doubles.slice(0, levels), codes: this.integers(codes, size).slice() };
  }

  /** A stable counting sort of some order of the positions in `codes`. */
  sortByCode(items: Int32Array, codes: Int32Array, greatestCode: number): Int32Array {
    const { length } = items;
    const [codesAt, into, counts] = [4 * length, 8 * length, 12 * length];
    this.integers(0, length).set(items);
    this.integers(codesAt, length).set(codes);
    this.kernel.sortByCode(0, length, codesAt, greatestCode, into, counts);
    return this.integers(into, length).slice();
  }

  release(): void {
    returnKernel(this.kernel);
  }

  private integers(at: Address, length: number): Int32Array {
    return new Int32Array(this.kernel.memory.buffer, at, length);
  }
}
