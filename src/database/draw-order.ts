import { sum } from '../base/doubles.js';
import type { DrawnRow, DrawOrder, RowId, Size } from '../pool/pool.js';
import { type Region, WHOLE_TABLE } from '../pool/region.js';
import { type CountedRows, RegionSize, SHRINK_PER_COUNT } from './region-size.js';
import { type Waiting, within } from './waiting.js';

export interface KeyedRows extends CountedRows {
  /** The first `rowsPerFetch` rows with a key of at least `from`. It may take in rows beside the region's. */
  fetch(region: Region, from: number): Promise<Waiting[]>;
}

/** Fetches far ahead and narrows the rows in memory. Once all open rows fit there, it needs the engine no more. */
export class FetchedOrder implements DrawOrder {
  private waiting: Waiting[] = [];
  /** Every row with a smaller key has been fetched. */
  private fetchedTo = 0;
  /** The latest first. */
  private regions: Region[] = [];
  private readonly inside: RegionSize;
  /** For `remaining`: at least the rows that are left, and the share of them that seems to be left by now. */
  private counted: Size;
  private share = 1;

  constructor(
    private readonly rows: KeyedRows,
    private readonly except: ReadonlySet<RowId>,
  ) {
    this.inside = new RegionSize(rows, except);
    this.counted = rows.whole;
  }

  async next(count: number): Promise<DrawnRow[]> {
    while (this.waiting.length < count && this.fetchedTo < Infinity) await this.fetchMore();
    return this.waiting.splice(0, count).map((waiting) => ({ ...waiting, row: waiting.row() }));
  }

  async restrict(region: Region): Promise<void> {
    const before = this.waiting.length;
    this.regions.unshift(region);
    this.inside.restrict(region);
    this.waiting = within(region, this.waiting);
    this.share *= (this.waiting.length + 1) / (before + 1);
  }

  size(): Promise<Size> {
    return this.inside.size();
  }

  async remaining(): Promise<Size> {
    const { rows } = this;
    if (this.fetchedTo < Infinity && this.share * SHRINK_PER_COUNT < 1) {
      this.counted = await rows.measure(this.regions[0]);
      this.share = 1;
    }
    if (this.counted.rows < rows.rowsPerFetch && this.fetchedTo < Infinity) await this.fetchMore();
    if (this.fetchedTo < Infinity) return this.counted;
    return { rows: this.waiting.length, weight: sum(this.waiting.map(({ weight }) => weight)) };
  }

  private async fetchMore(): Promise<void> {
    const fetched = await this.rows.fetch(this.regions[0] ?? WHOLE_TABLE, this.fetchedTo);
    // The limit may part two rows with one key, so the last key is left for the next fetch.
    const end = fetched[this.rows.rowsPerFetch - 1]?.key ?? Infinity;
    if (end <= this.fetchedTo) throw new Error('The engine gives many rows one key. Their ids cannot be distinct.');
    const fresh = fetched.filter(({ id, key }) => key < end && !this.except.has(id));
    this.waiting = this.waiting.concat(this.regions.reduce((kept, region) => within(region, kept), fresh));
    this.fetchedTo = end;
  }
}
