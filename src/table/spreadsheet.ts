import Papa from 'papaparse';

/** What a spreadsheet would evaluate, apart from a signed number. */
const FORMULA = /^(?![+-][\d.,]+(?:e[+-]?\d+)?$)[=+\-@\t\r]/i;

/** Unless told otherwise, it puts ' before each cell that a spreadsheet would take for a formula. */
export function writeCsv(rows: unknown[][], escapesFormulas = true): string {
  return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: escapesFormulas && FORMULA })}\n`;
}

/** Excel takes a CSV file for UTF-8 only after this mark. */
export const BYTE_ORDER_MARK = '\uFEFF';

const NEEDS_QUOTES = /[",\r\n\uFEFF]|^ | $/;

/** One row as `writeCsv` writes it without escaping formulas, several times faster. */
export function csvLine(cells: readonly string[]): string {
  return cells.map((cell) => (NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(',');
}
