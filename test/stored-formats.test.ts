// The fixtures were written by the release that introduced each format. They never change.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readAnswers } from '../src/cli/answers-file.js';
import { formatTree, parseModel, predict } from '../src/index.js';
import { readTable } from '../src/node.js';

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

it('an answers file of version 1 opens whole', async () => {
  const answers = await readAnswers('test/fixtures/answers-1.csv', table);
  expect(answers).toEqual(JSON.parse(json).origin.answers.map((answer) => ({ ...answer, seed: 1, budget: 50 })));
});
