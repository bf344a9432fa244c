import Papa from 'papaparse';
import { PREVIEW_RECORDS } from './grid.js';
import { extentOf } from './layout.js';

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
}

const DELIMITERS = ['\t', ';', ',', '|'];
/** A first line that tells Excel the delimiter. */
export const SEP_LINE = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r?\n|\r)/i;

/** Takes the dialect from the start of a text. */
export function guessDialect(start: string, given: string | undefined, headerLine = 1): Dialect {
  // Splitting at \n alone also serves files that mix it with \r\n.
  const newline = start.includes('\n') && !/^[^\n"]*\r(?!\r*\n)/.test(start) ? '\n' : '\r';
  const text = start
    .split(newline)
    .slice(Math.max(0, headerLine - 1))
    .join(newline);
  const stated = given ?? SEP_LINE.exec(start)?.[1];
  // Papa takes a quote after a space for text, unless the space is part of the delimiter.
  const candidates = (stated ? [stated] : DELIMITERS).flatMap((delimiter) =>
    text.includes(`${delimiter} "`) ? [`${delimiter} `, delimiter] : [delimiter],
  );
  const trials = candidates.map((delimiter) => ({ delimiter, fit: fitOf(text, { delimiter, newline }) }));
  const best = trials.reduce((a, b) => (b.fit > a.fit ? b : a));
  return { delimiter: best.fit > 0 ? best.delimiter : (stated ?? ','), newline };
}

/**
 * How many of the first records have the commonest width above 1. Papa's own guess prefers more cells, and so takes
 * the commas in "1,5;2,5" for delimiters.
 */
function fitOf(text: string, dialect: Dialect): number {
  const { data } = Papa.parse<string[]>(text, { ...dialect, preview: PREVIEW_RECORDS });
  const widths = new Map<number, number>();
  for (const record of data) {
    if (record.length > 1 && extentOf(record) > 0) widths.set(record.length, (widths.get(record.length) ?? 0) + 1);
  }
  const fit = Math.max(0, ...widths.values());
  // In a file of one column, a few cells may hold a semicolon or a bar.
  const isOneColumn = data[0]?.length === 1 && 4 * fit < data.filter((record) => extentOf(record) > 0).length;
  return isOneColumn ? 0 : fit;
}
