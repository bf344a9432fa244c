import type { ColumnKind } from '../table/column.js';

/** The threshold in [low, high) that is easiest to read. */
export function roundest(kind: ColumnKind, low: number, high: number): number {
  // A rounder number would lie inside the next band.
  if (kind === 'band') return low;
  return kind === 'date' || kind === 'time' ? roundestDate(low, high) : roundestNumber(low, high);
}

/**
 * The number in [low, high) that is a multiple of the highest power of ten. Of several, a multiple of five times
 * that power wins, and then the one nearest the middle.
 */
export function roundestNumber(low: number, high: number): number {
  if (low <= 0 && high > 0) return 0;
  const top = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  for (let exponent = top; exponent > top - 17; exponent--) {
    const nearest = Math.round((low / 2 + high / 2) / Number(`1e${exponent}`));
    // Parsing gives the double that prints shortest; 3 * 0.1 does not.
    const found = [5 * Math.round(nearest / 5), nearest, nearest - 1, nearest + 1]
      .map((digits) => Number(`${digits}e${exponent}`))
      .find((x) => x >= low && x < high);
    if (found !== undefined) return found;
  }
  return low;
}

const TIME_UNITS = [86_400_000, 3_600_000, 60_000, 1000];

/** The instant in [low, high) that starts a year, or else a month, day, hour, minute or second. */
export function roundestDate(low: number, high: number): number {
  const middle = new Date((low + high) / 2);
  const startOfMonth = (month: number): number => new Date(0).setUTCFullYear(middle.getUTCFullYear(), month, 1);
  const candidates = [
    ...[0, 12, middle.getUTCMonth(), middle.getUTCMonth() + 1].map(startOfMonth),
    ...TIME_UNITS.flatMap((unit) => [Math.floor, Math.ceil].map((round) => round(middle.getTime() / unit) * unit)),
  ];
  return candidates.find((x) => x >= low && x < high) ?? low;
}
