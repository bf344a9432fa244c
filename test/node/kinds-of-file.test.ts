import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { fit, tableFromCsv } from '../../src/index.js';
import { LineCounter } from '../../src/node/file-size.js';
import { readBatches } from '../../src/node/read-table.js';
import { readTable } from '../../src/node.js';
import { workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const read = (bytes, options, name = 't') => readTable(`${workspace({ [name]: bytes }).dir}/${name}`, options);
const lines = (header, lineOf, rows = 30) => `${[header, ...range(rows).map(lineOf)].join('\n')}\n`;

async function parquetOf(query) {
  const path = `${workspace().dir}/t.parquet`;
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${query}) TO '${path}'`);
  instance.closeSync();
  return readFileSync(path);
}

describe('stray quotes', () => {
  it.each(['\t', ','])('are refused with both lines, and can be kept as text: %j', (delimiter) => {
    const titles = { 3: '"Open', 9: 'Pipe of 12"' };
    const text = lines(`title${delimiter}year`, (i) => `${titles[i] ?? 'Paper'}${delimiter}${1990 + i}`);
    expect(() => tableFromCsv(text)).toThrow(/opens on line 5 and closes on line 11.*--quotes literal/);
    const table = tableFromCsv(text, { quotes: 'literal' });
    expect([table.rowCount, table.text(3, 'title')]).toEqual([30, '"Open']);
    expect(tableFromCsv(text, { quotes: 'enclosing' }).rowCount).toBe(24);
  });

  it('are not seen in prose that spans lines', () => {
    expect(tableFromCsv(lines('id,text,label', (i) => `${i},"Dear A, hello\nyours, B",1`)).rowCount).toBe(30);
  });
});

describe('a second header', () => {
  it.each([
    ['Which plan?,Would you renew?', (i) => `${'ab'[i % 2]},${i % 3 ? 'yes' : 'no'}`, '2'],
    ['kg,cm', (i) => `${i},${i % 7}`, '2'],
    ['Your age,Start\n{"ImportId":"a"},{"ImportId":"b"}', (i) => `${i % 9},2024-01-${10 + (i % 9)}`, '2,3'],
  ])('is named: %j', (second, lineOf, skipLines) => {
    const text = lines(`a,b\n${second}`, lineOf);
    expect(() => tableFromCsv(text)).toThrow(
      new RegExp(`Line 2 looks like a second header.*--skip-lines ${skipLines} `),
    );
    expect(tableFromCsv(text, { skipLines }).rowCount).toBe(30);
    expect(tableFromCsv(text, { headerLine: 1 }).rowCount).toBeGreaterThan(30);
  });

  it('is not a first row with rare or missing values', () => {
    expect(tableFromCsv(lines('unit,title\nBoard,Chair', (i) => `${'ab'[i % 2]},${'cd'[i % 2]}`)).rowCount).toBe(31);
    expect(tableFromCsv(lines('a,b\n?,n/a', (i) => `${i},${i % 3}`)).rowCount).toBe(31);
  });
});

describe('spaces', () => {
  it('separate cells, lined up or in quotes', () => {
    const table = tableFromCsv(
      lines('  width  city  label', (i) => `${String(i * 7).padStart(7)}  "San José"  ${i % 2} \r`),
    );
    expect([table.row(2), table.notes.length]).toEqual([{ width: 14, city: 'San José', label: 0 }, 1]);
  });

  it.each([
    ['engine size', (i) => `${900 + i} CC`],
    ['date of birth', (i) => `${1 + (i % 28)} May 1990`],
    ['net amount', (i) => `${i + 1} 500`],
    ['full name', (i) => `Ann Lee${i}`],
  ])('do not cut the one column %s', (name, lineOf) => {
    const table = tableFromCsv(lines(name, lineOf));
    expect(table.columnNames).toEqual([name]);
    expect(() => table.text(0, 'label')).toThrow('add --delimiter " "');
  });
});

it.each([
  ['% about\n\n@RELATION parts\n@attribute a numeric\n@data\n1\n', 'ARFF'],
  ['1 1:0.5 3:2\n-1 2:1e-3\n', 'LIBSVM'],
  ['<html><table></table></html>', 'XML or HTML'],
  ['| a | b |\n|---|--:|\n| 1 | 2 |\n', 'Markdown'],
  ['```json\n[{"a": 1}]\n```\n', 'code fence'],
  ['// exported today\n[{"a": 1}]\n', 'JSON below a comment'],
  [' a | b\n---+---\n 1 | 2\n(1 row)\n', 'psql --csv'],
  ['+---+---+\n| a | b |\n+---+---+\n', 'mysql --batch'],
  ['"a" "b"\n"1" 5 0\n"2" 6 1\n', 'write.table'],
  ['$FL2@(#) SPSS DATA FILE', 'SPSS'],
])('names the format of %j', async (text, format) => {
  await expect(read(text)).rejects.toThrow(format);
});

it("finds the rows inside an API's envelope, unless there are several lists", async () => {
  const records = [{ a: 1 }, { a: 2 }];
  const table = await read(JSON.stringify({ ok: true, result: { total: 2, records } }));
  expect([table.row(1), table.notes]).toEqual([{ a: 2 }, ['The rows are those under "result.records".']]);
  await expect(read(JSON.stringify({ result: { fields: records, records } }))).rejects.toThrow('several tables');
  expect((await read(JSON.stringify({ 0: { items: records }, 1: { items: [] } }))).columnNames).toEqual(['items']);
});

describe('Parquet', () => {
  it('keeps text, times and the fields of a struct', async () => {
    const query = `SELECT ['1', '1.0', '1.10'][i + 1] AS version, TIME '17:05:00' + i * INTERVAL 1 SECOND AS at, {'n': i} AS data FROM range(3) t(i)`;
    const table = await read(await parquetOf(query));
    expect(table.columnNames.map((name) => `${name} ${table.column(name).type.kind}`)).toEqual([
      'version category',
      'at time',
      'data.n number',
    ]);
    expect(table.row(1)).toEqual({ version: '1.0', at: '17:05:01', data: { n: 1 } });
  });

  /** Thrift writes a count of 61 as these bytes: the file's first, then the column's, and last the group's. */
  const withCount = async (which, rows) => {
    const bytes = await parquetOf('SELECT i::INT AS x FROM range(61) t(i)');
    const footer = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
    const mark = Buffer.of(0x16, 2 * 61);
    bytes[(which === 'file' ? bytes.indexOf(mark, footer) : bytes.lastIndexOf(mark)) + 1] = 2 * rows;
    return bytes;
  };

  it.each([0, 5, 63])('counts its rows itself if the footer says %i', async (rows) => {
    expect((await read(await withCount('file', rows))).rowCount).toBe(61);
  });

  it.each([5, 63])('refuses a group that says %i and holds 61', async (rows) => {
    await expect(read(await withCount('group', rows))).rejects.toThrow(`a group of ${rows} rows has 61 values`);
  });
});

describe('a table that is mostly gaps', () => {
  const diagonal = (keys) =>
    range(keys)
      .map((i) => `{"k${i}":${i}}\n`)
      .join('');

  it('is read whole while it is small', async () => {
    const table = await read(diagonal(300));
    const cells = range(300).flatMap((id) => table.columnNames.map((name) => table.text(id, name)));
    expect(cells).toEqual(range(90_000).map((i) => (i % 301 ? '' : String(i / 301))));
  });

  it('is refused before it is built', async () => {
    await expect(read(diagonal(9000))).rejects.toThrow('9,000 rows and 9,000 columns, but only 9,000 cells');
    await expect(read(diagonal(10_001))).rejects.toThrow('more than 10,000 columns');
  });
});

it('refuses by its last bytes a gzip file that says it holds too much', async () => {
  const bytes = gzipSync(
    lines('a', (i) => i, 1e6),
    { level: 0 },
  );
  bytes.writeUInt32LE(2e9, bytes.length - 4);
  await expect(read(bytes)).rejects.toThrow('more than 1.5 GB of text');
});

it.each([1, 40])('counts the rows of a file without reading it, with %i columns', (columns) => {
  const row = range(columns).join(',');
  const special = { 7: ' ,;', 50: '', 120: `"a\n${row}\n"` };
  const bytes = Buffer.from(lines(row, (i) => special[i] ?? row, 200));
  for (const size of [7, 500, bytes.length]) {
    const counter = new LineCounter();
    const counts = range(Math.ceil(bytes.length / size)).map((i) =>
      counter.add(bytes.subarray(i * size, (i + 1) * size)),
    );
    expect(counts.at(-1)).toBe(199);
  }
});

it('gives a wide table fewer rows a batch', async () => {
  const { dir } = workspace({
    t: lines(
      range(1000)
        .map((i) => `c${i}`)
        .join(),
      () => '1,'.repeat(1000),
      2500,
    ),
  });
  const sizes = [];
  for await (const { rowCount } of readBatches(`${dir}/t`, { totals: 'keep' }, 20_000)) sizes.push(rowCount);
  expect([sizes.length, sizes.reduce((a, b) => a + b)]).toEqual([3, 2500]);
});

it('predict prints each row as it was, also if some batches lack a nested key', { tags: 'long' }, async () => {
  const { model } = await fit(
    range(9).map((n) => ({ data: { n }, y: Number(n > 4) })),
    { labelColumn: 'y' },
  );
  const { run } = workspace({
    'm.json': JSON.stringify(model),
    't.jsonl': `${'{"data":{"m":1}}\n'.repeat(30_000)}{"data":{"n":2}}\n`,
    't.csv': 'data.n,note\r\n8.50, a\r\n1,\r\n',
  });
  const { stdout } = await run('predict', 'm.json', 't.jsonl');
  expect(stdout === `data,prediction\n${'"{""m"":1}",1\n'.repeat(30_000)}"{""n"":2}",0\n`).toBe(true);
  expect((await run('predict', 'm.json', 't.csv')).stdout).toBe('data.n,note,prediction\n8.50," a",1\n1,,0\n');
});
