import { countAtMost } from '../../base/doubles.js';
import { uniformOf } from '../../pool/keys.js';
import type { KeySeed } from '../../pool/pool.js';

/** Random samples for Algorithms 1 and 2. Each is fresh, whatever was drawn or labelled before. */
export class Draws {
  private counter = 0;

  constructor(private readonly seed: KeySeed) {}

  /** A uniform subset of 0 … `size` − 1, ascending. All of them if `count` is not less. */
  subset(count: number, size: number): Uint32Array {
    if (count * 16 < size) {
      // Floyd's algorithm, whose cost does not depend on `size`.
      const chosen = new Set<number>();
      for (let top = size - count; top < size; top++) {
        const pick = this.below(top + 1);
        chosen.add(chosen.has(pick) ? top : pick);
      }
      return Uint32Array.from(chosen).sort();
    }
    const chosen = new Uint32Array(Math.min(count, size));
    for (let item = 0, taken = 0; taken < chosen.length; item++) {
      if (count >= size || this.below(size - item) < chosen.length - taken) chosen[taken++] = item;
    }
    return chosen;
  }

  /** Positions drawn with replacement, in proportion to their weights. */
  weighted(count: number, weights: readonly number[]): Uint32Array {
    let total = 0;
    const running = weights.map((weight) => {
      total += weight;
      return total;
    });
    const pick = (): number =>
      Math.min(weights.length - 1, countAtMost(running, total * uniformOf(this.seed, this.counter++)));
    return Uint32Array.from({ length: count }, pick);
  }

  shuffle(items: number[]): number[] {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }

  private below(limit: number): number {
    return Math.floor(limit * uniformOf(this.seed, this.counter++));
  }
}
