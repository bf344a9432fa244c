import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { bound, chance, times } from '../../src/base/figures.js';
import { toCsv, workspace } from '../support/cli.js';
import { gridRows, range } from '../support/random.js';

const rows = range(3000).map((x) => ({ x, note: `row $(${x})`, label: Number(x > 1234) }));
const files = { 't.csv': toCsv(rows), 'bare.csv': toCsv(rows.map(({ x, note }) => ({ x, note }))) };

/** A JSON Lines oracle that logs its questions, and runs `trouble` in place of its 41st answer and later ones. */
const judge = (trouble) => `
  let asked = 0;
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, row } = JSON.parse(line);
    require('fs').appendFileSync('asked.txt', id + '\\n');
    if (++asked > 40 && ${Boolean(trouble)}) { ${trouble} }
    else console.log(JSON.stringify({ id, label: row.note === 'row $(' + row.x + ')' && row.x > 1234 }));
  });`;
const LEARN = ['learn', 'bare.csv', '--depth', '1', '--oracle', 'node judge.cjs'];
const linesOf = (text) => text.trim().split('\n');

describe('learn', () => {
  it('prints the columns, the tree and the certificate, and saves a model that predicts', {
    tags: 'long',
  }, async () => {
    const { run } = workspace(files);
    const { status, stdout, stderr } = await run(
      'learn',
      't.csv',
      '--label-column',
      'label',
      '--seed',
      '1',
      '--depth',
      '1',
      '--out',
      'm.json',
    );
    expect(status).toBe(0);
    expect(stderr).toMatch(/note +text +not split on/);
    expect(stderr).toMatch(/\d+ labels · (about [\d.]+%|\d+ of \d+ random rows) wrong · [\d,]+ open rows · proven/);
    expect(stdout.replace(/\d+ checked/g, 'n checked')).toContain(
      'x <= 1234?\n├─ yes: predict 0 · 1,235 rows (41.2%) · n checked, 0 wrong\n└─ no:  predict 1 · 1,765 rows (58.8%) · n checked, 0 wrong\n\n  The rule ',
    );
    expect(stdout).toMatch(/With 95% confidence[\s\S]*\nCertified: within 1.1× the best tree's mistakes/);
    expect(stdout).toContain('all trees of depth 1 on x, at any threshold');
    expect((await run('predict', 'm.json', 't.csv')).stdout).toBe(
      toCsv(rows.map((row) => ({ ...row, prediction: row.label }))),
    );
  });

  it('gives the same run from every kind of oracle', { tags: 'long' }, async () => {
    const server = createServer(async (request, response) => {
      const { row } = JSON.parse((await request.toArray()).join(''));
      response.end(request.headers['x-key'] === 'a: b' ? String(row.x > 1234) : 'denied');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const { start } = workspace({ ...files, 'judge.cjs': judge('') });
    const results = [];
    for (const source of [
      ['t.csv', '--label-column', 'label'],
      ['bare.csv', '--oracle', 'node judge.cjs', '--concurrency', '9'],
      ['bare.csv', '--oracle-each', "awk -F '[:,]' '{ print ($2 > 1234) }'"],
      ['bare.csv', '--oracle-url', `http://127.0.0.1:${server.address().port}`],
    ]) {
      const { done } = start(['learn', ...source, '--depth', '1', '--seed', '3', '--budget', '50', '--json'], {
        ASKTREE_ORACLE_HEADERS: 'X-Key: a: b',
      });
      results.push((await done).json());
    }
    expect(results[0]).toMatchObject({
      stopped: 'budget',
      labels: 50,
      rows: 3000,
      seed: 3,
      certificate: { delta: 0.05 },
    });
    // The bound for future rows pays for naming one of the table's columns, and only t.csv has the labels as one.
    const [{ futureError, ...rehearsed }, ...others] = results;
    for (const result of others) expect(result).toEqual({ ...rehearsed, futureError: others[0].futureError });
    expect(futureError.bits - others[0].futureError.bits).toBeCloseTo(Math.log2(3 / 2), 9);
  });

  it('says once and early that a proof will be dear, and what would help, unless a budget caps it', {
    tags: 'long',
  }, async () => {
    const { run } = workspace({ 't.csv': toCsv(gridRows(9, 0.25)) });
    const learn = async (...flags) =>
      (await run('learn', 't.csv', '--label-column', 'label', '--seed', '1', ...flags)).stderr;
    const advice = /more labels\. It is cheaper with.*--depth/g;
    expect((await learn()).match(advice)).toHaveLength(1);
    expect(await learn('--budget', '150')).not.toMatch(advice);
  });

  it('takes known labels from a column and from a file', async () => {
    const partly = rows.slice(1200, 1300).map(({ x, label }, id) => ({ x, had: id < 60 ? label : '', label }));
    const { run } = workspace({
      't.csv': toCsv(partly),
      'k.csv': toCsv(range(35).map((i) => ({ id: 60 + i, label: 'yes' }))),
    });
    const { json, stderr } = await run(
      'learn',
      't.csv',
      '--label-column',
      'label',
      '--known-column',
      'had',
      '--known',
      'k.csv',
      '--json',
      '--verbose',
    );
    expect(stderr).toMatch(/had .* not split on/);
    expect(json().stopped).toBe('certified');
    expect(json().answers.every(({ id }) => id >= 95)).toBe(true);
  });

  it.each([
    ['prints garbage', "console.log('hello')", 'it printed "hello"'],
    ['gives a third label', 'console.log(JSON.stringify({ id, label: 2 }))', 'it answered 2'],
    ['makes up an id', 'console.log(JSON.stringify({ id: -5, label: 1 }))', 'the id -5'],
    ['dies', 'process.exit(3)', 'exited with status 3'],
    ['hangs', 'setInterval(() => {}, 1000)', 'no answer within 2 s'],
  ])('keeps the tree and every answer when the oracle %s', { tags: 'long' }, async (_, trouble, message) => {
    const { run, read } = workspace({ ...files, 'judge.cjs': judge(trouble) });
    const { status, stderr, json } = await run(...LEARN, '--timeout', '2', '--json', '--out', 'm.json');
    expect(status).toBe(1);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(json()).toMatchObject({ stopped: 'failed', labels: 40, tree: { column: 'x' } });
    expect((await run('status', 'm.asktree', '--json')).json().answers).toBe(40);
    expect(JSON.parse(read('m.json')).origin.answers.length).toBe(40);
  });

  it.each([
    ['echo 1; exit 1', 'exited with status 1'],
    ['no-such-program', 'was not found'],
    ['echo perhaps', 'it replied "perhaps"'],
    ['sleep 60', 'no answer within 0.5 s'],
    ['yes', 'more than 1 MB'],
  ])('takes no label from --oracle-each %j', async (command, message) => {
    const { run, dir } = workspace(files);
    const timeout = command.startsWith('sleep') ? '0.5' : '30';
    const { status, json } = await run(
      'learn',
      'bare.csv',
      '--oracle-each',
      command,
      '--retries',
      '0',
      '--timeout',
      timeout,
      '--json',
    );
    expect([status, json().labels]).toEqual([1, 0]);
    expect(json().failure).toContain(message);
    expect(readdirSync(dir).sort()).toEqual(['bare.csv', 't.csv']);
  });

  it('collects the answers under way after Ctrl-C', async () => {
    const slow = 'setTimeout(() => console.log(JSON.stringify({ id, label: row.x > 1234 })), 1000)';
    const { start, read, dir } = workspace({ ...files, 'judge.cjs': judge(slow) });
    const { child, done } = start([...LEARN, '--json']);
    await vi.waitUntil(() => existsSync(`${dir}/asked.txt`) && linesOf(read('asked.txt')).length > 42, 30_000);
    child.kill('SIGINT');
    const { status, json } = await done;
    expect(status).toBe(130);
    expect(json()).toMatchObject({ stopped: 'interrupted', labels: linesOf(read('asked.txt')).length });
  });
});

describe('bad input', () => {
  const hidden = ['--label-column', 'label'];
  it.each([
    [['learn', 't.csv', '--label-column', 'nope'], 'There is no column "nope"'],
    [['learn', 't.csv', '--label-column', 'x'], 'must hold two label values'],
    [['learn', 'empty.csv', ...hidden], 'The table is empty'],
    [['learn', 'absent.csv', ...hidden], 'no such file'],
    [['learn', 't.csv', ...hidden, '--epsilon', '0'], '--epsilon must be a number above 0, got 0'],
    [['learn', 't.csv', ...hidden, '--depth', 'deep'], 'It must be a number'],
    [['learn', 't.csv', ...hidden, '--oracle', 'cat'], 'cannot be used with'],
    [['learn', 't.csv', ...hidden, '--out', 'nowhere/m.json'], 'Cannot write "nowhere/m.json"'],
    [['learn', 't.csv', ...hidden, '--project', 'bare.csv'], 'Cannot keep a project in "bare.csv"'],
    [['learn', 't.csv', '--ask'], '--ask needs a terminal'],
    [['learn', 't.csv'], 'Say where answers come from'],
    [['fit', 't.csv', ...hidden, '--out', 't.csv'], 'it is also an input'],
    [['fit', 't.csv', ...hidden, '--time-limit', '-1'], '--time-limit must be a number above 0, got -1'],
    [['fit', 't.csv', ...hidden, '--type', 'x=real'], '--type x must be one of number, date, boolean, category'],
    [['predict', 't.csv', 't.csv'], 'The model is not valid JSON'],
    [['grow'], 'unknown command'],
  ])('%j exits with 2', async (args, message) => {
    const { status, stdout, stderr } = await workspace({ ...files, 'empty.csv': '' }).run(...args);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

it('fit prints its contract', async () => {
  const { json } = await workspace(files).run('fit', 't.csv', '--label-column', 'label', '--threads', '1', '--json');
  expect(json()).toMatchObject({
    mistakes: 0,
    optimal: true,
    lowerBound: 0,
    solveSeconds: expect.any(Number),
    tree: { value: 1234 },
  });
});

it('predict leaves cells as they are, unless told to escape formulas', async () => {
  const csv = 'kind,size,seen,zip\n"=1+1",-1.50,2024-05-05,00501\n';
  const { run } = workspace({ 'm.json': readFileSync('test/fixtures/model-1.json'), 't.csv': csv });
  expect(linesOf((await run('predict', 'm.json', 't.csv')).stdout)[1]).toBe('=1+1,-1.50,2024-05-05,00501,0');
  const escaped = await run('predict', 'm.json', 't.csv', '--escape-formulas', '--names');
  expect(linesOf(escaped.stdout)[1]).toBe(`"'=1+1",-1.50,2024-05-05,00501,ham`);
});

it('the demo checks its certificate against the optimum', { tags: 'long' }, async () => {
  const { status, stdout } = await workspace().run('demo');
  const [mistakes, best] = /True mistakes: +([\d,]+), against the optimum of ([\d,]+)/
    .exec(stdout)
    .slice(1)
    .map((n) => Number(n.replace(',', '')));
  expect(status).toBe(0);
  expect(stdout).toMatch(/Certified[\s\S]*Labels used: +[\d,]+ of 42,049 rows/);
  expect(mistakes / best).toBeLessThanOrEqual(1.1);
});

it('prints bounds rounded outwards', () => {
  expect([times(1.1), times(1.1001), times(1 + 0.14), times(12.31)]).toEqual(['1.1×', '1.101×', '1.14×', '12.4×']);
  expect([bound(7.26, 'down'), bound(7.21, 'up'), bound(0.00123, 'up')]).toEqual(['7.2', '7.3', '0.0013']);
  expect([chance(0.05), chance(1e-20)]).toEqual(['95%', '99.99999999%']);
});
