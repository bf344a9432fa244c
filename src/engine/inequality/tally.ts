import type { LabelledRows } from '../labelled-rows.js';
import { ROUNDING } from './wager.js';

/** Each suits a number of counted rows in the sample, from thousands down to none. Negative ones bound from above. */
const STAKES = [0.06, 0.25, 1, -0.06, -0.25, -0.8];

/**
 * Brackets X = Σ weight·x over the table, for an x from 0 to 1 that is defined before any draw. On a sample of the whole
 * table, Σ [ ln(1 + stake·x) − stake·(X − K)·gap ] ≤ ln(1/δ), where K is the part of X that was seen before.
 */
export class Tally {
  readonly bounds: [low: number, high: number];
  private readonly logs = STAKES.map(() => 0);
  private seen = 0;
  private key = 0;
  private seenOverKeys = 0;

  constructor(
    private readonly rows: Pick<LabelledRows<unknown>, 'count' | 'weights'>,
    private readonly amountOf: (row: number) => number,
    totalWeight: number,
    private readonly delta: number,
  ) {
    for (let row = 0; row < rows.count; row++) this.seen += rows.weights[row] * amountOf(row);
    this.bounds = [0, totalWeight];
  }

  take(row: number, gap: number): void {
    const { bounds, logs } = this;
    const x = this.amountOf(row);
    const allowance = Math.log(STAKES.length / this.delta);
    this.key += gap;
    this.seenOverKeys += this.seen * gap;
    this.seen += this.rows.weights[row] * x;
    for (const [i, stake] of STAKES.entries()) {
      logs[i] += Math.log1p(stake * x);
      const room = allowance + ROUNDING * (allowance + Math.abs(logs[i]) + this.seenOverKeys);
      const bound = ((logs[i] - room) / stake + this.seenOverKeys) / this.key;
      if (stake > 0 ? bound > bounds[0] : bound < bounds[1]) bounds[stake > 0 ? 0 : 1] = bound;
    }
  }
}
