export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITE = /^[+-]?inf(?:inity)?$/i;
const UNIT = /^([+-]?)\p{Sc}\s?|\s?[%\p{Sc}]$/gu;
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
  const bare = text.replace(/^−/, '-').replace(UNIT, '$1');
  if (INFINITE.test(bare)) return bare.startsWith('-') ? -Infinity : Infinity;
  const { pattern, grouping } = WRITTEN[decimal];
  return pattern.test(bare) ? Number(bare.replace(grouping, '').replace(',', '.')) : NaN;
}

/** Digits that a double would change: a code such as 00501, or a whole number past 2⁵³. */
export function isCode(text: string): boolean {
  return /^0\d+$/.test(text) || (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)));
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * The fast path: up to 15 digits with an optional minus and point, or else NaN. Both operands of the division are
 * exact, so the result is the correctly rounded one (Clinger, 1990).
 */
export function parsePlain(text: string, start: number, end: number): number {
  const isNegative = text.charCodeAt(start) === 45;
  let digits = 0;
  let whole = 0;
  let point = -1;
  for (let i = isNegative ? start + 1 : start; i < end; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit >= 0 && digit <= 9) {
      whole = 10 * whole + digit;
      digits++;
    } else if (digit === -2 && point < 0) point = digits;
    else return NaN;
  }
  if (digits === 0 || digits > 15) return NaN;
  return (isNegative ? 0 - whole : whole) / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
}
