import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { instance } from '@viz-js/viz';
import Database from 'libsql';
import * as ort from 'onnxruntime-web';
import { describe, expect, it } from 'vitest';
import { exportModel, reportOf } from '../../src/export.js';
import { fit, learn, predict, tableFromCsv } from '../../src/index.js';
import { answersInSql, awkwardCases, STANDARD_SQL } from '../support/awkward-models.js';
import { workspace } from '../support/cli.js';
import { gridRows, range } from '../support/random.js';

const CASES = awkwardCases(40);
const EXPECTED = CASES.map(({ expected }) => expected);
const withAsk = (answers, ask) => answers.map((answer) => answer ?? ask);
const IN_CODE = EXPECTED.map((answers) => withAsk(answers, 'ask'));
const filesOf = (cases, format, extension) =>
  Object.fromEntries(cases.map(({ model }, i) => [`rule${i}.${extension}`, exportModel(model, { format })]));

/** Compiles each rule under strict settings, and runs it on its rows. */
function inTypeScript(cases) {
  const files = filesOf(cases, 'typescript', 'mts');
  const { dir } = workspace(files);
  execFileSync(
    resolve('node_modules/.bin/tsc'),
    ['--strict', '--noUnusedLocals', '--target', 'es2020', ...Object.keys(files)],
    { cwd: dir, stdio: 'inherit' },
  );
  return Promise.all(cases.map(async ({ rows }, i) => rows.map((await import(`${dir}/rule${i}.mjs`)).predict)));
}

function inPython(cases) {
  const cell = (value) => {
    if (value instanceof Date) return `datetime.fromisoformat("${value.toISOString().replace('Z', '+00:00')}")`;
    if (typeof value === 'number') return `float("${value}")`;
    return typeof value === 'string' ? JSON.stringify(value) : { true: 'True', false: 'False', null: 'None' }[value];
  };
  const dict = (row) => `{${Object.entries(row).map(([name, value]) => `${cell(name)}: ${cell(value)}`)}}`;
  const lines = cases.map(
    ({ rows }, i) => `import rule${i}\nprint([rule${i}.predict(row) for row in [${rows.map(dict)}]])`,
  );
  const { dir } = workspace({
    ...filesOf(cases, 'python', 'py'),
    'main.py': `from datetime import datetime\n${lines.join('\n')}`,
  });
  const output = execFileSync('python3', ['-W', 'error', 'main.py'], { cwd: dir, encoding: 'utf8', stdio: 'pipe' });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line.replaceAll("'", '"')));
}

describe("gives predict's answer on every row", () => {
  it('of cases that tell forms apart', () => {
    expect(EXPECTED.filter((answers) => new Set(answers).size >= 2).length).toBeGreaterThan(30);
    expect(EXPECTED.filter((answers) => new Set(answers).size >= 3).length).toBeGreaterThan(4);
    expect(EXPECTED.filter((answers) => answers.includes(31)).length).toBeGreaterThan(2);
  });

  it('in standard SQL, on both of these', async () => {
    const rows = range(60).map((i) => ({
      x: i % 7 ? i / 10 : null,
      c: ['a', "b'", null][i % 3],
      y: Number(i > 33 !== (i % 3 === 1)),
    }));
    const { model } = await fit(rows, { labelColumn: 'y' });
    const each = {
      columns: [
        { name: 'x', kind: 'number' },
        { name: 'c', kind: 'category' },
      ],
      rows,
    };
    const [sqlite, duckdb] = [new Database(':memory:'), await (await DuckDBInstance.create()).connect()];
    for (const query of [
      (sql) => (sql.startsWith('SELECT') ? sqlite.prepare(sql).raw().all() : sqlite.exec(sql)),
      async (sql) => (await duckdb.runAndReadAll(sql)).getRows(),
    ])
      expect(await answersInSql(each, exportModel(model, { format: 'sql' }), { ...STANDARD_SQL, query })).toEqual([
        ...predict(model, rows),
      ]);
  });

  it('in TypeScript', async () => expect(await inTypeScript(CASES)).toEqual(IN_CODE));

  it('in Python', () => expect(inPython(CASES)).toEqual(IN_CODE));

  it('in onnxruntime', { tags: 'long' }, async () => {
    ort.env.wasm.numThreads = 1;
    for (const { model, columns, rows, expected } of CASES) {
      const session = await ort.InferenceSession.create(exportModel(model, { format: 'onnx' }));
      const feed = (name) => {
        const cells = rows.map((row) => row[name]);
        if (columns.find((column) => column.name === name)?.kind === 'category')
          return new ort.Tensor(
            'string',
            cells.map((cell) => cell ?? ''),
          );
        return new ort.Tensor(Float64Array.from(cells, (cell) => Number(cell ?? NaN)));
      };
      const outputs = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, feed(name)])));
      expect(Array.from(Object.values(outputs)[0].data, Number)).toEqual(withAsk(expected, -1));
    }
  });

  it('in code, also on the text of a file, and otherwise not at all', { tags: 'long' }, async () => {
    const lines = range(80).map(
      (i) => `${i % 9 ? `${i},5 €` : '-'};${13 + (i % 15)}/0${1 + (i % 9)}/2024 10:30;${Number(i > 40 && i % 9 > 3)}`,
    );
    const table = tableFromCsv(['price;day;y', ...lines].join('\n'));
    const { model } = await fit(table, { labelColumn: 'y' });
    expect(model.columns).toMatchObject([{ decimal: 'comma' }, { dateOrder: 'dmy' }]);
    const rows = range(80).map((id) => ({ price: table.text(id, 'price'), day: table.text(id, 'day') }));
    for (const run of [inTypeScript, async (cases) => inPython(cases)]) {
      expect(await run([{ model, rows }])).toEqual([[...predict(model, table)]]);
      await expect(run([{ model, rows: [{ ...rows[1], price: 'cheap' }] }])).rejects.toThrow('Cannot read');
    }
  });
});

