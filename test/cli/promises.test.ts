import { expect, it } from 'vitest';
import { toCsv, workspace } from '../support/cli.js';
import { randomSource, range } from '../support/random.js';

const { uniform } = randomSource(1);
const TABLE = toCsv(range(2000).map((x) => ({ x, label: Number(uniform() < (x - 800) / 400) })));
const LEARN = ['learn', 't.csv', '--label-column', 'label', '--class', 'thresholds', '--seed', '1', '--project', 'p'];

it('goes on in a project, and gives one standing in status, verify and the report', { tags: 'long' }, async () => {
  const { run, read } = workspace({ 't.csv': TABLE });
  const promise = ['--max-error', '0.02', '--defer'];
  const short = await run(...LEARN, ...promise, '--budget', '8');
  expect(short.stderr).toMatch(/takes about \d+ labels even for a rule with no mistakes/);
  expect(short.stdout).toMatch(/The bill: \d labels so far/);
  const result = (await run(...LEARN, ...promise, '--budget', '800', '--out', 'm.json', '--json')).json();
  expect(result).toMatchObject({
    stopped: 'certified',
    promise: { kind: 'error', target: 0.02, met: true },
    certificate: { factor: null, excessRate: null },
  });
  const { tree, certificate, deferredRows, rowsToAsk, labels } = result;
  expect((await run('status', 'p', '--json')).json()).toMatchObject({
    ...{ tree, certificate, deferredRows, rowsToAsk, labels },
    promise: result.promise,
    certified: true,
  });
  const bill = `${labels} labels so far + ${rowsToAsk} rows still to ask`;
  expect((await run('status', 'p')).stdout).toContain(bill);
  expect((await run('verify', 'm.json', '--project', 'p')).stdout).toMatch(/^Verified.*Promise met/s);
  await run('report', 'm.json', '--out', 'r.html');
  expect(read('r.html')).toContain(bill);
  expect(read('r.html')).toMatch(/The ladder.*estimates.*--max-error 0.02 --defer/s);
});

it('counts known labels in the bill, and leaves skips out of a precision in so many words', {
  tags: 'long',
}, async () => {
  const rows = range(2000).map((x) => ({ x, label: x % 4 ? Number(x >= 1000) : '' }));
  const { run } = workspace({ 't.csv': toCsv(rows), 'k.csv': 'id,label\n1,0\n1999,1\n' });
  const learn = (...flags) => run(...LEARN.slice(0, -2), '--budget', '200', ...flags);
  const { stdout } = await learn('--max-error', '0.05', '--defer', '--known', 'k.csv');
  const [labels, left, calls] = /bill: 2 known labels \+ (\S+) labels so far \+ (\S+) rows? still to ask = (\S+)/
    .exec(stdout)
    .slice(1)
    .map((figure) => Number(figure.replace(',', '')));
  expect(calls).toBe(2 + labels + left);
  expect((await learn('--min-precision', '0.8')).stdout).toMatch(
    /Precision .*leave out the rows that would be skipped/s,
  );
});

it('does not verify a model whose promise was changed', { tags: 'long' }, async () => {
  const { run, read, write } = workspace({ 't.csv': TABLE });
  await run(...LEARN, '--min-precision', '0.9', '--budget', '150', '--out', 'm.json');
  const model = JSON.parse(read('m.json'));
  model.origin.promise.target = 0.99;
  write('m.json', JSON.stringify(model));
  const { status, stderr } = await run('verify', 'm.json', '--project', 'p');
  expect([status, /differs in promise/.test(stderr)]).toEqual([1, true]);
});
