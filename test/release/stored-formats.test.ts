// The fixtures were written by the release that introduced each format. They never change.
import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fit, formatTree, parseAnyModel, parseModel, predict } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { workspace } from '../support/cli.js';

const table = await readTable('test/fixtures/mail.csv');
const labelOf = (id) => Number(table.text(id, 'verdict') === 'spam');
const json = readFileSync('test/fixtures/model-1.json', 'utf8');

describe('a model of version 1', () => {
  it('opens whole, and predicts as it did', () => {
    const model = parseModel(json);
    expect(model).toEqual(JSON.parse(json));
    expect([...predict(model, table)]).toEqual(Array.from({ length: table.rowCount }, (_, id) => labelOf(id)));
    expect(formatTree(model)).toContain('predict 1 (spam)');
  });

  it('takes an unseen category for no match, and names a column that it lacks', () => {
    expect([...predict(parseModel(json), [{ kind: 'new', size: 900, seen: '2025-01-01' }])]).toEqual([1]);
    expect(() => predict(parseModel(json), [{ kind: 'a' }])).toThrow('There is no column "size"');
  });

  it.each([
    [{ version: 99 }, 'Upgrade it'],
    [{ format: 'other' }, 'not an asktree model'],
    [{ tree: { prediction: 2 } }, 'damaged at tree'],
    [{ columns: [] }, 'a column that it does not list'],
  ])('is refused with %o', (change, message) => {
    expect(() => parseModel({ ...JSON.parse(json), ...change })).toThrow(message);
  });
});

it('a model of version 2 opens whole, and predicts as it did', () => {
  const stored = readFileSync('test/fixtures/model-2.json', 'utf8');
  const row = { arrived: '18:30', engine: '2000 CC', age: '45-54', pressure: 80 };
  const changes = [{}, { arrived: '08:30' }, { engine: '900 CC' }, { age: '<25' }, { pressure: 0 }];
  const rows = changes.map((change) => ({ ...row, ...change }));
  expect(parseModel(stored)).toEqual(JSON.parse(stored));
  expect([...predict(parseModel(stored), rows)]).toEqual([1, 0, 0, 0, 0]);
});

it('a new model has version 3, and names no way of reading', async () => {
  const { model } = await fit(table, { labelColumn: 'verdict', positive: 'spam', depth: 1 });
  expect(model.version).toBe(3);
  expect(model.origin).not.toHaveProperty('readingVersion');
});

it('a graph model of version 1 opens whole, and predicts as it did', () => {
  const stored = JSON.parse(readFileSync('test/fixtures/graph-model-1.json', 'utf8'));
  const rows = [
    { lto: true, opt: 'O3', jobs: 1 },
    { lto: false, opt: 'O3', jobs: 8 },
    { lto: false, opt: 'O2', jobs: 9 },
    { lto: true, opt: 'O0', jobs: 9 },
  ];
  expect(parseAnyModel(stored)).toEqual(stored);
  for (const exact of [true, false])
    expect([...predict({ ...stored, rule: { ...stored.rule, exact } }, rows)]).toEqual([1, 0, 1, 0]);
});

it('a project of version 1 opens with all its answers, and goes on', { tags: 'long' }, async () => {
  const { dir, run } = workspace({ 'mail.csv': readFileSync('test/fixtures/mail.csv') });
  cpSync('test/fixtures/project-1', `${dir}/p`, { recursive: true });
  const answers = readFileSync('test/fixtures/project-1-answers.csv', 'utf8');
  // The last column is newer than the fixture.
  const stored = async () => (await run('status', 'p', '--answers', '-')).stdout.replace(/,[^,\r\n]*$/gm, '');
  expect(await stored()).toBe(answers);
  const { status, json } = await run(
    ...'learn mail.csv --project p --label-column verdict --budget none --json'.split(' '),
  );
  expect([status, json().stopped]).toEqual([0, 'certified']);
  expect((await stored()).startsWith(answers)).toBe(true);
});