describe('for people', () => {
  const model = JSON.parse(readFileSync('test/fixtures/model-1.json', 'utf8'));

  it('rules say where a missing value goes', async () => {
    const rows = [1, 2, 3, 4, null].map((x) => ({ x, y: x > 2 ? 'spam' : 'ham' }));
    expect(exportModel((await fit(rows, { labelColumn: 'y' })).model, { format: 'rules' })).toBe(
      'IF (x <= 2 or missing) THEN 0 (ham)\nIF x > 2 THEN 1 (spam)\n',
    );
  });

  it('Graphviz draws any text, and an XML parser reads our SVG, as text', { tags: 'long' }, async () => {
    const graphviz = await instance();
    const textOf = (svg) =>
      execFileSync(
        'python3',
        ['-c', 'import sys, xml.etree.ElementTree as x; print(*x.parse(sys.stdin).getroot().itertext())'],
        { input: svg, encoding: 'utf8' },
      );
    for (const each of CASES.slice(0, 6)) {
      const drawn = graphviz.renderString(exportModel(each.model, { format: 'graphviz' }), { format: 'svg' });
      for (const svg of [drawn, exportModel(each.model, { format: 'svg' })])
        expect(textOf(svg)).toMatch(/<b>no<\/b>|yes & "more"/);
    }
  });

  it('Mermaid labels hold no markup', () => {
    for (const each of CASES) {
      for (const line of exportModel(each.model, { format: 'mermaid' })
        .trim()
        .split('\n')
        .slice(1)
        .filter((line) => !/^ {2}classDef label\d+ [\w:#,]+$/.test(line)))
        expect(line).toMatch(/^ {2}n\d+(\["([^"<>`\\]|<br>)*"\](:::label\d+)?| -->(\|(yes|no)\|)? n\d+)$/);
    }
  });

  it('a leaf that asks says so, in a colour of its own', () => {
    const { model } = CASES[5];
    const leaves = JSON.stringify(model.tree).split('"ask"').length - 1;
    expect(exportModel(model, { format: 'rules' }).match(/ THEN ask$/gm)).toHaveLength(leaves);
    for (const [format, leaf] of Object.entries({
      graphviz: /label="ask", fillcolor="#fff6c2"/g,
      mermaid: /"ask"\]:::label255/g,
      svg: /fill="#fff6c2"[^>]*><text[^>]*>ask</g,
    }))
      expect(exportModel(model, { format }).match(leaf)).toHaveLength(leaves);
    expect(exportModel(model, { format: 'mermaid' })).toContain('classDef label255 fill:#fff6c2');
  });

  it('an approximate rule says so', () => {
    for (const format of ['rules', 'graphviz', 'mermaid', 'svg']) {
      expect(exportModel(CASES[3].model, { format })).toContain('approximates');
      expect(exportModel(CASES[2].model, { format })).not.toContain('approximates');
    }
  });

  it('the report gives intervals that hold the true rates, and the rows in each leaf', async () => {
    const rows = gridRows(20, 0.05).map(({ label, ...row }) => ({ ...row, '<script>': Object.values(row)[0], label }));
    const { model: learned } = await learn(rows, { labelColumn: 'label' }, { seed: 1, budget: 400 });
    const page = reportOf(learned);
    const calls = predict(learned, rows);
    const tally = (call, label) => rows.filter((row, i) => calls[i] === call && row.label === label).length;
    const truths = {
      'Error rate': (tally(0, 1) + tally(1, 0)) / rows.length,
      Precision: tally(1, 1) / (tally(1, 1) + tally(1, 0)),
      Recall: tally(1, 1) / (tally(1, 1) + tally(0, 1)),
    };
    for (const [name, truth] of Object.entries(truths)) {
      const [, low, high] = new RegExp(`${name}</th><td>between ([\\d.]+)% and ([\\d.]+)%`).exec(page);
      expect([low <= 100 * truth, 100 * truth <= high, high - low < 50]).toEqual([true, true, true]);
    }
    const leaves = [...page.matchAll(/>([\d,]+) rows?<\/text>/g)].map(([, n]) => Number(n.replace(',', '')));
    expect(leaves.reduce((a, b) => a + b)).toBe(rows.length);
    expect(page).not.toMatch(/<script|src=|href=/);
  });

  it.each([
    [['--format', 'pdf'], '--format must be one of rules, sql'],
    [['--format', 'python', '--dialect', 'duckdb'], '--dialect must be left out'],
  ])('the command refuses %j', async (flags, message) => {
    const { run } = workspace({ 'm.json': JSON.stringify(model) });
    expect(await run('export', 'm.json', ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
