import { expect, it } from 'vitest';
import { check, fit, predict } from '../../src/index.js';
import { toCsv, workspace } from '../support/cli.js';
import { slanted } from '../support/fill.js';
import { ratesOf } from '../support/promises.js';
import { range } from '../support/random.js';
import { tickets } from '../support/tickets.js';

/** A score that is nearly the label, which the rule does not read. */
const ROWS = slanted(5000).map((row) => ({ ...row, score: row.label + 1.05 * row.z }));
const ORACLE = { labelColumn: 'label' };
const { model } = await fit(ROWS, { ...ORACLE, depth: 1, features: ['x'] });
const widthOf = ([low, high]) => high - low;
const holds = ([low, high], rate) => low <= rate && rate <= high;

it("a guide narrows a check's intervals, which still hold", { tags: 'long' }, async () => {
  const truth = ratesOf(ROWS, predict(model, ROWS));
  const options = { budget: 300, seed: 1 };
  const plain = await check(
    model,
    ROWS.map(({ x, label }) => ({ x, label })),
    ORACLE,
    options,
  );
  const guided = await check(model, ROWS, ORACLE, { ...options, guide: ['score'] });
  for (const name of ['errorRate', 'precision', 'recall']) {
    expect([name, holds(guided.certificate[name], truth[name])]).toEqual([name, true]);
    expect(widthOf(guided.certificate[name])).toBeLessThan(0.75 * widthOf(plain.certificate[name]));
    expect(Math.abs(guided.estimate[name] - truth[name])).toBeLessThan(0.04);
  }
  expect(guided).toMatchObject({ labels: 300, stopped: 'budget', worse: false });
});

it('it ends once the interval is narrow enough, and a larger budget never widens it', { tags: 'long' }, async () => {
  const options = { guide: ['score'], seed: 1 };
  const { stopped, certificate, labels } = await check(model, ROWS, ORACLE, { ...options, within: 0.04 });
  expect([stopped, widthOf(certificate.errorRate) <= 0.08, labels < 400]).toEqual(['certified', true, true]);
  const first = await check(model, ROWS, ORACLE, { ...options, budget: 100 });
  const second = await check(model, ROWS, ORACLE, { ...options, earlierBudgets: [100], budget: 200 });
  expect(second.answers.slice(0, 100)).toEqual(first.answers);
  expect(second.certificate.errorRate.every((end) => holds(first.certificate.errorRate, end))).toBe(true);
  expect(widthOf(second.certificate.errorRate)).toBeLessThan(widthOf(first.certificate.errorRate));
});

it('with every row answered, its rates are exact, with weights, costs and skips too', async () => {
  const rows = range(120).map((id) => ({ ...ROWS[id], w: id % 4, label: id % 7 ? ROWS[id].label : null }));
  const calls = predict(model, rows);
  const { certificate } = await check(model, rows, ORACLE, {
    guide: ['score'],
    budget: 500,
    weightColumn: 'w',
    falseNegativeCost: 3,
  });
  const cost =
    rows.reduce(
      (total, { w, label }, id) => total + (label === null || label === calls[id] ? 0 : w * (label ? 3 : 1)),
      0,
    ) / rows.reduce((total, { w, label }) => total + (label === null ? 0 : w), 0);
  for (const [name, rate] of Object.entries({ ...ratesOf(rows, calls), costRate: cost }))
    expect([name, holds(certificate[name], rate), widthOf(certificate[name]) < 1e-6]).toEqual([name, true, true]);
});

it('the command takes a table to teach from, with many classes, in a project', { tags: 'long' }, async () => {
  const space = workspace({ 't.csv': toCsv(tickets(1000, 0.1)), 'old.csv': toCsv(tickets(300)) });
  const labels = ['--label-column', 'team'];
  await space.run('fit', 'old.csv', ...labels, '--multiclass', '--out', 'm.json');
  const { stdout, status } = await space.run(
    'check',
    'm.json',
    't.csv',
    ...labels,
    '--teach',
    'old.csv',
    '--budget',
    100,
    '--project',
    'p',
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/Error rate +between.*Class +Precision +Recall/s)]);
  expect((await space.run('status', 'p', '--json')).json().certificate.classes).toHaveLength(4);
});
