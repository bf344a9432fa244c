import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit, predict, tableFromCsv } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { withoutColumns } from '../../src/oracle/hidden.js';
import { toCsv, workspace } from '../support/cli.js';
import { randomSource, range } from '../support/random.js';

const read = (bytes, options) => readTable(`${workspace({ t: bytes }).dir}/t`, options);
const leavesOf = (tree) => ('prediction' in tree ? 1 : leavesOf(tree.yes) + leavesOf(tree.no));
async function columnsOf(rows, options = {}) {
  const columns = [];
  await fit(rows, { labelColumn: 'y', depth: 1, ...options, onColumns: (report) => columns.push(...report) });
  return Object.fromEntries(columns.map((column) => [column.name, column]));
}

describe('text', () => {
  it.each(['\ufffd', '\0'])('may hold %j', async (odd) => {
    const table = await read(`text,y\nhello ${odd} there,1\nhello again,1\nbye,0\nbye now,0\n`);
    expect([table.rowCount, table.text(0, 'text')]).toEqual([4, `hello ${odd} there`]);
  });

  it('is refused if a late byte is no UTF-8, and read once its encoding is named', async () => {
    const bytes = Buffer.from(`city\n${'Oslo\n'.repeat(250_000)}Zürich\n`, 'latin1');
    await expect(read(bytes)).rejects.toThrow('--encoding windows-1252');
    expect((await read(bytes, { encoding: 'windows-1252' })).text(250_000, 'city')).toBe('Zürich');
  });

  it('may be UTF-32', async () => {
    const bytes = Uint32Array.from('\ufeffcity,n\nZürich,1\n', (c) => c.codePointAt(0));
    expect((await read(new Uint8Array(bytes.buffer))).row(0)).toEqual({ city: 'Zürich', n: 1 });
  });
});

describe('a first line', () => {
  const sentence = (i) => `The lamp next to the desk was broken on day ${i}.`;
  it.each([
    (i) => `${sentence(i)}\t${i % 2}\tk${'abcdefg'[i % 7]}x${i}`,
    (i) => `${i % 3 ? 'ham' : 'spam'}\tcall ${i} now`,
    (i) => sentence(i),
    (i) => `2024-01-${10 + (i % 19)}\tu${i}`,
  ])('that is like the rows is doubted: %#', (lineOf) => {
    const text = range(40).map(lineOf).join('\n');
    expect(() => tableFromCsv(text)).toThrow('--header-line 0');
    expect(tableFromCsv(text, { headerLine: 0 }).rowCount).toBe(40);
  });

  it.each([
    'text\tlabel',
    '0\t1',
    'What did you think of the room that you had?\tstars',
    'Say in a few words what was wrong\tstars',
  ])('is a header: %j', (header) => {
    expect(tableFromCsv([header, ...range(40).map((i) => `${sentence(i)}\t${i % 2}`)].join('\n')).rowCount).toBe(40);
  });
});

it.each(["'one; two'", "'one\ntwo; three'", "'it''s; so'"])('single quotes are named, and then read: %j', (cell) => {
  const text = `topic;body;n\na;plain;1\nb;${cell};2\nc;say "hi";3\n`;
  expect(() => tableFromCsv(text)).toThrow('--quotes single');
  const table = tableFromCsv(text, { quotes: 'single' });
  expect([table.rowCount, table.text(1, 'body'), table.text(2, 'body')]).toEqual([
    3,
    cell.slice(1, -1).replace("''", "'"),
    'say "hi"',
  ]);
});

it.each([
  ['4,7', '7'],
  ['4 7', '7'],
  ['joy|anger', 'anger'],
  [['joy', 'anger'], 'anger'],
  ["['joy', 'anger']", 'anger'],
])('a cell with several labels is refused: %j', async (cell, positive) => {
  const rows = [positive, cell, 'other'].map((y, x) => ({ x, y }));
  await expect(fit(rows, { labelColumn: 'y', positive })).rejects.toThrow('hold several labels');
});

it('hashes are ids, by their name or their spread, and times and amounts are not', async () => {
  const { uniform, below } = randomSource(1);
  const rows = range(200).map((i) => ({
    _task_hash: below(1e6),
    signed: Math.floor(2 ** 32 * (uniform() - 0.5)),
    seconds: 1.7e9 + below(1e7),
    cents: Math.floor(2 ** (31 * uniform())),
    y: i % 2,
  }));
  expect(Object.values(await columnsOf(rows)).map(({ role }) => role)).toEqual([
    'id',
    'id',
    'feature',
    'feature',
    'label',
  ]);
});

