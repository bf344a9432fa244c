import type { DrawnRow } from '../../pool/pool.js';
import { contains, type Region, WHOLE_TABLE } from '../../pool/region.js';
import type { Stream } from '../../pool/stream.js';

/** How many times as fast as others a row is drawn, from its values. From 1 to `MOST_BOOST`. */
export type Boost = (values: readonly number[]) => number;

export const MOST_BOOST = 6;
/** Closed rows are passed over one by one until they outnumber the open ones by this much. */
const SHRINK_PER_SCAN = 4;

/**
 * Adds (boost − 1) × weight to each open row's rate of being drawn. Rows come up at the greatest such rate, under keys
 * of their own, and a coin thins them out. A row that the coin rejects comes up again after a fresh exponential wait.
 */
export class Booster {
  boost: Boost | undefined;
  private region = WHOLE_TABLE;
  private weightAtScan = Infinity;
  /** The stream's own key. It stands still while nothing is boosted. */
  private clock = 0;

  constructor(
    private readonly stream: Stream,
    private readonly uniform: () => number,
  ) {}

  /** Runs on until a row is drawn or the main key has grown by `span`, and gives the growth as `gap`. */
  async draw(span: number, isTaken: (row: DrawnRow) => boolean): Promise<{ row: DrawnRow; gap: number } | undefined> {
    const { boost, stream } = this;
    if (!boost) return undefined;
    const speed = MOST_BOOST - 1;
    const start = this.clock;
    const end = start + span * speed;
    for (let row = await stream.peek(); row && row.key < end; row = await stream.peek()) {
      stream.pop();
      if (isTaken(row) || !contains(this.region, row.values)) continue;
      if (this.uniform() * speed < boost(row.values) - 1) {
        this.clock = row.key;
        return { row, gap: (row.key - start) / speed };
      }
      stream.putBack({ ...row, key: row.key - Math.log(this.uniform()) / row.weight });
    }
    this.clock = end;
    return undefined;
  }

  async restrict(region: Region, openWeight: number): Promise<void> {
    this.region = region;
    if (openWeight * SHRINK_PER_SCAN > this.weightAtScan) return;
    this.weightAtScan = openWeight;
    await this.stream.restrict(region);
  }
}
