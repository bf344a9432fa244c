import { sum } from '../base/doubles.js';

/** What a row adds to a ratio's top and to its bottom, for its weight: 0 ≤ a ≤ b ≤ 1. */
export type Pair = readonly [a: number, b: number];

interface Sums {
  a: number;
  b: number;
  count: number;
}

/** Strata whose outcomes add the same, in some order. */
interface Kind extends Sums {
  strata: number;
}

/** A mean starts from this part of a draw with any outcome, and borrows as much from its kind for each stratum past the second. */
const MADE_UP = 0.2;

/**
 * Guesses at each stratum's mean pair, on which nothing proven rests. Of many strata most have hardly a draw, and
 * guesses of their own would only add noise.
 */
export class StratumMeans {
  private readonly strata: (Sums & { kind: Kind })[];

  constructor(outcomes: readonly (readonly Pair[])[]) {
    const kinds = new Map<string, Kind>();
    this.strata = outcomes.map((pairs) => {
      const [a, b] = [0, 1].map((side) => (MADE_UP * sum(pairs.map((pair) => pair[side]))) / (pairs.length || 1));
      const kind = kinds.get(`${a} ${b}`) ?? { a, b, count: MADE_UP, strata: 0 };
      kinds.set(`${a} ${b}`, kind);
      kind.strata++;
      return { a, b, count: MADE_UP, kind };
    });
  }

  get all(): Pair[] {
    return this.strata.map(({ a, b, count, kind }) => {
      const borrowed = MADE_UP * Math.max(0, kind.strata - 2);
      const meanOf = (own: number, ofKind: number): number =>
        (own + (borrowed * ofKind) / kind.count) / (count + borrowed);
      return [meanOf(a, kind.a), meanOf(b, kind.b)];
    });
  }

  take(stratum: number, [a, b]: Pair, times: number): void {
    const own = this.strata[stratum];
    for (const sums of [own, own.kind]) {
      sums.a += times * a;
      sums.b += times * b;
      sums.count += times;
    }
  }
}
