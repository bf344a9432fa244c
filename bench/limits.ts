import { closeSync, openSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { strToU8, zipSync } from 'fflate';
import { measureCli } from './run-cli.js';
import { type Bench, printHeader, printRow } from './suite.js';

const BAD_INPUT = 2;

type Writer = (path: string) => void | Promise<void>;

const listOf = (length: number, textOf: (i: number) => string, separator: string): string =>
  Array.from({ length }, (_, i) => textOf(i)).join(separator);
const text =
  (make: () => string | Uint8Array): Writer =>
  (path) =>
    writeFileSync(path, make());

function repeated(head: string, line: string, lines: number): Writer {
  return (path) => {
    const file = openSync(path, 'w');
    const perBlock = Math.ceil(1e6 / line.length);
    const block = Buffer.from(line.repeat(perBlock));
    writeSync(file, head);
    for (let written = 0; written < lines; written += perBlock) writeSync(file, block);
    closeSync(file);
  };
}

function workbook(rows: string): Uint8Array {
  const parts = {
    'xl/workbook.xml': '<workbook><sheets><sheet name="a" r:id="1"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': '<r><Relationship Id="1" Type="worksheet" Target="sheet.xml"/></r>',
    'xl/sheet.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}

const SMALL_SHEET = `<row><c t="str"><v>x</v></c></row>${listOf(20, (i) => `<row><c><v>${i}</v></c></row>`, '')}`;
const wideCsv = (columns: number): string => `${listOf(columns, (i) => `c${i}`, ',')}\n`;
const ones = (columns: number): string => `${listOf(columns, () => '1', ',')}\n`;

const TABLES: Record<string, Writer> = {
  'xlsx with a cell at XFD1048576': text(() =>
    workbook(`${SMALL_SHEET}<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`),
  ),
  'xlsx that unpacks to 501 MB': text(() => workbook(' '.repeat(501e6))),
  'JSON Lines with 9,000 keys, one a row': text(() => listOf(20_000, (i) => `{"k${i % 9000}":1}`, '\n')),
  'JSON Lines with 20,000 keys': text(() => listOf(20_000, (i) => `{"k${i}":1}`, '\n')),
  'JSON with a cell nested 100,000 deep': text(() => `[{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}]`),
  'CSV with 10,001 columns': repeated(wideCsv(10_001), ones(10_001), 1000),
  'CSV with a million columns': repeated(wideCsv(1e6), ones(1e6), 10),
  'CSV with 51 million rows': repeated('x\n', '1\n', 51e6),
  'CSV with 510 million cells': repeated(wideCsv(1000), ones(1000), 510_000),
  'CSV with a quote that never closes': repeated('x,y\n"', '1,2\n', 25e6),
  'CSV of 1.6 GB': (path) => {
    writeFileSync(path, `x,y\n${'1,2\n'.repeat(1e6)}`);
    truncateSync(path, 1.6e9);
  },
  'gzip of 1.6 GB': text(() => gzipSync(Buffer.alloc(1.6e9, `${'x'.repeat(99)}\n`), { level: 1 })),
  'Parquet with 51 million rows': async (path) => {
    const duckdb = await (await DuckDBInstance.create()).connect();
    await duckdb.run(`COPY (SELECT 1 AS x FROM range(51000000)) TO '${path}' (FORMAT parquet)`);
  },
};

function deepModel(depth: number): string {
  const split = '{"column":"x","op":"<=","value":1,"missing":"no","yes":{"prediction":0},"no":';
  const tree = `${split.repeat(depth)}{"prediction":1}${'}'.repeat(depth)}`;
  return `{"format":"asktree-model","version":1,"tree":${tree},"columns":[{"name":"x","kind":"number"}],"missing":[],"labelNames":["0","1"],"origin":{}}`;
}

/** What it takes to refuse an input that is past a limit, from the start of the process. */
export async function timeRefusals({ scratch, only }: Bench): Promise<void> {
  const path = join(scratch, 'input');
  const cases: [name: string, write: Writer, args: string[]][] = [
    ...Object.entries(TABLES).map(([name, write]): [string, Writer, string[]] => [name, write, ['inspect', path]]),
    ['a model nested 3,000 deep', text(() => deepModel(3000)), ['export', path, '--format', 'sql']],
  ];
  printHeader('Input', 'Seconds', 'CPU seconds', 'MB', 'Message');
  for (const [name, write, args] of cases.filter(([name]) => only.test(name))) {
    await write(path);
    const { seconds, cpuSeconds, megabytes, result } = measureCli(args, 'ignore', BAD_INPUT);
    printRow(name, seconds.toFixed(1), cpuSeconds.toFixed(1), Math.ceil(megabytes), result.trim().slice(0, 120));
  }
}
