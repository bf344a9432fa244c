/** One word, such as kg, km/h, l/100km, /month, °C or m2; one after "sq", "cu" or "fl"; or the sign for inches. */
export const ANY_UNIT = String.raw`(?:(?:(?:sq|cu|fl)\.? ?|/(?=\p{L}{2}))?[\p{L}°℃℉](?:[\p{L}°/²³]|(?<=/)100){0,15}[23.]?|["″])`;
const QUANTITY = new RegExp(String.raw`^([+\-−]?[$€£¥]?[\d.,](?:[\d.,'’\s]{0,30}\d)?)\s?(${ANY_UNIT})$`, 'iu');

/** "1248 CC" as its number's text and its unit. */
export function splitUnit(text: string): [number: string, unit: string] | undefined {
  const match = QUANTITY.exec(text);
  return match ? [match[1], match[2]] : undefined;
}

/** The text without its unit, if that is `unit`. */
export function withoutUnit(text: string, unit: string): string {
  const parts = splitUnit(text);
  return parts && (parts[1] === unit || unitKey(parts[1]) === unitKey(unit)) ? parts[0] : text;
}

/** The same for year and Years, or cc and CC, but not for mW and MW, or Mb and MB. */
export function unitKey(unit: string): string {
  const stem = stemOf(unit);
  return stem.length <= 3 && /^m.?$|b$/i.test(stem) ? stem : stem.toLowerCase();
}

/** Matches the spellings of a unit in lower case, in JavaScript and Python. */
export function unitPattern(unit: string): string {
  const stem = stemOf(unit).toLowerCase();
  return `${stem.replaceAll('.', '[.]')}${stem.length > 1 ? 's?' : ''}[.]?`;
}

function stemOf(unit: string): string {
  return unit.replace(/\.$/, '').replace(/(?<=\p{L}{2})s$/iu, '');
}
