import { strToU8, zipSync } from 'fflate';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
/** A cell's style is its position here. */
const FORMATS = ['General', 'yyyy-mm-dd hh:mm', 'h:mm', '[h]:mm:ss', 'yyyymmdd', '0.0 "days"'];
export const STYLE = { date: 1, clock: 2, elapsed: 3, compactDate: 4, days: 5 };

export const styled = (style, value) => ({ attributes: `s="${style}"`, inner: `<v>${value}</v>` });
export const typed = (type, inner) => ({ attributes: `t="${type}"`, inner });

/** Rows from the first on. A cell is text, a number, null, or its own XML. */
export function rowsXml(rows, { hasNames = true } = {}) {
  const cellXml = (cell, column, line) => {
    if (cell === null) return hasNames ? '' : '<c/>';
    const plain =
      typeof cell === 'string' ? typed('inlineStr', `<is><t>${cell}</t></is>`) : typed('n', `<v>${cell}</v>`);
    const { attributes, inner } = typeof cell === 'object' ? cell : plain;
    return `<c ${hasNames ? `r="${'ABCDEFGHIJ'[column]}${line}"` : ''} ${attributes}>${inner}</c>`;
  };
  const rowXml = (cells, i) =>
    `<row${hasNames ? ` r="${i + 1}"` : ''}>${cells.map((cell, j) => cellXml(cell, j, i + 1)).join('')}</row>`;
  return rows.map(rowXml).join('');
}

/** An xlsx file with one sheet of cells, for what the libraries that write workbooks will not write. */
export function workbook(rows, { merges = [], properties = '', hasChart = false, strings = '' } = {}) {
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const chart = hasChart ? '<sheet name="Chart" sheetId="2" r:id="chart"/>' : '';
  const codes = FORMATS.map(
    (code, i) => `<numFmt numFmtId="${164 + i}" formatCode="${code.replaceAll('"', '&quot;')}"/>`,
  );
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}">${properties}<sheets>${chart}<sheet name="Data" sheetId="1" r:id="data"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('data', 'worksheet', 'worksheets/sheet1.xml')}${relation('chart', 'chartsheet', 'chartsheets/sheet1.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${FORMATS.map((_, i) => `<xf numFmtId="${164 + i}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${typeof rows === 'string' ? rows : rowsXml(rows)}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</mergeCells></worksheet>`,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));
}
