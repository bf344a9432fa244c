/** The instants that a model can spell. In a database `infinity`, and any date beyond them, counts as the nearer one. */
export const DATE_RANGE = [Date.parse('0000-01-01T00:00:00Z'), Date.parse('9999-12-31T23:59:59.999Z')] as const;
/** As in a file, an infinite number counts as the largest double. */
export const NUMBER_RANGE = [-Number.MAX_VALUE, Number.MAX_VALUE] as const;

export type Range = readonly [number, number];

export function clamp(x: number, [least, greatest]: Range): number {
  return Math.max(least, Math.min(greatest, x));
}
