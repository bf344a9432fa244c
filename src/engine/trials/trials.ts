import type { RunSettings } from '../../run/options.js';
import type { Space } from '../elimination/tree-space.js';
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

/** A new trial starts each time the key has grown this many times. */
const KEY_GROWTH = 3;
/** What a new trial gets of the unspent δ. Some is always left for a user who goes on. */
const SHARE = { early: 0.015, forBudget: 0.4, hopeful: 0.55 };
/** A trial is hopeful once the draws so far would show this many mistakes of a tree that just misses the target. */
const HOPEFUL_MISTAKES = 1.1;
/** Whatever the target, no candidate is worth much of δ before so many draws. */
const HOPEFUL_DRAWS = 60;
/** A budget's trial is frozen after this share of it. */
const BUDGET_POINT = 0.25;
/** The direct form is favoured while this share of the best tree's loss lies on open rows. */
const OPEN_LOSS_SHARE = 0.6;
const MOST_LIVE = 4;

/** What the answers so far suggest. Only for planning. */
export interface Outlook {
  /** The last draw's key: about the share of the open rows that have been drawn. */
  key: number;
  /** The best tree's loss on the whole table, and the share of it that lies in the region. */
  loss: number;
  openShareOfLoss: number;
  labels: number;
}

/** Decides when to freeze a candidate, and what to stake on it. */
export class Trials<H> {
  live: Trial<H>[] = [];
  private lastKey = 0;
  private hasServedBudget = false;

  constructor(
    private readonly rows: LabelledRows<H>,
    private readonly settings: RunSettings,
    private readonly totalWeight: number,
    private unspentDelta: number,
    private readonly budget: number,
  ) {}

  isDue(outlook: Outlook): boolean {
    return this.rows.count > 0 && (outlook.key >= KEY_GROWTH * this.lastKey || this.isForBudget(outlook));
  }

  /** Whether a trial that starts now can hope to end the run, or to be its last word. */
  matters(outlook: Outlook): boolean {
    return this.isForBudget(outlook) || this.isHopeful(outlook);
  }

  open(rule: H, outlook: Outlook): void {
    const { epsilon, tolerance } = this.settings;
    const [isForBudget, isHopeful] = [this.isForBudget(outlook), this.isHopeful(outlook)];
    const share = isForBudget ? SHARE.forBudget : isHopeful ? SHARE.hopeful : SHARE.early;
    const delta = this.unspentDelta * share;
    // The direct form earns its ε on open rows alone, and says little before it succeeds.
    const isDirect =
      isHopeful && outlook.openShareOfLoss > OPEN_LOSS_SHARE && tolerance * this.totalWeight < epsilon * outlook.loss;
    this.live = [...this.live, new Trial(this.rows, rule, epsilon, delta, isDirect ? 'direct' : 'additive')].slice(
      -MOST_LIVE,
    );
    this.unspentDelta -= delta;
    this.lastKey = outlook.key;
    this.hasServedBudget ||= isForBudget;
  }

  /** An eliminated candidate would hold rows open to little purpose. The newest trial goes on in any case. */
  retireEliminated(space: Space<H>): void {
    this.live = this.live.filter(({ claim }, i) => i === this.live.length - 1 || space.contains(claim.rule));
  }

  private isHopeful({ key, loss }: Outlook): boolean {
    const target = Math.max(this.settings.epsilon * loss, this.settings.tolerance * this.totalWeight);
    return key * Math.min(target / this.rows.greatestPenalty / HOPEFUL_MISTAKES, this.totalWeight / HOPEFUL_DRAWS) >= 1;
  }

  /** A run with hopeful trials may well end before its budget, and has good ones under way if it does not. */
  private isForBudget(outlook: Outlook): boolean {
    const { labels } = outlook;
    const isTime = !this.hasServedBudget && labels >= BUDGET_POINT * this.budget && labels < this.budget;
    return isTime && !this.isHopeful(outlook);
  }
}
