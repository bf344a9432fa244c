export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITE = /^[+-]?inf(?:inity)?$/i;
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|CNY|INR|kr\.?|zł|Kč`;
const UNIT = new RegExp(String.raw`^([+-]?)(?:${CURRENCY})\s?|\s?(?:%|${CURRENCY})$`, 'gu');
const ANY_UNIT = new RegExp(`%|${CURRENCY}`, 'u');
/** Accountants write a loss as (12) or 12-. */
const LOSS = /^\(([^+-]+)\)$|^([^+-]+)-$/;
const FULL_WIDTH = /[！-～]+/g;
const WRITTEN: Record<DecimalMark, { pattern: RegExp; grouping: RegExp }> = {
  point: {
    pattern: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:[,'’\s]\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
    grouping: /[,'’\s]/g,
  },
  comma: {
    pattern: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i,
    grouping: /[.'’\s]/g,
  },
};

/**
 * A number as people write it, or NaN. Currency and percent signs are dropped, so "12%" is 12. Infinities become
 * the largest doubles and −0 becomes 0, which leaves every `x <= t` as it was and frees ±∞ to mean "no limit".
 */
export function parseNumber(text: string, decimal: DecimalMark): number {
  const value = decimal === 'point' && PLAIN.test(text) ? Number(text) : parseDecorated(text, decimal);
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, value)) + 0;
}

function parseDecorated(text: string, decimal: DecimalMark): number {
  const signed = text.replace(FULL_WIDTH, (digits) => digits.normalize('NFKC')).replace(/^[−–]/, '-');
  const bare = signed.replace(LOSS, '-$1$2').replace(UNIT, '$1').replace(LOSS, '-$1$2');
  if (INFINITE.test(bare)) return bare.startsWith('-') ? -Infinity : Infinity;
  const { pattern, grouping } = WRITTEN[decimal];
  return pattern.test(bare) ? Number(bare.replace(grouping, '').replace(',', '.')) : NaN;
}

/** The number in a cell in either notation, or NaN. */
export function numberIn(cell: unknown): number {
  if (typeof cell !== 'string') return typeof cell === 'number' ? cell : NaN;
  const x = parseNumber(cell.trim(), 'point');
  return Number.isNaN(x) ? parseNumber(cell.trim(), 'comma') : x;
}

/** The percent or currency sign that `parseNumber` drops. */
export function unitOf(text: string): string | undefined {
  return ANY_UNIT.exec(text)?.[0];
}

/** Digits that a double would change: a code such as 00501 or +4930123456, or a whole number past 2⁵³. */
export function isCode(text: string): boolean {
  return /^(?:0\d+|\+\d{10,})$/.test(text) || (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)));
}

/** A database's DECIMAL, `units` / 10^`scale`, as its text would be read: a whole number stays exact. */
export function fromDecimal(units: bigint, scale: number): number | bigint {
  return scale === 0 ? units : Number(`${units}e${-scale}`);
}
