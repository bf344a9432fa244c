// Each test types the flags that a result advises, and must end better off by all the labels.

import { describe, expect, it } from 'vitest';
import { parseModel, predict } from '../../src/index.js';
import { serving, toCsv, workspace } from '../support/cli.js';
import { answerMany } from '../support/page.js';
import { ratesOf } from '../support/promises.js';
import { randomSource, range } from '../support/random.js';

function table(size, rowOf) {
  const random = randomSource(size);
  return range(size).map(() => rowOf(random.below(1000), random.below(1000), random));
}

/** Runs `learn`, and gives what it said, the flags of its next step, and the true rates of its rule. */
function learning(rows) {
  const { run, read } = workspace({ 't.csv': toCsv(rows) });
  return async (...flags) => {
    const { stdout, stderr } = await run(
      'learn',
      't.csv',
      '--label-column',
      'label',
      '--seed',
      '1',
      '--out',
      'm.json',
      ...flags,
    );
    const next = /^Next: (.*)/m.exec(stdout)?.[1] ?? '';
    const model = parseModel(read('m.json'));
    const advised = [...next.matchAll(/(--[a-z-]+) ([\d.]*\d|note\b)/g)].flatMap(([, flag, value]) => [flag, value]);
    return { stdout, stderr, next, advised, ...model.origin, ...ratesOf(rows, [...predict(model, rows)]) };
  };
}

const WORDS = range(12).map((i) => `topic${'abcdefghijkl'[i]}`);
const NOTES = table(2000, (x, y, { pick, below }) => {
  const word = pick(WORDS);
  const filler = range(7).map(() => `w${'abcdefghijklmnopqrstuvwxyz'[below(26)]}`);
  return { x, note: `please ${word} ${filler.join(' ')} ${y}`, label: Number(WORDS.indexOf(word) < 6) };
});

describe('a poor rule', { tags: 'long' }, () => {
  it('that is too small gets --leaves', async () => {
    const learn = learning(table(3000, (x, y) => ({ x, y, label: Number(x % 400 < 200 !== y > 850) })));
    const first = await learn('--depth', '1', '--budget', '400');
    expect(first.advised).toEqual(['--leaves', '32']);
    expect((await learn(...first.advised, '--budget', '400')).errorRate).toBeLessThan(first.errorRate / 2);
  });

  it('on text gets --leaves, also before any label is paid for', async () => {
    const learn = learning(NOTES);
    const first = await learn('--text', 'note', '--budget', '200');
    expect(first.stderr).toMatch(/only 3 words.*--leaves 32/);
    expect((await learn('--text', 'note', '--budget', '200', ...first.advised)).errorRate).toBeLessThan(
      first.errorRate / 2,
    );
  });

  it('that left out free text gets --text', async () => {
    const learn = learning(NOTES);
    const first = await learn('--budget', '200');
    expect(first.advised).toContain('--text');
    expect((await learn('--budget', '200', ...first.advised)).errorRate).toBeLessThan(first.errorRate / 2);
  });

  it('that gives up on a rare class gets a cost', async () => {
    const learn = learning(table(4000, (x, y, { chance }) => ({ x, y, label: Number(chance(x > 800 ? 0.3 : 0.005)) })));
    const first = await learn('--depth', '1', '--budget', '300');
    expect(first.advised[0]).toBe('--false-negative-cost');
    expect((await learn('--depth', '1', '--budget', '300', ...first.advised)).recall).toBeGreaterThan(
      first.recall + 0.5,
    );
  });

  it('from noisy answers gets no advice that would waste labels', async () => {
    const learn = learning(table(3000, (x, y, { chance }) => ({ x, y, label: Number(x > 500 !== chance(0.3)) })));
    const first = await learn('--depth', '1', '--budget', '400');
    expect(first.next).toMatch(/answers may be noisy.*--twice 0.2/);
    expect(first.next).not.toMatch(/columns|--leaves|--depth/);
    expect((await learn('--leaves', '32', '--budget', '400')).errorRate).toBeGreaterThan(first.errorRate - 0.02);
  });
});

