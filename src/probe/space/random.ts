import { threefry } from '../../pool/keys.js';
import type { KeySeed } from '../../pool/pool.js';
import { positionAt, type Span, sizeOf } from './term.js';

/** Seeded draws. Two streams of one seed are independent. */
export class Random {
  private counter = 0;
  private readonly words = new Uint32Array(2);

  constructor(
    private readonly seed: KeySeed,
    private readonly stream: number,
  ) {}

  /** Exactly uniform on 0 to `size` − 1: the incomplete block at the top of the 53 bits is drawn again. */
  below(size: number): number {
    for (;;) {
      threefry(this.seed, this.counter % 2 ** 32, this.stream * 2 ** 24 + this.counter / 2 ** 32, this.words);
      this.counter++;
      const bits = (this.words[0] >>> 11) * 2 ** 32 + this.words[1];
      const position = bits % size;
      if (bits - position <= 2 ** 53 - size) return position;
    }
  }

  /** The same for any size: as many random bits as it has, drawn again until they are below it. */
  belowBig(size: bigint): bigint {
    const bits = size.toString(2).length;
    for (;;) {
      let value = 0n;
      for (let have = 0; have < bits; have += 32) value = (value << 32n) | BigInt(this.below(2 ** 32));
      value = BigInt.asUintN(bits, value);
      if (value < size) return value;
    }
  }

  within(spans: readonly Span[]): number {
    return positionAt(spans, this.below(sizeOf(spans)));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
