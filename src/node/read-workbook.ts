import { unzipSync } from 'fflate';
import readSheets from 'read-excel-file/node';
import { InputError } from '../base/errors.js';
import { quote, quoteList } from '../base/text.js';
import { Grid } from '../table/grid.js';
import { extentOf, type LayoutOptions } from '../table/layout.js';
import { isCode } from '../table/numbers.js';
import { looseName, type TableContents } from '../table/table.js';

/** The library holds a workbook's XML and all of its cells in memory. */
const LARGEST_UNPACKED = 500e6;

export async function readWorkbook(bytes: Buffer, options: LayoutOptions & { sheet?: string }): Promise<TableContents> {
  checkArchive(bytes);
  const sheets = await readSheets(bytes, { trim: false, parseNumber: (text) => (isCode(text) ? text : Number(text)) });
  const filled = sheets.filter(({ data }) => data.some((cells) => extentOf(cells) > 0));
  const wanted = options.sheet;
  const chosen =
    wanted === undefined
      ? (filled[0] ?? sheets[0])
      : (sheets.find(({ sheet }) => looseName(sheet) === looseName(wanted)) ?? sheets[Number(wanted) - 1]);
  const names = quoteList(sheets.map(({ sheet }) => sheet));
  if (!chosen) throw new InputError(`There is no sheet ${quote(wanted ?? '1')}. The sheets are ${names}.`);
  const grid = new Grid(options, 'row');
  if (wanted === undefined && filled.length > 1)
    grid.collector.notes.push(
      `This is the sheet ${quote(chosen.sheet)}, the first of ${names} (--sheet overrides this).`,
    );
  for (const [i, cells] of chosen.data.entries()) grid.add(cells, i + 1);
  grid.end();
  return grid.collector.take();
}

function checkArchive(bytes: Buffer): void {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      names.push(name);
      size += originalSize;
      return false;
    },
  });
  if (!names.includes('xl/workbook.xml'))
    throw new InputError(
      `This zip archive is not an xlsx workbook: it holds ${quoteList(names, 4)}. Unpack it, or save it as xlsx.`,
    );
  if (size > LARGEST_UNPACKED)
    throw new InputError(
      `The workbook unpacks to more than ${LARGEST_UNPACKED / 1e6} MB, which is the limit. Save it as CSV.`,
    );
}
