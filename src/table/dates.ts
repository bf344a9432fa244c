export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME = String.raw`(?:(?:T|,?\s+)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?\s?(?<half>[ap]m)?\s?(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`;
const LAYOUTS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<first>\d\d?)[-/.](?<next>\d\d?)[-/.](?<year>\d{4})`,
  String.raw`(?<first>\d\d?)/(?<next>\d\d?)/(?<year>\d\d)`,
  String.raw`(?<day>\d\d?)[-\s](?<name>[a-z]{3,9})\.?[-\s](?<year>\d{4}|\d\d)`,
  String.raw`(?<name>[a-z]{3,9})\.?\s(?<day>\d\d?),?\s(?<year>\d{4})`,
].map((date) => new RegExp(`^${date}${TIME}$`, 'i'));

type Parts = Record<string, string | undefined>;

/** Milliseconds since 1970, or NaN. A time without a zone is UTC, so a table reads the same on every machine. */
export function parseDate(text: string, order: DateOrder): number {
  for (const layout of LAYOUTS) {
    const parts = layout.exec(text)?.groups;
    if (parts) return startOfDay(parts, order) + timeOfDay(parts) - zoneOffset(parts.zone);
  }
  return NaN;
}

function startOfDay({ year = '', month, day, first, next, name }: Parts, order: DateOrder): number {
  const monthIndex = name
    ? MONTHS.findIndex((full) => full.startsWith(name.toLowerCase()))
    : Number(month ?? (order === 'dmy' ? next : first)) - 1;
  // Two-digit years follow POSIX: 69 is 1969 and 68 is 2068.
  const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const date = new Date(0);
  date.setUTCFullYear(century + Number(year), monthIndex, Number(day ?? (order === 'dmy' ? first : next)));
  return date.getUTCMonth() === monthIndex ? date.getTime() : NaN;
}

function timeOfDay({ hour = '0', minute = '0', second = '0', half }: Parts): number {
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) >= 61) return NaN;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour);
  return (hours * 60 + Number(minute)) * 60_000 + Math.round(Number(second) * 1000);
}

function zoneOffset(zone = ''): number {
  const [, sign, hours = '0', minutes = '0'] = /^([+-])(\d\d):?(\d\d)?$/.exec(zone) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** ISO 8601, without the time at midnight UTC. */
export function formatDate(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace('T00:00:00.000Z', '').replace('.000Z', 'Z');
}
