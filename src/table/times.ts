/**
 * Of text in lower case: hours, minutes, seconds, their fraction, and the a or p of am or pm. Hours may pass 24, as in
 * a duration. It takes 17:05, 17:05:00z, 5 pm, 17h05 and 2h 50m. Exported code holds it too.
 */
export const TIME_PATTERN =
  '^([0-9]{1,6})' +
  '(?:(?::(?=[0-9]{2})| ?h ?)([0-5]?[0-9])(?::([0-5][0-9])(?:[.,]([0-9]+))?)?(?:z| ?m(?:in)?)?| ?h|(?=[^0-9]))' +
  '(?:[ \u00a0\u202f]?([ap])[.]?m[.]?)?$';
const TIME = new RegExp(TIME_PATTERN, 'i');

/** Milliseconds since midnight, or NaN. */
export function parseTime(text: string): number {
  const [, hour, minutes = '0', seconds = '0', fraction = '', half] = TIME.exec(text) ?? [];
  if (half && Number(hour) > 12) return NaN;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return ((hours * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(`${fraction}000`.slice(0, 3));
}

/** 17:05, with seconds and milliseconds where there are any. */
export function formatTime(milliseconds: number): string {
  return clockText(milliseconds).replace(/:00$/, '');
}

/** 17:05:00, as a cell. */
export function clockText(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  return hours + new Date(milliseconds).toISOString().slice(13, -1).replace('.000', '');
}
