import type { DateOrder } from './dates.js';
import type { DecimalMark } from './numbers.js';

export const COLUMN_KINDS = ['number', 'date', 'boolean', 'category'] as const;
export type ColumnKind = (typeof COLUMN_KINDS)[number];

/** How a column's text becomes values. A model keeps this, to read new tables in the same way. */
export interface ColumnType {
  name: string;
  kind: ColumnKind;
  /** Categories and booleans: the values, sorted. */
  categories?: string[];
  /** These two are absent if no cell depends on them. */
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

export interface Column {
  type: ColumnType;
  /** Numbers, milliseconds since 1970, or positions in `categories`. NaN is a missing value. Never written to. */
  values: Float64Array;
  /** Why `values` cannot be trusted. It only becomes an error if the column is used. */
  problem?: string;
  /** A guess that the user may not expect. */
  note?: string;
}

export function isOrdered({ kind }: Pick<ColumnType, 'kind'>): boolean {
  return kind === 'number' || kind === 'date';
}
