import { describe, expect, it } from 'vitest';
import { fit, predict, tableFromCsv, tableFromRows } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { readLabels } from '../../src/table/labels.js';
import { workspace } from '../support/cli.js';
import { randomSource, range } from '../support/random.js';

const rowsOf = (table) => range(table.rowCount).map((id) => table.row(id));
const column = (cells, options) =>
  tableFromCsv(['x\tn', ...cells.map((cell) => `${cell}\t1`)].join('\n'), options).column('x');

async function columnsOf(table, options = {}) {
  const columns = [];
  await fit(table, { labelColumn: 'y', ...options, onColumns: (report) => columns.push(...report) });
  return Object.fromEntries(columns.map(({ name, kind, role }) => [name, `${kind} ${role}`]));
}

describe('CSV', () => {
  const clean = [
    { name: 'Zoë, J', size: 1234.5 },
    { name: 'B', size: null },
  ];

  it.each([
    ['plain', 'name,size\n"Zoë, J",1234.5\nB,\n'],
    ['CRLF and a BOM', '\uFEFFname,size\r\n"Zoë, J","1234.5"\r\nB,NA'],
    ['mixed line ends', 'name,size\r\n"Zoë, J",1234.5\nB,NULL\r\n'],
    ['old Mac line ends', 'name,size\r"Zoë, J",1234.5\rB,?\r'],
    ['semicolons and decimal commas', 'name;size\nZoë, J;1.234,5\nB;\n'],
    ['tabs and units', 'name\tsize\nZoë, J\t$1,234.50\nB\t-\n'],
    ['a title, blank rows and spaces', 'Report,\n\n name , size \n"Zoë, J", 1234.5 \n,\nB,\n\n'],
  ])('reads the same with %s', (_, csv) => expect(rowsOf(tableFromCsv(csv))).toEqual(clean));

  it('keeps the text of every cell, across chunks', () => {
    const cells = range(60_000).map((i) => (i % 1000 ? ` ${i}.50 and some more` : `two\r\nlines "${i}"`));
    const table = tableFromCsv(`a,b\n${cells.map((cell) => `"${cell.replaceAll('"', '""')}",x\n`).join('')}`);
    expect(range(table.rowCount).map((id) => table.text(id, 'a'))).toEqual(cells);
  });

  it.each([
    ['', 'The table is empty'],
    ['a,b\n', 'a header but no rows'],
    ['a,b\n"x\ny",2\n\n3\n', 'Line 5 has 1 cell, but the header has 2'],
    ['a,b\n1,2\n1,2,3\n', 'Line 3 has 3 cells'],
    ['a,b\n1,2\n"3,4\n5,6\n', 'Line 3 has a quoted cell that is not closed'],
    ['a,a\n1,2\n', 'two columns named "a"'],
  ])('refuses %j', (csv, message) => expect(() => tableFromCsv(csv)).toThrow(message));

  it('reads a file in pieces as it does a string, and names a late line', { tags: 'long' }, async () => {
    const csv = `a,b\r\n${range(150_000)
      .map((i) => `"é€ ${i}\n""x""",${i}\r\n`)
      .join('')}`;
    const { dir } = workspace({ 'big.csv': csv, 'short.csv': `${csv}1\n`, 'open.csv': `${csv}"1,2\n` });
    const textOf = (table) =>
      range(table.rowCount)
        .map((id) => table.text(id, 'a') + table.text(id, 'b'))
        .join();
    expect(textOf(await readTable(`${dir}/big.csv`)) === textOf(tableFromCsv(csv))).toBe(true);
    await expect(readTable(`${dir}/short.csv`)).rejects.toThrow('Line 300002 has 1 cell');
    await expect(readTable(`${dir}/open.csv`)).rejects.toThrow('Line 300002 has a quoted cell');
  });

  it('recognises the usual encodings, and otherwise says what is wrong', async () => {
    const { dir } = workspace({
      'wide.csv': Buffer.from('\uFEFFname\nZoë €\n', 'utf16le'),
      'legacy.csv': Buffer.from('name\nZo\xeb \x80\n', 'latin1'),
      'late.csv': Buffer.from(`name\n${'Zoe\n'.repeat(400_000)}Zo\xeb\n`, 'latin1'),
    });
    expect((await readTable(`${dir}/wide.csv`)).text(0, 'name')).toBe('Zoë €');
    expect((await readTable(`${dir}/legacy.csv`)).text(0, 'name')).toBe('Zoë €');
    expect((await readTable(`${dir}/late.csv`, { encoding: 'windows-1252' })).text(400_000, 'name')).toBe('Zoë');
    await expect(readTable(`${dir}/late.csv`)).rejects.toThrow(/not all of it is UTF-8.*--encoding/);
    await expect(readTable(`${dir}/absent.csv`)).rejects.toThrow('no such file');
  });
});

describe('columns', () => {
  it.each([
    [['1', '-2.5', '3e2', '', 'inf', '-0'], 'number', [1, -2.5, 300, NaN, Number.MAX_VALUE, 0]],
    [['1,5', '2'], 'number', [1.5, 2]],
    [['12%', '7.5 %'], 'number', [12, 7.5]],
    [['TRUE', 'no', ''], 'boolean', [1, 0, NaN]],
    [['1970-01-02', '1970-01-01T01:00:00+01:00', 'Jan 1, 1970 1:00 PM'], 'date', [86_400_000, 0, 46_800_000]],
    [['02/01/1970', '13/01/1970'], 'date', [86_400_000, 12 * 86_400_000]],
    [['b', ' a', 'NA', '?'], 'category', [2, 1, NaN, 0]],
    [['EU', 'NA'], 'category', [0, 1]],
    [['00501', '10001'], 'category', [0, 1]],
  ])('reads %j as %s', (cells, kind, values) => {
    expect(column(cells)).toEqual(
      expect.objectContaining({ type: expect.objectContaining({ kind }), values: Float64Array.from(values) }),
    );
    expect(column(cells).problem).toBeUndefined();
  });

  it.each([
    [['1,234', '5,678'], /"1,234" on line 2 .* --decimal/, { decimal: 'point' }],
    [['01/02/2024', '03/04/2024'], /line 2 .* --date-order/, { dateOrder: 'dmy' }],
    [[...range(9), 'lots'], /line 11 has "lots".*--missing/, { missing: ['lots'] }],
    [
      [...range(9).map((day) => `2024-02-2${day}`), '2024-02-30'],
      /line 11 has "2024-02-30"/,
      { types: { x: 'category' } },
    ],
  ])('names what is in doubt in %j, and the way out', (cells, message, wayOut) => {
    expect(column(cells).problem).toMatch(message);
    expect(column(cells, wayOut).problem).toBeUndefined();
  });

  it('reads plain numbers to the very double that Number gives', () => {
    const random = randomSource(1);
    const cells = range(9000).map(() => ((random.uniform() - 0.5) * 10 ** random.below(9)).toFixed(random.below(12)));
    cells.splice(0, 5, '-0', '5.', '-.5', '', '-');
    const expected = cells.map((cell) => (/\d/.test(cell) ? Number(cell) + 0 : NaN));
    expect([...column(cells).values]).toEqual(expected);
  });

  const people = range(40).map((i) => ({
    userId: 1000 + i,
    income: 1000 + 17 * i,
    code: `k${i}`,
    bio: `Person number ${i}`,
    city: ['Oslo', 'Rome'][i % 2],
    joined: new Date(2020, 0, i),
    planet: 'Earth',
    y: i > 20,
  }));

  it('splits on distinct numbers, but not on ids or free text', async () => {
    expect(await columnsOf(people)).toEqual({
      userId: 'number id',
      income: 'number feature',
      code: 'category id',
      bio: 'category text',
      city: 'category feature',
      joined: 'date feature',
      planet: 'category constant',
      y: 'boolean label',
    });
  });

  it('finds a column whatever its case, unless that is ambiguous', () => {
    const table = tableFromCsv('Size,ab,AB\n1,2,3\n');
    expect(table.text(0, 'size')).toBe('1');
    expect(() => table.text(0, 'Ab')).toThrow('There is no column');
  });

  it('lets features override the guess', async () => {
    expect(await columnsOf(people, { features: ['userId', 'code'] })).toMatchObject({
      userId: 'number feature',
      code: 'category feature',
      income: 'number ignored',
    });
    await expect(columnsOf(people.map(({ bio, y }) => ({ bio, y })))).rejects.toThrow('No column is left to split on');
  });

  it('minds a doubtful column only if it is used', async () => {
    const table = tableFromCsv('x,when,y\n1,01/02/2024,0\n2,03/04/2024,1\n');
    await expect(columnsOf(table)).rejects.toThrow('--date-order');
    expect(await columnsOf(table, { ignore: ['when'] })).toMatchObject({ x: 'number feature' });
    expect(table.row(0).when).toBe('01/02/2024');
  });

  it('hands an oracle codes and huge ids unchanged, and objects as they were', () => {
    const table = tableFromCsv('zip,id,ok,answer,__proto__\n00501,9007199254740993,true,Yes,1\n');
    expect(JSON.stringify(table.row(0))).toBe(
      '{"zip":"00501","id":"9007199254740993","ok":true,"answer":"Yes","__proto__":1}',
    );
    expect(tableFromRows(people).row(3)).toBe(people[3]);
  });

  it('never mistakes the numbers of objects for text in another notation', () => {
    const table = tableFromRows([
      { a: 1.234, b: '1,5', c: 1e18 },
      { a: 2.345, b: '2,5', c: 2e18 },
    ]);
    expect(['a', 'b', 'c'].map((name) => table.column(name).values[0])).toEqual([1.234, 1.5, 1e18]);
  });

  it('splits on dates, and reads a new table in the notation of the old one', async () => {
    const { model, tree } = await fit(tableFromCsv('day,y\n20/12/2023,0\n15/01/2024,1\n'), { labelColumn: 'y' });
    expect(tree).toMatchObject({ op: '<=', value: '2024-01-01' });
    expect([...predict(model, tableFromCsv('day\n01/02/2024\n02/01/2023\n'))]).toEqual([1, 0]);
  });
});

describe('labels and weights', () => {
  const labels = (cells, positive) => {
    const { labelOf, names } = readLabels(tableFromRows(cells.map((y) => ({ y }))), 'y', { positive });
    return [cells.map((_, id) => labelOf(id)), names];
  };

  it('reads the usual spellings, and any two values', () => {
    expect(labels(['Yes', 'no', 'TRUE', '1.0', '', '0'])[0]).toEqual([1, 0, 1, 1, null, 0]);
    expect(labels([1, -1])).toEqual([
      [1, 0],
      ['-1', '1'],
    ]);
    expect(labels(['spam', 'ham'])).toEqual([
      [1, 0],
      ['ham', 'spam'],
    ]);
    expect(labels(['a', 'b', 'c'], 'b')).toEqual([
      [0, 1, 0],
      ['not b', 'b'],
    ]);
  });

  it('refuses three values, and a positive value that is not there', () => {
    expect(() => labels([0, 1, 2])).toThrow('must hold two label values, but has 3: "0", "1", "2"');
    expect(() => labels(['a', 'b'], 'c')).toThrow('has no value "c"');
  });

  it.each([['-1'], [''], ['heavy']])('refuses the weight %j', async (weight) => {
    const table = tableFromCsv(`x,w,y\n1,1,0\n2,${weight},1\n`);
    await expect(fit(table, { labelColumn: 'y', weightColumn: 'w' })).rejects.toThrow('line 3');
  });
});
