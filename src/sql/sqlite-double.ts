/** The largest power of two that is an SQL integer. */
const STEP = 62;

/**
 * SQLite rounds a decimal twice, through a wider type, and so reads about 1 in 2,000 as the neighbouring double:
 * 0.0797333 is one. Where that may happen, the number is written as a whole number times powers of two.
 */
export function sqliteDouble(x: number): string {
  if (Number.isSafeInteger(x) || survivesDoubleRounding(x)) return String(x);
  let whole = x;
  let exponent = 0;
  for (; !Number.isInteger(whole); exponent--) whole *= 2;
  for (; !Number.isSafeInteger(whole); exponent++) whole /= 2;
  let product = `CAST(${whole} AS REAL)`;
  for (let left = Math.abs(exponent); left > 0; left -= STEP)
    product += ` ${exponent < 0 ? '/' : '*'} ${1n << BigInt(Math.min(left, STEP))}`;
  return `(${product} /* ${x} */)`;
}

/** Whether the decimal is short, and still rounds to `x` after a relative error of 2⁻⁶², four times the wider type's. */
function survivesDoubleRounding(x: number): boolean {
  const [mantissa, power] = x.toExponential().split('e');
  const digits = mantissa.replace(/\D/g, '');
  const exponent = Number(power) - (digits.length - 1);
  if (digits.length > 15 || Math.abs(exponent) > 22) return false;
  const scaled = BigInt(digits) * 10n ** 30n;
  const error = scaled >> 62n;
  return [scaled - error, scaled + error].every((near) => Number(`${near}e${exponent - 30}`) === Math.abs(x));
}
