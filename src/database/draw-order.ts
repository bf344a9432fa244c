import { sum } from '../base/doubles.js';
import { allRows, rowsInRegion } from '../pool/match.js';
import type { DrawnRow, DrawOrder, RowId, Size } from '../pool/pool.js';
import { type Region, WHOLE_TABLE } from '../pool/region.js';

/** A row that waits its turn. Its cells become a `Row` only if it comes. */
export interface Waiting extends Omit<DrawnRow, 'row'> {
  row(): DrawnRow['row'];
}

/** Both queries may take in rows beside the region's. */
export interface KeyedRows {
  rowsPerFetch: number;
  /** The first `rowsPerFetch` rows with a key of at least `from`. */
  fetch(region: Region, from: number): Promise<Waiting[]>;
  measure(region: Region): Promise<Size>;
  whole: Size;
}

/** The open rows are counted again when the rows in hand show that they have shrunk by this factor. */
const SHRINK_PER_COUNT = 3;

/** Fetches far ahead and narrows the rows in memory. Once all open rows fit there, it needs the engine no more. */
export class FetchedOrder implements DrawOrder {
  private waiting: Waiting[] = [];
  /** Every row with a smaller key has been fetched. */
  private fetchedTo = 0;
  /** The latest first. */
  private regions: Region[] = [];
  /** At least the rows that are left, and the share of them that seems to be left by now. */
  private counted: Size;
  private share = 1;

  constructor(
    private readonly rows: KeyedRows,
    private readonly except: ReadonlySet<RowId>,
  ) {
    this.counted = rows.whole;
  }

  async next(count: number): Promise<DrawnRow[]> {
    while (this.waiting.length < count && this.fetchedTo < Infinity) await this.fetchMore();
    return this.waiting.splice(0, count).map((waiting) => ({ ...waiting, row: waiting.row() }));
  }

  async restrict(region: Region): Promise<void> {
    const before = this.waiting.length;
    this.regions.unshift(region);
    this.waiting = within(region, this.waiting);
    this.share *= (this.waiting.length + 1) / (before + 1);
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

export function columnsOf(rows: readonly Waiting[], features: number): Float64Array[] {
  return Array.from({ length: features }, (_, feature) => Float64Array.from(rows, (row) => row.values[feature]));
}

function within(region: Region, rows: Waiting[]): Waiting[] {
  if (rows.length === 0) return rows;
  const values = columnsOf(rows, rows[0].values.length);
  return Array.from(rowsInRegion(region, values, allRows(rows.length)), (position) => rows[position]);
}
