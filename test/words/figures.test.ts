// No figure flatters, and each sentence says which rows it is about.
import { describe, expect, it } from 'vitest';
import { describeRun } from '../../src/cli/describe-run.js';
import { describeProgress } from '../../src/cli/progress.js';
import { reportOf } from '../../src/export.js';
import { describePromiseElsewhere } from '../../src/goals/promise/words.js';
import { learn } from '../../src/index.js';
import { classTablesOf } from '../../src/words/classes.js';
import { coverageOf } from '../../src/words/proof.js';
import { range } from '../support/random.js';

const rows = range(2000).map((x) => ({ x, kind: `kind-${x % 3}` }));
const learned = await learn(rows, ({ x }) => x > 1400, { depth: 1, budget: 60, seed: 1 });
const certificate = { ...learned.certificate, errorRate: [0, 0.071], precision: [0.5, 1], recall: [0.6, 1] };
const withOrigin = (facts) => ({ ...learned.model, origin: { ...learned.model.origin, ...facts } });

/** The result, a line of progress and the report. */
function textsOf(facts) {
  const result = { ...learned, certificate, ...facts };
  return [describeRun(result, {}), describeProgress(result, {}), reportOf(withOrigin({ certificate, ...facts }))];
}

describe('a best guess', () => {
  const guesses = { errorRate: 0.0123, precision: 0.971, recall: 0.984 };
  const evidenceOf = (wrong) => ({
    errorRate: { rows: 50, wrong },
    precision: { rows: 14, wrong },
    recall: { rows: 15, wrong },
  });
  const GUESSED = /\b(1\.2|97|98)%/;

  it('gives way to the count and the bound, with under three mistakes behind it', () => {
    const [result, progress, report] = textsOf({ estimate: { ...guesses, evidence: evidenceOf(2) } });
    expect(result).toMatch(/Error rate +between 0% and 7.1% +2 of 50 random rows/);
    expect(result).toMatch(/Recall +between 60% and 100% +13 of 15 random rows/);
    expect(report).toContain('wrong on 2 of 50 random rows (at most 7.1% of all)');
    expect(report).toContain('finds 13 of 15 random rows that are 1 (at least 60% of all such)');
    expect(progress).toContain('2 of 50 random rows wrong');
    expect(report).toContain('<td>12 of 14 random rows</td>');
    for (const text of [result, progress, report]) expect(text).not.toMatch(GUESSED);
  });

  it('is shown where the count would be kinder by a mistake', () => {
    const [result, progress] = textsOf({
      estimate: { errorRate: 0.033, precision: 0.971, recall: 0.92, evidence: evidenceOf(0) },
    });
    expect(result).toMatch(
      /Error rate +between 0% and 7.1% +3.3%.*\n +Precision .* 14 of 14 random rows.*\n +Recall .* 92%/,
    );
    expect(progress).toContain('about 3.3% wrong');
  });

  it('is shown from three on', () => {
    for (const text of textsOf({ estimate: { ...guesses, evidence: evidenceOf(3) } }))
      expect(text).toMatch(/(about| ) 1\.2%/);
  });

  it.each([
    ['no evidence, as in an older model', guesses],
    ['no value', { errorRate: null, precision: null, recall: null, evidence: evidenceOf(5) }],
    ['no estimate at all', undefined],
  ])('is not shown with %s', (_, estimate) => {
    for (const text of textsOf({ estimate })) expect(text).not.toMatch(/about [\d.]+%|\b(1\.2|97|98)%|NaN|null/);
  });

  it("is left out of a class's cell that few random rows fell in", () => {
    const rates = { precision: [0.5, 1], recall: [0.5, 1] };
    const [byClass, confusions] = classTablesOf(
      {
        certificate: { errorRate: [0, 0.3], classes: [rates, rates, rates] },
        estimate: {
          classes: Array(3).fill({ precision: 0.9, recall: 0.9 }),
          confusion: [
            [0.4, 0.1, 0],
            [0.001, 0.3, 0],
            [0, 0, 0.199],
          ],
          evidence: { errorRate: { rows: 50, wrong: 5 } },
        },
      },
      ['a', 'b', 'c'],
    );
    expect(byClass.rows[0]).toEqual(['a', '(50–100%)', '90% (50–100%)']);
    expect(confusions.rows[1]).toEqual(['b', '–', '30%', '–']);
  });
});

it.each([
  [true, 'The rates leave out the rows that would be skipped'],
  [undefined, 'counts as no mistake, and the error rate still divides by all rows'],
])('says how skipped rows count, if leavesOutSkips is %s', (leavesOutSkips, words) => {
  const [result, , report] = textsOf({ skips: 9, certificate: { ...certificate, leavesOutSkips } });
  for (const text of [result, report]) {
    expect(text).toContain(words);
    expect(text).not.toMatch(/covers the rows/);
  }
});

it('tells failed rows from skips, and says what holds of them', () => {
  const [result, , report] = textsOf({ failed: 4 });
  for (const text of [result, report]) {
    expect(text).toMatch(/failed on 4 rows\. The intervals hold whatever.*Comparisons.*rows that the oracle answers/);
    expect(text).not.toMatch(/skip/);
  }
  const [promised] = coverageOf({ failed: 1, certificate: { ...certificate, excessRate: null, promiseMet: true } });
  expect(promised).toMatch(/intervals and the promise hold whatever the labels of such rows are\.$/);
});

it("says that a promise was for the model's own table, if it met one", () => {
  const [ofMet, ...others] = [true, false, undefined].map((met) =>
    describePromiseElsewhere(withOrigin({ promise: { kind: 'recall', target: 0.9, met } })),
  );
  expect(ofMet).toMatch(/recall of at least 90% was proven for the table that it was learned on.*asktree check/);
  expect(others).toEqual([undefined, undefined]);
});

describe('the report', () => {
  it('holds no cell or id that the rule does not test, unless examples are asked for', () => {
    const drift = [
      { column: 'kind', rows: 'equal', value: 'secret-category', before: 0.5, now: 0.1 },
      { column: 'x', rows: 'at most', value: 987.654, before: 0.5, now: 0.1 },
    ];
    const model = withOrigin({
      examples: [[{ id: 'secret-example', cells: { kind: 'secret-cell' } }], []],
      answers: [{ id: 'secret-answer', label: 1 }],
      known: [{ id: 'secret-known', label: 1 }],
      profile: [{ name: 'kind', missing: 0, shares: [['secret-profile', 1]] }],
      comparison: { drift, saved: null, worse: null },
      check: { model: learned.model, loss: {} },
    });
    model.columns = [...model.columns, { name: 'kind', kind: 'category', categories: ['secret-listed'] }];
    expect(reportOf(model)).toContain('has drifted');
    expect(reportOf(model)).not.toMatch(/secret|987\.654/);
    expect(reportOf(model, { examples: true })).toMatch(/secret-category.*987\.654.*secret-example.*secret-cell/s);
  });

  it('tells a leaf that defers from a class named "ask"', () => {
    const tree = { ...learned.tree, yes: { prediction: 'ask' }, no: { prediction: 1 } };
    const report = reportOf({ ...learned.model, tree, labelNames: ['tell', 'ask'] });
    expect(report).toMatch(/>ask<\/text>.*>1 \(ask\)<\/text>.*THEN ask\n.*THEN 1 \(ask\)/s);
  });
});
