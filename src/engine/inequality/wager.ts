import { type Costs, MOST_LEAVES } from '../../solver/problem.js';
import type { LabelledRows } from '../labelled-rows.js';

/** Covers the rounding in sums of up to a million terms, as a share of their absolute total. */
export const ROUNDING = 1e-9;

export interface Draw {
  /** Its key less the key of the draw before. */
  gap: number;
  /** The row's rate of being drawn, as a multiple of its weight. */
  boost: number;
}

/** A wager's verdict on any tree h, as a function of what h costs under `costs`. */
export interface Score {
  costs: Costs;
  /** The best tree's cost is at most this, less `exposure` × the quantity that the wager is about. */
  ceiling: number;
  exposure: number;
}

/**
 * The one inequality of docs/proofs/near-best.md. With Z = scale·loss(h*) − loss(rival), D = M(rival) − scale·M(h*) and K
 * the weighted sum of Z over the rows entered so far, with probability 1 − δ and at all times
 *
 *     Σ [ ln(1 + stake·Z/boost) + stake·(D + K)·gap ]  ≤  ln(1/δ).
 *
 * The charge for leaves is part of M, and of K from the start, like the loss on a row that is always known.
 *
 * Where D bounds a loss from above, the rival pays the greatest penalty on each failed row, so that D includes them.
 *
 * The caller makes sure that the stake and the rival are fixed before each draw, and that Z ≥ 0 on every row that
 * is neither entered nor open.
 */
export class Wager<H> {
  /** Σ stake·gap. */
  exposure = 0;
  private rival: H | undefined;
  private rivalLoss = 0;
  /** The sum without D, for a tree that is never wrong and pays for no leaf. It is never positive. */
  private constant = 0;
  /** For each entered row: what a mistake adds to the logarithm, and the exposure up to and including its draw. */
  private readonly entries: { row: number; ifWrong: number; exposure: number }[] = [];

  /** The first `known` of `rows` are entered at once. */
  constructor(
    private readonly rows: LabelledRows<H>,
    private readonly scale: number,
    private readonly delta: number,
    known: number = rows.count,
    private readonly chargesFailures = false,
  ) {
    for (let row = 0; row < known; row++) this.enter(row);
  }

  against(rival: H): this {
    if (rival === this.rival) return this;
    this.rival = rival;
    this.rivalLoss = this.rows.chargeOf(rival);
    for (const { row } of this.entries) this.rivalLoss += this.rows.weights[row] * this.lossOfRival(row);
    return this;
  }

  private enter(row: number, ifWrong = 0): void {
    this.entries.push({ row, ifWrong, exposure: this.exposure });
    this.rivalLoss += this.rows.weights[row] * this.lossOfRival(row);
  }

  /**
   * Takes in any row, and bets on it if it is a draw. `share` is what the costliest mistake of the rival loses of the
   * capital, so it must be below 1 if Z can be negative.
   */
  take(row: number, draw: Draw | undefined, share: number): void {
    if (!draw) {
      this.enter(row);
      return;
    }
    const { gap, boost } = draw;
    const stake = share / this.rows.greatestPenalty;
    const rival = this.lossOfRival(row);
    const ifRight = Math.log1p((-stake * rival) / boost);
    this.constant += ifRight - stake * gap * this.rivalLoss;
    this.exposure += stake * gap;
    this.enter(row, Math.log1p((stake * (this.scale * this.rows.penalties[row] - rival)) / boost) - ifRight);
  }

  score(): Score {
    const { rows, scale, exposure } = this;
    const ifWrong = new Float64Array(rows.count);
    const allowance = -Math.log(this.delta) - this.constant;
    let magnitude = allowance + Math.abs(scale) * exposure * rows.perLeaf * MOST_LEAVES;
    for (const entry of this.entries) {
      const weight = scale * rows.weights[entry.row] * rows.penalties[entry.row];
      ifWrong[entry.row] = entry.ifWrong + weight * (exposure - entry.exposure);
      magnitude += Math.abs(entry.ifWrong) + Math.abs(weight) * exposure;
    }
    const costs = rows.costs((row) => ifWrong[row], scale * exposure);
    return { costs, ceiling: allowance + ROUNDING * magnitude, exposure };
  }

  private lossOfRival(row: number): number {
    if (this.chargesFailures && this.rows.hasFailed(row)) return this.rows.greatestPenalty;
    return this.rival === undefined ? 0 : this.rows.loss(this.rival, row);
  }
}

/** An upper bound on D, given a lower bound on what the best tree costs. */
export function boundFrom({ ceiling, exposure }: Score, leastCost: number): number {
  return exposure > 0 ? (ceiling - leastCost) / exposure : Infinity;
}
