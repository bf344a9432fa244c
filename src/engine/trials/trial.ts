import { type Draw, Wager } from '../inequality/wager.js';
import type { LabelledRows } from '../labelled-rows.js';
import type { Claim } from '../statement/claim.js';

/**
 * The form that is expected to succeed gets most of δ, at two stakes. The high one suits rivals that lose wherever
 * they differ. Against a near-tie the gain is linear in stake·ε and the cost is quadratic in the stake, so the low one
 * falls with ε.
 */
const favouredBets = (epsilon: number): typeof HEDGE => [
  { stake: Math.min(1, epsilon * 10) * 0.26, share: 0.35 },
  { stake: 0.72, share: 0.55 },
];
const HEDGE = [{ stake: 0.4, share: 0.1 }];

type Form = 'additive' | 'direct';

/** A frozen candidate, judged on the draws that come after it was chosen. */
export class Trial<H> {
  readonly claim: Claim<H>;
  /** Bound `claim.excess`. */
  readonly additive: Wager<H>[];
  /** Bound `claim.overTarget`. */
  readonly direct: Wager<H>[];
  private readonly stakes = new Map<Wager<H>, number>();

  constructor(rows: LabelledRows<H>, rule: H, epsilon: number, delta: number, favoured: Form | 'either') {
    const wagers = (scale: number, form: Form): Wager<H>[] =>
      ([form, 'either'].includes(favoured) ? favouredBets(epsilon) : HEDGE).map(({ stake, share }) => {
        const wager = new Wager(rows, scale, delta * share * (favoured === 'either' ? 0.5 : 1)).against(rule);
        this.stakes.set(wager, stake);
        return wager;
      });
    this.claim = { rule, excess: Infinity, overTarget: Infinity };
    this.additive = wagers(1, 'additive');
    this.direct = wagers(1 + epsilon, 'direct');
  }

  take(row: number, draw: Draw | undefined): void {
    for (const [wager, stake] of this.stakes) wager.take(row, draw, stake);
  }
}
