import { Effort } from '../../base/task.js';
import type { RowId } from '../../pool/pool.js';
import type { LabelledRows } from '../labelled-rows.js';
import type { Suggester } from './suggester.js';

/** Once this little of the table is open, the draws themselves go where the doubt is, and the guide retires. */
const LEAST_OPEN_SHARE = 0.25;
/** With fewer labels a forest is no better than a plain fit. */
const LEAST_LABELS = 16;
/** One forest has no more than this to say, however far ahead a run plans. */
const LARGEST_BATCH = 16;
/** The share of questions that the guide picks, up to each number of labels. */
const PICK_SHARES = [
  { upTo: 300, share: 0.5 },
  { upTo: 1000, share: 0.1 },
];
/** So small a budget seldom proves a tree near the best, so more of it goes to finding a good one. */
const HASTY_PICK_SHARES = [
  { upTo: 200, share: 0.9 },
  { upTo: 350, share: 0.75 },
  { upTo: 1000, share: 0.25 },
];
const LARGEST_HASTY_BUDGET = 700;
/** Past this, a rougher candidate will do, and the picks thin out in proportion. */
const LOOSE_TOLERANCE = 0.04;

/** Decides when to listen to the guide, and when to the plain fit. */
export class Candidates<H> {
  /** The last suggestion with the fit of its time, and how they and earlier such pairs did on later draws. */
  private pair: { suggestion: H; fit: H } | undefined;
  private readonly fitLead = { total: 0, squares: 0 };

  constructor(
    private readonly rows: LabelledRows<H>,
    private readonly guide: Suggester<H> | undefined,
    private readonly terms: { budget: number; tolerance: number },
    private readonly shouldStop: () => boolean,
  ) {}

  take(row: number): void {
    if (!this.pair) return;
    const lead = this.rows.loss(this.pair.suggestion, row) - this.rows.loss(this.pair.fit, row);
    this.fitLead.total += lead;
    this.fitLead.squares += lead ** 2;
  }

  /** Rows for the guide's share of the next `slots` questions. */
  async picks(slots: number): Promise<RowId[]> {
    const { budget, tolerance } = this.terms;
    const shares = budget <= LARGEST_HASTY_BUDGET ? HASTY_PICK_SHARES : PICK_SHARES;
    const share = shares.find(({ upTo }) => this.rows.count < upTo)?.share ?? 0;
    const count = Math.min(LARGEST_BATCH, Math.round(slots * share * Math.min(1, LOOSE_TOLERANCE / tolerance)));
    const guide = count > 0 ? this.activeGuide() : undefined;
    return guide ? guide.picks(count) : [];
  }

  /** The best guess at the best survivor. The fit wins once it has beaten the suggestions by two standard errors. */
  async best(fit: H, work: number): Promise<H> {
    const guide = this.activeGuide();
    // A run of cheap mistakes says little while one dear mistake would outweigh it.
    const unseen = (this.rows.greatestPenalty - Math.min(...this.rows.penaltyFor)) ** 2;
    if (!guide || this.fitLead.total > 2 * Math.sqrt(this.fitLead.squares + unseen)) return fit;
    this.pair = { suggestion: await guide.suggest(new Effort(work, this.shouldStop)), fit };
    return this.pair.suggestion;
  }

  /** Whether the latest `best` seems to make at least 1% fewer mistakes than an older rule. */
  isClearlyBetter(latest: H, older: H): boolean {
    const guide = latest === this.pair?.suggestion ? this.guide : undefined;
    const loss = (rule: H): number =>
      (guide ? guide.expectedLoss(rule) : this.rows.totalLoss(rule)) + this.rows.chargeOf(rule);
    return loss(latest) < 0.99 * loss(older);
  }

  private activeGuide(): Suggester<H> | undefined {
    const { guide, rows } = this;
    return guide && rows.count >= LEAST_LABELS && guide.openShare() >= LEAST_OPEN_SHARE ? guide : undefined;
  }
}