it('a column that gives one of several classes away gets a warning', async () => {
  const rows = range(90).map((i) => ({
    size: i % 7,
    complaint: i % 3 ? null : ['price', 'wait'][i % 2],
    y: ['angry', 'glad', 'calm'][i % 3],
  }));
  const { size, complaint } = await columnsOf(rows, { positive: 'angry' });
  expect([size.note, complaint.note]).toEqual([
    undefined,
    expect.stringContaining('its blanks repeat which rows are "angry"'),
  ]);
});

it.each([(xs) => xs, JSON.stringify, (xs) => `{${xs}}`])('a short vector is named as one: %#', async (cellOf) => {
  const rows = range(30).map((i) => ({ v: cellOf([i / 7, -i / 3, 0.5]), x: i % 5, y: i % 2 }));
  expect((await columnsOf(rows)).v.role).toBe('vector');
  await expect(columnsOf(rows, { features: ['v'] })).rejects.toThrow('--guide "v"');
});

it.each(['楼下的豆浆太难吃', 'ラーメンがおいしい', 'อาหารอร่อย'])(
  'short text without spaces is free text: %s',
  async (text) => {
    const rows = range(30).map((i) => ({ review: text + i, y: i % 2 }));
    await expect(columnsOf(rows)).rejects.toThrow(/free text.*--text "review"/);
  },
);

describe('a path into a list', () => {
  const rows = range(30).map((i) => ({ x: i % 4, marks: [{ by: i % 2, choices: [i % 4 > 1 ? 'ok' : 'bad'] }] }));

  it('may hold the labels, and its list is then no feature', async () => {
    const { mistakes, model } = await fit(rows, { labelColumn: 'marks.0.choices.0' });
    expect([mistakes, model.origin.features]).toEqual([0, ['x']]);
    expect(withoutColumns(rows[0], ['marks.0.choices'])).toEqual({ x: 0, marks: [{ by: 0 }] });
  });

  it('may be split on, also in Python', async () => {
    const { model } = await fit(
      rows.map((row, i) => ({ ...row, y: i % 2 })),
      { labelColumn: 'y', features: ['marks.0.by'] },
    );
    const program = `${exportModel(model, { format: 'python' })}\nprint([predict(row) for row in ${JSON.stringify(rows.slice(0, 2))}])`;
    expect([...predict(model, rows.slice(0, 2))]).toEqual([0, 1]);
    expect(spawnSync('python3', { input: program, encoding: 'utf8' }).stdout).toBe('[0, 1]\n');
  });
});

it('predict prints every cell of a long file, also of the columns that it does not read', async () => {
  const rows = range(45_000).map((i) => ({ Note: i % 9 ? `n${i}` : '"a, b"', x: i % 100, z: `${i}.50` }));
  const { model } = await fit(
    range(100).map((x) => ({ X: x, y: Number(x > 49) })),
    { labelColumn: 'y' },
  );
  const { run } = workspace({ 't.csv': toCsv(rows), 'm.json': JSON.stringify(model) });
  const expected = toCsv(rows.map((row) => ({ ...row, prediction: Number(row.x > 49) })));
  for (const flags of [[], ['--escape-formulas']])
    expect((await run('predict', 'm.json', 't.csv', ...flags)).stdout === expected).toBe(true);
});

it('a tree on one column has a leaf for each stretch of a label', async () => {
  for (const seed of range(20)) {
    const { below } = randomSource(seed);
    const cuts = [...new Set(range(2 + below(4)).map(() => 1 + below(59)))];
    const rows = range(60).map((x) => ({ x, y: cuts.filter((cut) => cut <= x).length % 2 }));
    const { mistakes, model } = await fit(rows, { labelColumn: 'y', depth: 3 });
    expect([mistakes, leavesOf(model.tree)]).toEqual([0, cuts.length + 1]);
  }
});

it.each([
  [
    '--oracle',
    "for line in sys.stdin: q = json.loads(line); print(json.dumps(dict(id=q['id'], label=q['row']['city'] == 'Z\\xfcrich')), flush=True)",
  ],
  ['--oracle-each', "print(int(json.load(sys.stdin)['city'] == 'Z\\xfcrich'))"],
])('%s reaches a Python that reads the ANSI code page', async (flag, code) => {
  const space = workspace({
    't.csv': toCsv(['Zürich', 'Oslo', 'Zürich'].map((city) => ({ city }))),
    'o.py': `import json, sys\n${code}`,
  });
  const { json } = await space.runWith(
    { PYTHONIOENCODING: 'cp1252' },
    'learn',
    't.csv',
    flag,
    'python3 o.py',
    '--json',
  );
  expect(
    json()
      .answers.map(({ label }) => label)
      .sort(),
  ).toEqual([0, 1, 1]);
});