it('second opinions on stored answers show noise, and settling them mends the labels', { tags: 'long' }, async () => {
  const rows = table(3000, (x, y, { chance }) => ({ x, y, label: Number(x > 500 !== chance(0.3)) }));
  const space = workspace({ 't.csv': toCsv(rows) });
  await space.run('learn', 't.csv', ...'--label-column label --depth 1 --budget 400 --seed 1 --project p'.split(' '));
  const server = await serving(space, 'label --project p --twice 0.2'.split(' '));
  await expect.poll(async () => (await server.call('status')).standing?.stopped, { timeout: 60_000 }).toBe('budget');
  const truth = ({ x }) => Number(x > 500);
  expect((await answerMany(server, 'Bo', Infinity, truth)).length).toBeGreaterThan(55);
  expect((await server.call('status')).standing.briefing.steps[0]).toContain('settle the disputed rows');
  const { entries } = await server.call('history?disputed=true&limit=200');
  expect(entries.length).toBeGreaterThan(10);
  for (const { id, second } of entries) await server.call('change', { by: 'Bo', id, label: second.label });
  expect(await server.call('status')).toMatchObject({ disputed: 0, corrections: entries.length });
});

describe('a budget that ran out', { tags: 'long' }, () => {
  it('gets one that narrows the range', async () => {
    const learn = learning(table(5000, (x, y, { chance }) => ({ x, y, label: Number(x > 500 !== chance(0.15)) })));
    const first = await learn('--budget', '150', '--project', 'p');
    expect(first.advised).toEqual(['--budget', '300']);
    const widthOf = ({ certificate: { errorRate } }) => errorRate[1] - errorRate[0];
    expect(widthOf(await learn(...first.advised, '--project', 'p'))).toBeLessThan(0.9 * widthOf(first));
  });

  it('on a rule with few mistakes gets a --tolerance that is then proven', async () => {
    const learn = learning(table(30_000, (x, y, { chance }) => ({ x, y, label: Number(x > 500 !== chance(0.01)) })));
    const first = await learn('--budget', '400');
    const [advised] = /--tolerance [\d.]*\d/.exec(first.stdout);
    expect((await learn('--budget', '400', ...advised.split(' '))).stopped).toBe('certified');
  });
});

describe('a promise', { tags: 'long' }, () => {
  const RARE = table(20_000, (x, y, { chance }) => ({ x, y, label: Number(chance(x > 900 ? 0.6 : 0.001)) }));

  it('that no useful rule meets gets a budget for one, and then no more of that advice', async () => {
    const learn = learning(RARE);
    const first = await learn('--min-recall', '0.9', '--budget', '200', '--project', 'p');
    expect([first.precision < 0.2, first.advised[0]]).toEqual([true, '--budget']);
    const second = await learn(...first.advised.slice(0, 2), '--project', 'p');
    expect([second.promise.met, second.recall >= 0.9, second.precision > 0.3]).toEqual([true, true, true]);
    expect(second.promise.reach?.labels ?? Infinity).toBeGreaterThan(Number(first.advised[1]));
  });

  it('that is out of reach gets a weaker one that a useful rule meets', async () => {
    const learn = learning(table(5000, (x, y, { chance }) => ({ x, y, label: Number(chance(x > 600 ? 0.8 : 0.05)) })));
    const first = await learn('--min-precision', '0.97', '--budget', '400');
    const second = await learn(
      '--min-precision',
      first.advised[first.advised.indexOf('--min-precision') + 1],
      '--budget',
      '400',
    );
    expect([first.promise.met, second.promise.met, second.recall > 0.5]).toEqual([false, true, true]);
  });

  it('gets no target that calling every row 1 would meet', async () => {
    const learn = learning(table(5000, (x, y, { chance }) => ({ x, y, label: Number(chance(0.45)) })));
    const { promise, next } = await learn('--min-precision', '0.9', '--budget', '400');
    expect([promise.met, promise.reach.target]).toEqual([false, null]);
    expect(next).toContain('answers may be noisy');
  });

  it('that stops early says why, and gets no larger budget', async () => {
    const learn = learning(table(5000, (x, y) => ({ x, y, label: Number(x > 500) })));
    const { stdout, next, labels } = await learn('--min-precision', '0.8', '--budget', '800');
    expect(stdout).toContain(`no bolder rule seemed able to pass its test with the ${800 - labels} labels left`);
    expect(next).not.toContain('--budget');
  });
});
