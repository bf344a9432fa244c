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
