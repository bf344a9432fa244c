import { sum } from '../doubles.js';
import type { DrawnRow, DrawOrder, Size } from '../pool/pool.js';
import type { Region } from '../pool/region.js';
import { ROUNDING } from './wager.js';

/** A row to ask about. */
export interface Slot {
  row: DrawnRow;
  /** For a draw from the open rows, its key less the key of the draw before. Absent for a check. */
  gap?: number;
}

/** At most one row in this many is a check. */
const SLOTS_PER_CHECK = 8;
const MOST_CHECKS = 200;
const SAMPLE_FETCH = 256;

/**
 * Decides which rows to ask about, and in which order their answers count. Most are draws: the open row with the
 * next key. A few are checks: closed rows that the draws passed over, which complete a sample of the whole table.
 */
export class Schedule {
  readonly slots: Slot[] = [];
  /** The first rows of the whole table in key order. All of them have a slot. */
  readonly sample: DrawnRow[] = [];
  /** The open rows when they were last measured, and those of them that have been given a slot since. */
  private measured: Size = { rows: Infinity, weight: Infinity };
  private taken: Size = { rows: 0, weight: 0 };
  private readonly planned = new Set<number>();
  private sampleAhead: DrawnRow[] = [];
  private lastKey = 0;
  private checks = 0;

  /** `open` and `whole` list the same rows under the same keys. */
  constructor(
    private readonly open: DrawOrder,
    private readonly whole: DrawOrder,
  ) {}

  /** At least the open rows that are not among the first `answered` slots. */
  openAfter(answered: number): Size {
    const waiting = this.slots.slice(answered).filter(({ gap }) => gap !== undefined);
    const rows = this.measured.rows - this.taken.rows;
    const weight = rows > 0 ? this.measured.weight * (1 + ROUNDING) - this.taken.weight : 0;
    return { rows: rows + waiting.length, weight: weight + sum(waiting.map(({ row }) => row.weight)) };
  }

  /** Plans up to `total` slots in all. A smaller total gives the first of the same slots. */
  async planUpTo(total: number): Promise<void> {
    await this.extendSample(total);
    if (this.slots.length >= total) return;
    const wanted = total - this.slots.length;
    const rows = await this.open.next(wanted);
    for (const row of rows) {
      this.add({ row, gap: row.key - this.lastKey });
      this.lastKey = row.key;
      this.taken.rows++;
      this.taken.weight += row.weight;
    }
    if (rows.length < wanted) this.measured = { ...this.taken };
    await this.extendSample(total);
  }

  async restrict(region: Region): Promise<void> {
    this.measured = await this.open.restrict(region);
    this.taken = { rows: 0, weight: 0 };
  }

  /** A check's key is below the last draw's, so choosing it says nothing about any row that is still open. */
  private async extendSample(total: number): Promise<void> {
    for (;;) {
      if (this.sampleAhead.length === 0) this.sampleAhead = (await this.whole.next(SAMPLE_FETCH)).reverse();
      const row = this.sampleAhead.at(-1);
      if (!row) return;
      if (!this.planned.has(row.id)) {
        const allowed = Math.min(MOST_CHECKS, Math.floor(this.slots.length / SLOTS_PER_CHECK));
        if (row.key >= this.lastKey || this.checks >= allowed || this.slots.length >= total) return;
        this.checks++;
        this.add({ row });
      }
      this.sample.push(row);
      this.sampleAhead.pop();
    }
  }

  private add(slot: Slot): void {
    this.slots.push(slot);
    this.planned.add(slot.row.id);
  }
}
