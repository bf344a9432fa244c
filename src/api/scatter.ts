import { allRows, rowsInRegion } from '../pool/match.js';
import type { KeySeed, RowId, Sample } from '../pool/pool.js';
import type { Region } from '../pool/region.js';
import type { Dataset } from '../source/dataset.js';
import type { ColumnType } from '../table/column.js';

/** A random sample of the table, to plot. */
export interface Scatter {
  columns: ColumnType[];
  /** By column and row. NaN is missing, a category is its position, and a date is in milliseconds. */
  values: Float64Array[];
  /** Whether each row may still be asked about. */
  open: boolean[];
}

/** Runs derive their seeds by hashing, so this one is unrelated to their draws. */
const SEED: KeySeed = [0, 0];

type OpenAmong = (ids: readonly RowId[], inRegion: (region: Region) => Iterable<number>) => boolean[];

export function scatterOf(
  { pool, bins }: Dataset,
  features: number,
  openAmong: OpenAmong,
): (count: number) => Promise<Scatter> {
  const samples = new Map<number, Sample>();
  return async (count) => {
    const { ids, values } =
      samples.get(count) ?? (samples.set(count, await pool.sample(SEED, count)).get(count) as Sample);
    const binned = values.map((xs, feature) => xs.map((x) => bins.roundUp(feature, x)));
    return {
      columns: pool.features.slice(0, features),
      values: values.slice(0, features),
      open: openAmong(ids, (region) => rowsInRegion(region, binned, allRows(ids.length))),
    };
  };
}
