import type { RowSource } from '../pool/bins.js';
import type { KeySeed, PoolRow, RowId } from '../pool/pool.js';
import type { Region } from '../pool/region.js';
import { Stream } from '../pool/stream.js';

export interface Draw {
  row: PoolRow;
  stratum: number;
}

/** The rows of some disjoint regions, by rising key ÷ pace. That is exponential, at the rate pace × weight. */
export class Reading {
  private readonly draws: Draw[] = [];

  private constructor(private readonly strata: readonly { stream: Stream; pace: number; stratum: number }[]) {}

  static async open(
    source: RowSource,
    seed: KeySeed,
    except: readonly RowId[],
    parts: readonly { region: Region; pace: number }[],
  ): Promise<Reading> {
    const strata = [];
    for (const [stratum, { region, pace }] of parts.entries()) {
      if (region.yes.length === 0) continue;
      const stream = new Stream(source.drawOrder(seed, except));
      await stream.restrict(region);
      strata.push({ stream, pace, stratum });
    }
    return new Reading(strata);
  }

  /** Undefined past the last row. */
  async at(position: number): Promise<Draw | undefined> {
    while (this.draws.length <= position) {
      let next: (Draw & { stream: Stream; time: number }) | undefined;
      for (const { stream, pace, stratum } of this.strata) {
        const row = await stream.peek();
        if (row && row.key / pace < (next?.time ?? Infinity)) next = { row, stratum, stream, time: row.key / pace };
      }
      if (!next) return undefined;
      next.stream.pop();
      this.draws.push({ row: next.row, stratum: next.stratum });
    }
    return this.draws[position];
  }
}
