/** A row as the few coordinates that are not 0. */
export interface SparseRow {
  ids: Uint32Array;
  xs: Float32Array;
}

const BISECTIONS = 20;

/**
 * Logistic regression with an L2 penalty, by coordinate descent in the dual (Yu, Huang and Lin, 2011). It goes on from
 * its last fit as examples are added.
 */
export class Logistic {
  readonly weights: Float64Array;
  /** By example: its multiple in `weights`. */
  private readonly duals: number[] = [];
  /** By example: its score without its own part of the weights, which is near that of a fit that left it out. */
  readonly heldOut: number[] = [];

  /** The larger `freedom` is, the weaker the penalty. */
  constructor(
    dimensions: number,
    private readonly freedom: number,
  ) {
    this.weights = new Float64Array(dimensions);
  }

  scoreOf({ ids, xs }: SparseRow): number {
    let score = 0;
    for (let i = 0; i < ids.length; i++) score += this.weights[ids[i]] * xs[i];
    return score;
  }

  /** Makes one example's dual variable optimal, given the others. */
  learn(example: number, row: SparseRow, isOne: boolean): void {
    const { weights, freedom } = this;
    const { ids, xs } = row;
    const [sign, old] = [isOne ? 1 : -1, this.duals[example] ?? 0];
    let square = 0;
    for (let i = 0; i < xs.length; i++) square += xs[i] * xs[i];
    this.heldOut[example] = this.scoreOf(row) - old * square;
    // The best α in (0, freedom) is freedom × σ(−margin), and the margin rises with α.
    let [low, high] = [0, freedom];
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = (low + high) / 2;
      if (middle < freedom * sigmoid(-sign * this.heldOut[example] - middle * square)) low = middle;
      else high = middle;
    }
    this.duals[example] = sign * low;
    for (let i = 0; i < ids.length; i++) weights[ids[i]] += (sign * low - old) * xs[i];
  }
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}
