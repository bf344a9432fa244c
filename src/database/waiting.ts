import { allRows, rowsInRegion } from '../pool/match.js';
import type { DrawnRow } from '../pool/pool.js';
import type { Region } from '../pool/region.js';

/** A row that waits its turn. Its cells become a `Row` only if it comes. */
export interface Waiting extends Omit<DrawnRow, 'row'> {
  row(): DrawnRow['row'];
}

export function columnsOf(rows: readonly Waiting[], features: number): Float64Array[] {
  return Array.from({ length: features }, (_, feature) => Float64Array.from(rows, (row) => row.values[feature]));
}

export function within(region: Region, rows: Waiting[]): Waiting[] {
  if (rows.length === 0) return rows;
  const values = columnsOf(rows, rows[0].values.length);
  return Array.from(rowsInRegion(region, values, allRows(rows.length)), (position) => rows[position]);
}
