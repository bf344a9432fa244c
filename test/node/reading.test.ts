import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { fit, predict, tableFromArrow, tableFromColumns, tableFromCsv, tableFromRows } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { toCsv, workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const ROWS = range(60).map((i) => ({
  zip: `00${501 + (i % 3)}`,
  big: `${9007199254740993n + BigInt(i)}`,
  price: i % 11 ? i * 1.25 : null,
  day: `2024-03-${10 + (i % 19)}`,
  city: ['Zürich', 'Málaga', 'Oslo'][i % 3],
  label: Number(i > 30 && i % 3 > 0),
}));
const CSV = toCsv(ROWS);
const rowsOf = (table) => range(table.rowCount).map((id) => table.row(id));
const jsonOf = (value) => JSON.stringify(value).replace(/"(\d{16})"/g, '$1');

async function duck(sql) {
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(sql);
  instance.closeSync();
}

const TYPED = `SELECT zip, big::DECIMAL(38, 0) AS big, price::DECIMAL(9, 2) AS price, day::DATE AS day, city, label::INT AS label`;
const parquetOf = async (dir, options = '') => {
  await duck(`COPY (${TYPED} FROM read_csv('${dir}/t.csv', all_varchar = true)) TO '${dir}/t.parquet' ${options}`);
  return readFileSync(`${dir}/t.parquet`);
};
const sheetOf = (rows) => [
  Object.keys(rows[0]).map((value) => ({ value })),
  ...rows.map((row) =>
    Object.entries(row).map(([name, value]) =>
      name === 'day' ? { value: new Date(value), format: 'dd/mm/yyyy' } : value === null ? null : { value },
    ),
  ),
];

describe('every format gives the same rows', () => {
  let inspectedCsv = null;

  it.each([
    ['CSV', () => CSV],
    ['TSV', () => CSV.replaceAll(',', '\t')],
    ['gzip', () => gzipSync(CSV)],
    ['Windows-1252', () => Buffer.from(CSV, 'latin1')],
    ['big-endian UTF-16', () => Buffer.from(`\uFEFF${CSV}`, 'utf16le').swap16()],
    ['a JSON list', () => jsonOf(ROWS)],
    ['JSON Lines, gzipped', () => gzipSync(ROWS.map(jsonOf).join('\r\n'))],
    ['JSON under a key', () => jsonOf({ count: 60, items: ROWS })],
    ['JSON columns', () => jsonOf(Object.fromEntries(Object.keys(ROWS[0]).map((k) => [k, ROWS.map((row) => row[k])])))],
    ['Parquet', (dir) => parquetOf(dir)],
    ['Parquet with zstd', (dir) => parquetOf(dir, '(COMPRESSION zstd)')],
    ['xlsx below a title', () => writeXlsx([[{ value: 'Report' }], [], ...sheetOf(ROWS)]).toBuffer()],
  ])('%s, from a file and from standard input', async (_, make) => {
    const { dir, write, run, start } = workspace({ 't.csv': CSV });
    const bytes = await make(dir);
    write('table', bytes);
    expect(rowsOf(await readTable(`${dir}/table`))).toEqual(ROWS);
    const piped = start(['inspect', '-', '--json']);
    piped.child.stdin.end(bytes);
    const kinds = ({ columns }) => columns.map(({ name, kind, role, range }) => [name, kind, role, range]);
    inspectedCsv ??= (await run('inspect', 't.csv', '--json')).json();
    expect(kinds((await piped.done).json())).toEqual(kinds(inspectedCsv));
  });

  it('typed arrays and Arrow, in the library', async () => {
    const columns = {
      x: Float32Array.from(range(40)),
      n: BigInt64Array.from(range(40), BigInt),
      c: range(40).map((i) => 'ab'[i % 2]),
    };
    const y = Uint8Array.from(range(40), (i) => Number(i > 12 && i % 2));
    const { model, mistakes } = await fit({ ...columns, y }, { labelColumn: 'y' });
    expect(mistakes).toBe(0);
    expect(predict(model, arrow.tableFromArrays(columns))).toEqual(y);
    expect(rowsOf(tableFromArrow(arrow.tableFromArrays(columns)))).toEqual(rowsOf(tableFromColumns(columns)));
    const when = arrow.vectorFromArray([new Date('2024-05-06T07:08:09Z'), null], new arrow.TimestampMicrosecond());
    expect(rowsOf(tableFromArrow(new arrow.Table({ when })))).toEqual([
      { when: '2024-05-06T07:08:09Z' },
      { when: null },
    ]);
    expect(() => tableFromColumns({ a: [1], b: [1, 2] })).toThrow('Column "b" has 2 values, but the first has 1');
  });

  it('typed arrays with NaN, infinities and −0 read and predict as objects do', async () => {
    const x = Float64Array.of(-Infinity, -0, NaN, 1, 2, Infinity);
    const rows = Array.from(x, (value) => ({ x: value }));
    expect(tableFromColumns({ x }).column('x')).toEqual(tableFromRows(rows).column('x'));
    const { model } = await fit({ x, y: [1, 1, 1, 0, 0, 0] }, { labelColumn: 'y' });
    for (const input of [{ x }, { X: x }, rows]) expect([...predict(model, input)]).toEqual([1, 1, 1, 0, 0, 0]);
  });

  it('picks a sheet, and says which', async () => {
    const sheets = [ROWS.slice(0, 5), ROWS].map((rows, i) => ({ data: sheetOf(rows), sheet: ['Sample', 'All'][i] }));
    const path = `${workspace({ 'b.xlsx': await writeXlsx(sheets).toBuffer() }).dir}/b.xlsx`;
    expect((await readTable(path)).notes[0]).toMatch(/sheet "Sample".*--sheet/);
    for (const sheet of ['all', '2']) expect((await readTable(path, { sheet })).rowCount).toBe(60);
    await expect(readTable(path, { sheet: 'Q3' })).rejects.toThrow('The sheets are "Sample", "All"');
  });
});

it('keeps the text and the value of any written number', () => {
  const written = fc.stringMatching(/^-?\d{1,12}(\.\d{1,12})?$/);
  fc.assert(
    fc.property(fc.array(written, { minLength: 1 }), (cells) => {
      const table = tableFromCsv(['x', ...cells].join('\n'), { types: { x: 'number' }, decimal: 'point' });
      expect(cells.map((_, id) => table.text(id, 'x'))).toEqual(cells);
      expect([...table.column('x').values]).toEqual(cells.map((cell) => Number(cell) + 0));
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe('doubt names the line, the column and the option', () => {
  const numbers = range(30).map((i) => `${i + 1},a`);
  it.each([
    [['01/02/2024,a', '03/04/2024,b'], /"x", "01\/02\/2024" on line 2.*--date-order/, ['--date-order', 'dmy'], 2],
    [['"1,234",a', '"2,500",b'], /"x", "1,234" on line 2.*--decimal/, ['--decimal', 'point'], 2],
    [[...numbers, '465,Total'], /Line 32 looks like totals: column "y".*--totals skip/, ['--totals', 'skip'], 30],
    [
      [...numbers, 'x,y', '5,b'],
      /Line 32 repeats the header.*"x".*--repeated-headers/,
      ['--repeated-headers', 'skip'],
      31,
    ],
    [
      [...numbers, 'pending,b'],
      /"x" holds numbers, but line 32 has "pending".*--missing/,
      ['--missing', 'pending'],
      31,
    ],
    [['1,a', '2', '3,b'], /Line 3 has 1 cell.*column "y".*--short-rows/, ['--short-rows', 'pad'], 3],
  ])('%j', async (lines, message, option, rows) => {
    const { run } = workspace({ 't.csv': ['x,y', ...lines].join('\n') });
    expect(await run('inspect', 't.csv')).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    const settled = await run('inspect', 't.csv', ...option, '--json');
    expect([settled.status, settled.json().rows]).toEqual([0, rows]);
  });

  it('announces a late value that retypes a column', async () => {
    const { run } = workspace({ 't.csv': ['x', ...range(5000).map((i) => i % 9), '007'].join('\n') });
    expect((await run('inspect', 't.csv')).stdout).toContain('not read as numbers, since line 5002 has "007"');
  });
});

it.each([
  ['a cut gzip', () => gzipSync(CSV).subarray(0, 90), 'gzip data is damaged'],
  ['a cut Parquet file', async (dir) => (await parquetOf(dir)).subarray(0, 300), 'parquet'],
  ['an old Excel file', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old Excel file'],
  ['broken JSON', () => '{"a": 1}\n{"a": }\n', 'line 2 is not valid JSON'],
  ['too many columns', () => `${range(10_001).map((i) => `c${i}`)}\n`, 'more than 10,000 columns'],
  ['an endless cell', () => `a,b\n1,"${'x'.repeat(11e6)}`, 'line 2 has more than 10,000,000 characters'],
])('refuses %s', async (_, make, message) => {
  const { dir, write } = workspace({ 't.csv': CSV });
  write('bad', await make(dir));
  await expect(readTable(`${dir}/bad`)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

describe('predict', () => {
  const train = range(40).map((i) => ({ size: i / 2, kind: 'abd'[i % 3], y: Number(i > 20 && i % 3 === 1) }));
  const modelFile = async () => JSON.stringify((await fit(tableFromRows(train), { labelColumn: 'y' })).model);

  it('prints rows before its input has ended, and reports unseen categories', async () => {
    const { child, done } = workspace({ 'm.json': await modelFile() }).start(['predict', 'm.json', '-']);
    child.stdin.write(`KIND,code,size\n${'b,00501,15.50\n'.repeat(200_000)}`);
    await new Promise((wake) => child.stdout.once('data', wake));
    child.stdin.end('c,9007199254740993,15\n');
    const { stdout, stderr } = await done;
    expect(
      stdout === `KIND,code,size,prediction\n${'b,00501,15.50,1\n'.repeat(200_000)}c,9007199254740993,15,0\n`,
    ).toBe(true);
    expect(stderr).toMatch(/"kind".* 1 row, such as "c"/);
  });

  it('does not change notation in mid-stream', async () => {
    const { run } = workspace({
      'm.json': await modelFile(),
      't.csv': `kind;size\n${'b;15,5\n'.repeat(200_000)}${'b;1.5\n'.repeat(90_000)}`,
    });
    expect(await run('predict', 'm.json', 't.csv')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('line 200002'),
    });
  });

  it('gives a late JSON key its column, and numbers the rows of later row groups', { tags: 'long' }, async () => {
    const lines = `${'{"kind":"b","size":15}\n'.repeat(60_000)}{"kind":"a","size":1,"late":"x"}`;
    const { dir, run } = workspace({ 'm.json': await modelFile(), 't.jsonl': lines });
    expect((await run('predict', 'm.json', 't.jsonl')).stdout).toMatch(
      /^kind,size,late,prediction\nb,15,,1\n.*a,1,x,0\n$/s,
    );
    const query = `SELECT 'b' AS kind, if(i = 70000, 'big', (i % 20)::TEXT) AS size FROM range(80000) t(i)`;
    await duck(`COPY (${query}) TO '${dir}/t.parquet' (ROW_GROUP_SIZE 10000)`);
    expect((await run('predict', 'm.json', 't.parquet')).stderr).toContain('record 70001 has "big"');
  });
});
