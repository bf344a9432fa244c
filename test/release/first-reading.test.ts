// The first release made each model, project and expected result here, from tables that later versions read otherwise.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { check, fit, learn, parseModel, predict } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { fingerprintOfTable } from '../../src/table/fingerprint.js';
import { workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const FOLDER = 'test/fixtures/reading-1';
const caseOf = (name) => {
  const read = (file) => readFileSync(`${FOLDER}/${name}/${file}`, 'utf8');
  const table = readdirSync(`${FOLDER}/${name}`).find((file) => file.startsWith('table.'));
  return {
    table,
    path: `${FOLDER}/${name}/${table}`,
    model: parseModel(read('fitted.json')),
    expected: JSON.parse(read('expected.json')),
  };
};
const copyOf = (name) => {
  const space = workspace();
  cpSync(`${FOLDER}/${name}`, space.dir, { recursive: true });
  return space;
};

async function readingOf(table) {
  let columns = [];
  const onColumns = (report) => {
    columns = report.map(({ name, kind, role }) => `${name} ${kind} ${role}`);
  };
  await fit(table, { labelColumn: 'label', depth: 1, onColumns });
  return { fingerprint: await fingerprintOfTable(table), columns, rows: range(6).map((id) => table.row(id)) };
}

describe.each(readdirSync(FOLDER))('%s', (name) => {
  const { table, path, model, expected } = caseOf(name);

  it('has the same cells, kinds and roles in version 1, and not in the latest', async () => {
    expect(await readingOf(await readTable(path, { readingVersion: 1 }))).toEqual(expected.reading);
    expect(await readTable(path).then(readingOf, String)).not.toEqual(expected.reading);
  });

  it('gets the same predictions from a released model', async () => {
    expect((await copyOf(name).run('predict', 'fitted.json', table)).stdout).toBe(expected.csv);
    const latest = await readTable(path).catch(() => readTable(path, { readingVersion: 1 }));
    expect(predict(model, latest).join('')).toBe(expected.predictions);
  });

  it('lets a stored run pass verify and go on', { tags: 'long' }, async () => {
    const { run } = copyOf(name);
    expect((await run('verify', 'half.json', table, '--project', 'project')).stdout).toContain('Verified');
    const { json, stderr } = await run('learn', table, '--label-column', 'label', '--project', 'project', '--json');
    expect(stderr).not.toContain('new run');
    expect(json()).toMatchObject(expected.end);
  });
});

it('a new project records the latest version, and keeps it', async () => {
  const { run, read } = copyOf('workbook');
  await run(
    'learn',
    'table.xlsx',
    '--label-column',
    'label',
    '--project',
    'new',
    '--budget',
    '12',
    '--out',
    'new.json',
  );
  expect(JSON.parse(read('new.json')).origin).toMatchObject({
    readingVersion: 2,
    project: { reading: { readingVersion: 2 } },
  });
  expect((await run('verify', 'new.json', '--project', 'new')).stdout).toContain('Verified');
});

it('a released project moves to the latest version when asked, with its answers', async () => {
  const { run } = copyOf('text');
  const args = ['learn', 'table.csv', '--label-column', 'label', '--project', 'project', '--budget', '12'];
  expect((await run(...args, '--reading-version', '2')).stderr).toMatch(/how cells are read.*12 earlier answers/);
  expect((await run('verify', 'half.json', 'table.csv', '--project', 'project')).stdout).toContain('Verified');
});

describe('a released model is measured on the table as it predicts', () => {
  const { path, model, expected } = caseOf('workbook');
  const mistakesIn = (table) =>
    range(table.rowCount).filter((id) => table.text(id, 'label') !== expected.predictions[id]).length;

  it('by the commands', { tags: 'long' }, async () => {
    const { run, read } = copyOf('workbook');
    const table = await readTable(path);
    const oracle = ['--label-column', 'label', '--seed', '1', '--json'];
    const checked = await run('check', 'fitted.json', 'table.xlsx', '--within', '0.001', ...oracle);
    expect(checked.json().estimate.errorRate).toBeCloseTo(mistakesIn(table) / table.rowCount, 9);
    await run('audit', 'table.xlsx', '--rule', 'fitted.json', '--out', 'audited.json', ...oracle);
    expect(JSON.parse(read('audited.json')).origin.readingVersion).toBe(1);
  });

  it('by the library', async () => {
    const table = await readTable(path);
    const { estimate } = await check(model, table, { labelColumn: 'label' }, { within: 0.001, seed: 1 });
    expect(estimate.errorRate).toBeCloseTo(mistakesIn(table) / table.rowCount, 9);
    const audited = await learn(table, { labelColumn: 'label' }, { audit: { model }, depth: 1, seed: 1 });
    expect(audited.model.origin.readingVersion).toBe(1);
  });
});
