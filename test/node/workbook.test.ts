import { describe, expect, it } from 'vitest';
import { readTable } from '../../src/node.js';
import { workspace } from '../support/cli.js';
import { range } from '../support/random.js';
import { rowsXml, STYLE, styled, typed, workbook } from '../support/workbooks.js';

const read = (bytes, options) => readTable(`${workspace({ 'b.xlsx': bytes }).dir}/b.xlsx`, options);
const cellsOf = (table) => range(table.rowCount).map((id) => table.columnNames.map((name) => table.text(id, name)));
const columnOf = async (cells, settings) => {
  const table = await read(workbook([['x', 'n'], ...cells.map((cell) => [cell, 'a'])], settings));
  return { table, texts: cellsOf(table).map(([text]) => text) };
};

describe('merged cells', () => {
  it('give each row its value, and leave a title one cell', async () => {
    const rows = [
      ['Sales', null, null],
      ['region', 'q1', 'q2'],
      ['north', 1, 2],
      [null, 3, null],
      [null, 5, 6],
      ['south', 7, null],
      [null, null, null],
      [null, 9, 9],
    ];
    const table = await read(workbook(rows, { merges: ['A6:A8', 'A1:C1', 'A3:A5', 'B4:C4'] }));
    expect(table.columnNames).toEqual(['region', 'q1', 'q2']);
    expect(cellsOf(table).map(String)).toEqual(['north,1,2', 'north,3,3', 'north,5,6', 'south,7,', 'south,9,9']);
  });

  it('name a column from above a second line of the header', async () => {
    const rows = [
      ['region', 'sales', null],
      [null, 'q1', 'q2'],
      ['north', 1, 2],
    ];
    const table = await read(workbook(rows, { merges: ['A1:A2', 'B1:C1'] }), { headerLine: 2 });
    expect(table.columnNames).toEqual(['region', 'q1', 'q2']);
  });

  it('fill no more than the table', async () => {
    const table = await read(
      workbook(
        [
          ['a', 'b'],
          [1, 2],
          [3, null],
        ],
        { merges: ['B2:XFD1048576'] },
      ),
    );
    expect(cellsOf(table).map(String)).toEqual(['1,2', '3,2']);
  });
});

describe('dates', () => {
  it.each(['true', '1'])('count from 1904 with date1904="%s"', async (word) => {
    const { texts } = await columnOf([styled(STYLE.date, 43890)], { properties: `<workbookPr date1904="${word}"/>` });
    expect(texts).toEqual(['2024-03-01']);
  });

  it('keep each minute of a day whole', async () => {
    const { table } = await columnOf(range(1440).map((i) => styled(STYLE.date, (45352 + i / 1440).toPrecision(15))));
    expect([...table.column('x').values]).toEqual(range(1440).map((i) => Date.UTC(2024, 2, 1, 0, i)));
  });

  it('are told from times and numbers by their format', async () => {
    const cells = [
      [STYLE.clock, 0.75],
      [STYLE.elapsed, 1.5],
      [STYLE.clock, 45352.5],
      [STYLE.compactDate, 45352],
      [STYLE.days, 2],
    ];
    const { texts } = await columnOf(cells.map(([style, value]) => styled(style, value)));
    expect(texts).toEqual(['18:00:00', '36:00:00', '2024-03-01T12:00:00Z', '2024-03-01', '2']);
  });

  it('in ISO 8601 are UTC in any zone', async () => {
    const bytes = workbook([['at'], [typed('d', '<v>2024-03-01T09:30:00</v>')], [typed('d', '<v>2024-03-02</v>')]]);
    const { json } = await workspace({ 'b.xlsx': bytes }).start(['inspect', 'b.xlsx', '--json'], { TZ: 'Asia/Tokyo' })
      .done;
    expect(json().columns[0].range).toEqual([Date.UTC(2024, 2, 1, 9, 30), Date.UTC(2024, 2, 2)]);
  });
});

describe('a cell without a value', () => {
  it.each([
    [typed('e', '<f>1/0</f><v>#DIV/0!</v>'), /Errors are read as missing: 1 cell, such as "#DIV\/0!" in A3/],
    [typed('n', '<f>A2*2</f><v/>'), /no saved value.*1 cell, such as A3.*save it/],
    [typed('str', '<f>A2</f>'), /no saved value/],
  ])('is missing, with a note: %j', async (cell, note) => {
    const { table, texts } = await columnOf([1, cell]);
    expect([texts, table.notes]).toEqual([['1', ''], [expect.stringMatching(note)]]);
  });

  it('needs no note if a formula gave empty text', async () => {
    expect((await columnOf([1, typed('str', '<f>""</f><v></v>')])).table.notes).toEqual([]);
  });

  it('is suspected where every formula was saved as 0', async () => {
    const { table } = await columnOf([typed('n', '<f>1+1</f><v>0</v>')], {
      properties: '<calcPr fullCalcOnLoad="1"/>',
    });
    expect(table.notes).toEqual([expect.stringContaining('may never have been calculated')]);
  });
});

it('passes over a chart, and says so if it is asked for', async () => {
  const bytes = workbook([['a'], [1]], { hasChart: true });
  expect(cellsOf(await read(bytes))).toEqual([['1']]);
  await expect(read(bytes, { sheet: 'Chart' })).rejects.toThrow('"Chart" is a chart');
});

it('places rows and cells that have no names', async () => {
  const bytes = workbook(
    rowsXml(
      [
        ['a', 'b', 'c'],
        [1, null, 3],
        [4, 5, 6],
      ],
      { hasNames: false },
    ),
  );
  expect(cellsOf(await read(bytes)).map(String)).toEqual(['1,,3', '4,5,6']);
});

it('joins the runs of a text, however the XML is cut into pieces', async () => {
  const long = 'é&amp;'.repeat(30_000);
  const strings = `<si><r><t>a_x000D_</t></r><r><t>b</t></r><rPh><t>guide</t></rPh></si><si><t>${long}</t></si>`;
  const { texts } = await columnOf([typed('s', '<v>0</v>'), typed('s', '<v>1</v>'), long], { strings });
  expect(texts).toEqual(['a\rb', 'é&'.repeat(30_000), 'é&'.repeat(30_000)]);
});

it('names a stray cell in the last corner, and reads the table without it', async () => {
  const bytes = workbook(`${rowsXml([['a'], [1]])}<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>`);
  await expect(read(bytes)).rejects.toThrow(/10,000 columns.*row 1048576 has "7".*--skip-lines 1048576/);
  expect(cellsOf(await read(bytes, { skipLines: '1048576' }))).toEqual([['1']]);
});
