import type { Cell } from './connection.js';

/** Room for four fetches, so that two orders under one seed share their scans. */
const BUDGET_BYTES = 64e6;
/** About what a cell takes in memory, beside its text. */
export const CELL_BYTES = 32;

/** The results that were used last, by their query. */
export class ResultCache {
  private readonly entries = new Map<string, { rows: Cell[][]; bytes: number }>();
  private bytes = 0;

  get(sql: string): Cell[][] | undefined {
    return this.entries.get(sql)?.rows;
  }

  set(sql: string, rows: Cell[][]): void {
    const entry = this.entries.get(sql) ?? { rows, bytes: sql.length + bytesOf(rows) };
    if (!this.entries.delete(sql)) this.bytes += entry.bytes;
    this.entries.set(sql, entry);
    for (const [oldest, { bytes }] of this.entries) {
      if (this.bytes <= BUDGET_BYTES) break;
      this.entries.delete(oldest);
      this.bytes -= bytes;
    }
  }
}

function bytesOf(rows: readonly Cell[][]): number {
  let bytes = 0;
  for (const row of rows) for (const cell of row) bytes += CELL_BYTES + (typeof cell === 'string' ? cell.length : 0);
  return bytes;
}
