import { describe, expect, it } from 'vitest';
import { InputError, tableFromRows } from '../../src/index.js';
import { builtInClass, listClass } from '../../src/published/classes/index.js';
import { evaluate, everySplit, everyTree, toObjects, walk } from '../support/brute-force.js';
import { gridRows, randomFeatures, randomSource, range } from '../support/random.js';

const labelingsOf = (cls) =>
  range(cls.size).map((m) =>
    range(cls.table.rowCount)
      .map((id) => cls.label(m, id))
      .join(''),
  );
const line = (...xs) => xs.map((x) => ({ x }));

function expectRulesToFit(cls, rows) {
  const ofRules = range(cls.size).map((m) => rows.map((row) => walk(cls.rule(m), row)).join(''));
  expect(ofRules).toEqual(labelingsOf(cls));
}

function everyLineTree(features, depth, distinct, label, used = []) {
  if (depth === 0) return [label];
  const below = (split) =>
    everyLineTree(features, depth - 1, distinct, label, distinct ? [...used, split.feature] : []);
  const deeper = everySplit(features, used).flatMap((split) =>
    below(split).flatMap((rule) => [
      { split, left: rule, right: 1 - label },
      { split, left: 1 - label, right: rule },
    ]),
  );
  return [label, ...deeper];
}

describe('a class of your own', () => {
  it('keeps the first rule of each labeling', () => {
    const cls = listClass(line(1, 2, 3), new Set([0, 0.5, 1, 1.5, 3]), (cut, { x }) => x > cut);
    expect(labelingsOf(cls)).toEqual(['111', '011', '000']);
    expect(range(3).map((m) => cls.rule(m))).toEqual([0, 1, 3]);
  });

  it('tells rows apart beyond the first word', () => {
    expect(listClass(line(...range(70)), range(140), (rule, _, id) => id === rule % 70).size).toBe(70);
  });

  it.each([
    [[], () => 0, 'at least one rule'],
    [5, () => 0, 'rules must be a list or another iterable, got 5'],
    [[1], 'x', 'predict must be a function'],
    [[1], () => 'yes', 'got "yes" for rule 0 on row 0'],
    [Array(2e8), () => 0, 'about 200,000,000 rules on 2 rows'],
  ])('refuses bad input %#', (rules, predict, message) => {
    expect(() => listClass(line(1, 2), rules, predict)).toThrow(message);
  });
});

describe('the built-in classes', () => {
  it('has thresholds of one orientation, with missing values lowest and no cut within a tie', async () => {
    const rows = line(null, 1, 2, 2, 7);
    const cls = await builtInClass(rows, 'thresholds');
    expect(labelingsOf(cls)).toEqual(['11111', '01111', '00111', '00001', '00000']);
    expectRulesToFit(cls, rows);
  });

  it('has every interval, and the empty one', async () => {
    const rows = line(3, null, 1);
    const cls = await builtInClass(rows, 'intervals');
    expect(labelingsOf(cls)).toEqual(['000', '010', '011', '111', '001', '101', '100']);
    expectRulesToFit(cls, rows);
  });

  it.each(['trees', 'line-trees'])('has the %s that brute force finds', async (name) => {
    const random = randomSource(1);
    for (let trial = 0; trial < 40; trial++) {
      const size = 1 + random.below(12);
      const features = randomFeatures(random, size, 2, 3);
      const [depth, distinctFeatures] = [1 + random.below(2), random.chance(0.5)];
      const rules =
        name === 'trees'
          ? everyTree(features, depth, distinctFeatures)
          : [0, 1].flatMap((label) => everyLineTree(features, depth, distinctFeatures, label));
      const expected = new Set(
        rules.map((rule) =>
          range(size)
            .map((id) => evaluate(rule, features, id))
            .join(''),
        ),
      );
      const rows = toObjects(features, () => ({}));
      const cls = await builtInClass(rows, name, { depth, distinctFeatures });
      expect(labelingsOf(cls).sort()).toEqual([...expected].sort());
      expectRulesToFit(cls, rows);
    }
  });

  it('counts the trees of a grid', async () => {
    const options = { depth: 3, labelColumn: 'label' };
    expect((await builtInClass(gridRows(3, 0), 'trees', { ...options, distinctFeatures: true })).size).toBe(26_838);
    expect((await builtInClass(gridRows(3, 0), 'trees', options)).size).toBe(150_528);
  });

  it.each(['trees', 'line-trees', 'thresholds', 'intervals'])('states binned %s in true values', async (name) => {
    const rows = line(null, ...range(50));
    const cls = await builtInClass(rows, name, { bins: 4 });
    expect(cls.size).toBeLessThanOrEqual(2 ** 5);
    expectRulesToFit(cls, rows);
  });

  it('refuses a class that is too large, with its size and a way out', async () => {
    const table = tableFromRows(range(5000).map((x) => ({ x, y: (x * 37) % 5000 })));
    await expect(builtInClass(table, 'trees')).rejects.toThrow(/about \d\.\de\d+ rules on 5,000 rows.*--bins/);
    await expect(builtInClass(table, 'intervals', { features: ['x'] })).rejects.toThrow('about 13,000,000 rules');
    await expect(builtInClass(table, 'line-trees')).rejects.toThrow(InputError);
  });

  it('refuses a wrong name, column or member', async () => {
    await expect(builtInClass(line(1, 2), 'forests')).rejects.toThrow('name must be one of trees, thresholds');
    await expect(builtInClass(gridRows(2, 0), 'thresholds')).rejects.toThrow('Name one with --features');
    await expect(builtInClass(line('a', 'b'), 'intervals')).rejects.toThrow('"x" is a category column');
    const cls = await builtInClass(line(1, 2), 'thresholds');
    expect(() => cls.rule(3)).toThrow('from 0 to 2, got 3');
  });
});
