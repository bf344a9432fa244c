import { expect, it } from 'vitest';
import { check, fit } from '../../src/index.js';
import { serving, toCsv, workspace } from '../support/cli.js';
import { randomSource, range } from '../support/random.js';

const HIDDEN = ['--label-column', 'label'];

function month(seed, noise, shift = 0) {
  const random = randomSource(seed);
  return range(2000).map(() => {
    const amount = random.below(100) + shift;
    return { amount, label: Number(amount > 69 !== random.chance(noise)) };
  });
}

const [january, february] = [month(1, 0.05), month(2, 0.05)];
const { model } = await fit(january, { labelColumn: 'label', depth: 1 });
const files = { 'm.json': JSON.stringify(model), 't.csv': toCsv(february) };

it('prints how good the rule is, that it is provably worse, and what has drifted', async () => {
  const { run } = workspace({ ...files, 't.csv': toCsv(month(3, 0.3, 40)) });
  const { status, stdout } = await run(
    'check',
    'm.json',
    't.csv',
    ...HIDDEN,
    '--budget',
    '300',
    '--seed',
    '1',
    '--verbose',
  );
  expect(status).toBe(0);
  for (const words of [
    /^Verdict: Provably worse than when it was saved/,
    /wrong on about [23]\d%/,
    /error rate between [\d.]+% and [\d.]+%/,
    /is provably worse than when it was saved/,
    /"amount" has drifted/,
    /allow kδ/,
  ]) {
    expect(stdout).toMatch(words);
  }
  expect(stdout).not.toMatch(/best tree/);
});

it("prints the library's result as JSON", async () => {
  const { run } = workspace(files);
  const { json } = await run('check', 'm.json', 't.csv', ...HIDDEN, '--within', '0.04', '--seed', '1', '--json');
  expect(json()).toEqual(await check(model, february, { labelColumn: 'label' }, { within: 0.04, seed: 1 }));
  expect(json()).toMatchObject({ stopped: 'certified', worse: false, drift: [] });
});

it('keeps paid answers in a project, which a larger budget goes on from and another rule counts exactly', {
  tags: 'long',
}, async () => {
  const judge = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, row } = JSON.parse(line);
    require('fs').appendFileSync('asked.txt', id + '\\n');
    console.log(JSON.stringify({ id, label: row.label }));
  });`;
  const other = JSON.stringify({ ...model, tree: { ...model.tree, value: 50 } });
  const { run, read } = workspace({ ...files, 'judge.cjs': judge, 'other.json': other });
  const checked = async (saved, budget) =>
    (
      await run('check', saved, 't.csv', '--oracle', 'node judge.cjs', '--project', 'p', '--budget', budget, '--json')
    ).json();
  const [first, raised, second] = [
    await checked('m.json', '60'),
    await checked('m.json', '110'),
    await checked('other.json', '40'),
  ];
  expect(raised.answers.slice(0, 60)).toEqual(first.answers);
  expect([raised.asOf, raised.seed]).toEqual([110, first.seed]);
  expect(second).toMatchObject({ labels: 40, run: 2, runs: 2 });
  const asked = read('asked.txt').trim().split('\n');
  expect([asked.length, new Set(asked).size]).toEqual([150, 150]);
});

it('lets people answer on the page', { tags: 'long' }, async () => {
  const space = workspace(files);
  const { stop } = await serving(space, ['check', 'm.json', 't.csv', '--web', '--budget', '30']);
  await stop();
  const { stdout } = await space.run('next', '--project', 't.asktree', '--count', '99');
  expect(stdout.trim().split('\n').length).toBe(31);
});

it.each([
  [['m.json', 'bare.csv'], /no column "amount".*gone missing/],
  [['m.json', 't.csv', '--within', '5'], /--within must be a rate/],
  [['t.csv', 't.csv'], /not valid JSON/],
])('%j exits with 2', async (args, message) => {
  const { run } = workspace({ ...files, 'bare.csv': 'x,label\n1,0\n2,1\n' });
  const { status, stderr } = await run('check', ...args, ...HIDDEN);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

it("audit takes a model's costs, unless told otherwise, and estimates the rule's own rates", {
  tags: 'long',
}, async () => {
  const rare = range(2000).map((i) => ({ amount: i % 100, label: Number(i % 100 > 89 && i % 300 < 100) }));
  const costly = (await fit(rare, { labelColumn: 'label', depth: 1, falseNegativeCost: 16 })).model;
  const { run } = workspace({ 'm.json': JSON.stringify(costly), 't.csv': toCsv(rare) });
  const audit = async (...flags) =>
    (
      await run('audit', 't.csv', '--rule', 'm.json', ...HIDDEN, '--depth', '1', '--seed', '1', '--json', ...flags)
    ).json();
  const own = await audit('--check-share', '0.33');
  expect(own).toMatchObject({ audit: { verdict: 'certified' }, estimate: { recall: expect.closeTo(1, 1) } });
  expect(own.estimate.precision).toBeCloseTo(0.35, 1);
  expect(await audit('--false-negative-cost', '1')).toMatchObject({
    audit: { verdict: 'beaten' },
    tree: { prediction: 0 },
  });
});
