import type { Claim } from './claim.js';
import type { LabelledRows } from './labelled-rows.js';
import { Wager } from './wager.js';

const STAKES = [0.15, 0.35, 0.7];

/** A frozen candidate, judged on the draws that come after it was chosen. */
export class Trial<H> {
  readonly claim: Claim<H>;
  /** Bound `claim.excess`. */
  readonly additive: Wager<H>[];
  /** Bound `claim.overTarget`. */
  readonly direct: Wager<H>[];

  constructor(rows: LabelledRows<H>, rule: H, epsilon: number, delta: number) {
    const wagers = (scale: number): Wager<H>[] =>
      STAKES.map(() => new Wager(rows, scale, delta / (2 * STAKES.length)).against(rule));
    this.claim = { rule, excess: Infinity, overTarget: Infinity };
    this.additive = wagers(1);
    this.direct = wagers(1 + epsilon);
  }

  take(row: number, gap: number | undefined): void {
    for (const wagers of [this.additive, this.direct]) {
      for (const [i, wager] of wagers.entries()) {
        if (gap === undefined) wager.enter(row);
        else wager.bet(row, gap, STAKES[i]);
      }
    }
  }
}
