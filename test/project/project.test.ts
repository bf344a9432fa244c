import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import Database from 'libsql';
import Papa from 'papaparse';
import { describe, expect, it, vi } from 'vitest';
import { MAIN, toCsv, workspace } from '../support/cli.js';
import { randomSource, range } from '../support/random.js';

const truth = (x) => Number(x > 1234 !== (x % 17 === 0));
const rows = range(3000).map((x) => ({ x, note: `=row ${x}` }));
const JUDGE = `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, row } = JSON.parse(line);
    require('fs').appendFileSync('asked.txt', id + '\\n');
    setTimeout(() => console.log(JSON.stringify({ id, label: (${truth})(row.x) })), Math.random() * (process.env.SLOW ?? 0));
  });`;
const LEARN = ['learn', 't.csv', '--depth', '1', '--oracle', 'node judge.cjs', '--seed', '1', '--json'];
const P = ['--project', 'p'];
const parse = (csv) => Papa.parse(csv.trim(), { header: true }).data;

function project() {
  const space = workspace({ 't.csv': toCsv(rows), 'judge.cjs': JUDGE });
  const asked = () =>
    existsSync(`${space.dir}/asked.txt`) ? space.read('asked.txt').trim().split('\n').map(Number) : [];
  const stored = async () => parse((await space.run('status', 'p', '--answers', '-')).stdout);
  return { ...space, asked, stored };
}

describe('resuming', () => {
  it('after kills ends as an undisturbed run does, and asks again only what was in flight', {
    tags: 'long',
  }, async () => {
    const { run, start, asked } = project();
    const random = randomSource(1);
    const KILLS = 5;
    for (const _ of range(KILLS)) {
      const goal = asked().length + 5 + random.below(30);
      const { child, done } = start([...LEARN, ...P], { SLOW: '20' });
      await vi.waitUntil(() => asked().length >= goal, { timeout: 30_000, interval: 3 });
      child.kill('SIGKILL');
      await done;
    }
    const resumed = (await run(...LEARN, ...P)).json();
    expect(asked().length - resumed.labels).toBeLessThanOrEqual(4 * KILLS);
    expect(resumed).toEqual((await run(...LEARN)).json());
    const before = asked().length;
    expect((await run(...LEARN, ...P)).json()).toEqual(resumed);
    expect(asked().length).toBe(before);
  });

  it('goes on under a larger budget, and starts a fresh run for another depth', async () => {
    const { run, asked } = project();
    const first = (await run(...LEARN, ...P, '--budget', '60')).json();
    const more = await run(...LEARN, ...P, '--budget', '90');
    expect(more.stderr).toContain('The budget changes from 60 to 90');
    expect(more.json().answers.slice(0, 60)).toEqual(first.answers);
    expect((await run(...LEARN, ...P, '--budget', '30')).stderr).toContain('--budget must be at least the 90 answers');
    const deeper = await run(...LEARN.slice(0, -1), ...P, '--budget', '40', '--depth', '2');
    expect(deeper.stdout).toMatch(/run 2 of 2.*δ is per run[\s\S]*beside 90 known labels/);
    expect(deeper.stdout).not.toContain('Seed 1.');
    expect([asked().length, new Set(asked()).size]).toEqual([130, 130]);
    expect((await run('status', 'p', '--json')).json()).toMatchObject({
      answers: 130,
      labels: 40,
      run: 2,
      certified: false,
    });
  });

  it("seals a run of another learner's version, and goes on from its answers", async () => {
    const { run, dir, asked } = project();
    const { tree, certificate, estimate } = (await run(...LEARN, ...P, '--budget', '40', '--out', 'm.json')).json();
    const database = new Database(`${dir}/p/project.sqlite`);
    database.exec(`UPDATE events SET body = json_set(body, '$.engine', 99) WHERE body ->> 'type' = 'run'`);
    database.close();
    expect((await run('status', 'p', '--json')).json()).toMatchObject({ tree, certificate, estimate, sealed: true });
    expect((await run(...LEARN, ...P, '--budget', '80')).stderr).toMatch(/sealed.*40 earlier answers as known/);
    expect([asked().length, new Set(asked()).size]).toEqual([80, 80]);
    expect((await run('verify', 'm.json', ...P)).stdout).toMatch(/^Verified without a replay.*asktree \d/);
  });

  it('explains a changed table, and can follow rows that moved', async () => {
    const { run, write, stored } = project();
    await run(...LEARN, ...P, '--budget', '40');
    write('t.csv', toCsv(rows).replaceAll('\n', '\r\n'));
    expect((await run(...LEARN, ...P, '--budget', '40')).status).toBe(0);
    write('t.csv', toCsv(rows.toReversed()));
    const refusal = /not the one.*40 have moved, as after sorting.*--table-changed/;
    expect(await run(...LEARN, ...P)).toMatchObject({ status: 2, stderr: expect.stringMatching(refusal) });
    await run(...LEARN, ...P, '--budget', '10', '--table-changed');
    const answers = await stored();
    expect(answers.length).toBe(50);
    for (const { id, label } of answers) expect(Number(label)).toBe(truth(2999 - id));
  });

  it('stops when the disk takes no more, with every answer in the result', async () => {
    const { start, run, asked, stored } = project();
    const { status, json, stderr } = await start([...LEARN, ...P], {}, ['sh', '-c', 'ulimit -f 160; exec "$@"', 'sh'])
      .done;
    expect([status, json().stopped, json().labels]).toEqual([1, 'failed', asked().length]);
    expect(json().failure).toContain('could not be saved');
    expect((await stored()).length + stderr.match(/Not saved/g).length).toBe(asked().length);
    expect((await run(...LEARN, ...P)).json()).toEqual((await run(...LEARN)).json());
  });
});

describe('batches', () => {
  const NEXT = ['next', 't.csv', ...P, '--depth', '1', '--seed', '1'];
  const WORDS = [
    ['N', 'no', 'FALSE', '0'],
    ['Y', ' yes', 'TRUE', '1.0'],
  ];
  const filled = (csv) => parse(csv).map((line, i) => ({ ...line, label: WORDS[truth(Number(line.x))][i % 4] }));

  it('reach a certificate, as people type and sort them', { tags: 'long', timeout: 400_000 }, async () => {
    const { run, write, stored } = project();
    for (
      let batch = await run(...NEXT, '--count', '150', '--by', 'Ada');
      batch.stdout;
      batch = await run('next', ...P, '--count', '150')
    ) {
      expect(batch.stdout).toContain(`"'=row `);
      const lines = filled(batch.stdout).toSorted((a, b) => b.id - a.id);
      if (lines.length > 1) lines[0].label = '';
      write('b.csv', `\uFEFF${Papa.unparse(lines, { delimiter: ';' })}`);
      expect((await run('answer', 'b.csv', ...P)).status).toBe(0);
    }
    expect((await run('status', 'p')).stdout).toMatch(/Ada 149[\s\S]*Certified/);
    for (const { id, label } of await stored()) expect(Number(label)).toBe(truth(Number(id)));
    await run('status', 'p', '--out', 'm.json');
    expect((await run('verify', 'm.json', ...P)).stdout).toMatch(/^Verified[\s\S]*Certified/);
  });

  it('are taken whole or not at all, and are not overwritten before that', async () => {
    const { run, read, write, stored } = project();
    await run(...NEXT, '--count', '10', '--out', 'b.csv');
    const lines = filled(read('b.csv'));
    const handIn = (change, ...flags) => {
      write('b.csv', Papa.unparse(lines.with(5, { ...lines[5], ...change })));
      return run('answer', 'b.csv', ...P, ...flags);
    };
    expect((await handIn({ label: 'maybe' })).stderr).toContain('line 7 has the label "maybe"');
    expect((await handIn({ id: lines[4].id })).stderr).toMatch(/line 7 has the id .* fingerprint/);
    expect((await run(...NEXT, '--out', 'b.csv')).stderr).toContain('Hand it in');
    expect(await stored()).toEqual([]);
    expect((await handIn({})).stdout).toContain('Saved 10 new answers');
    expect((await handIn({})).stdout).toContain('Saved 0 new answers');
    expect((await handIn({ label: 'skip' })).stderr).toContain('Add --correct');
    expect((await handIn({ label: 'skip' }, '--correct')).stderr).toContain('do not recheck');
    expect((await stored())[5]).toMatchObject({ label: 'skip', first_label: String(truth(Number(lines[5].x))) });
  });
});

it('--ask takes keys in a terminal', { tags: 'long' }, async () => {
  const { dir, stored } = project();
  const typist = `
import os, pty, re, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
shown = []
for key in "ynulsq":
    screen = b""
    while b"[q] quit" not in screen: screen += os.read(terminal, 4096)
    shown.append(re.search(rb"Row (\\d+)", screen)[1].decode())
    os.write(terminal, key.encode())
while b"holds" not in screen: screen += os.read(terminal, 4096)
print(*shown, os.waitpid(pid, 0)[1])`;
  const args = ['-c', typist, process.execPath, MAIN, 'learn', 't.csv', '--ask', ...P, '--by', 'Ada'];
  const [yes, no, , undone, skipped, , status] = execFileSync('python3', args, {
    cwd: dir,
    encoding: 'utf8',
    timeout: 60_000,
  })
    .trim()
    .split(' ');
  expect([undone, status]).toEqual([no, '0']);
  expect(await stored()).toMatchObject([
    { id: yes, label: '1', by: 'Ada' },
    { id: skipped, label: 'skip' },
  ]);
});

it('verify fails if the model, the table or the answers do not match', async () => {
  const { run, read, write, asked } = project();
  await run(...LEARN, ...P, '--budget', '100', '--out', 'm.json');
  const verify = (model, table = 't.csv') => run('verify', model, table, ...P);
  await run(...LEARN, ...P, '--budget', '130');
  expect((await verify('m.json')).status).toBe(0);
  const edits = {
    tree: (model) => Object.assign(model.tree, { value: 7 }),
    certificate: (model) => Object.assign(model.origin.certificate, { excessRate: 0.001 }),
    depth: (model) => Object.assign(model.origin, { depth: 3 }),
  };
  for (const [part, edit] of Object.entries(edits)) {
    const model = JSON.parse(read('m.json'));
    edit(model);
    write('edited.json', JSON.stringify(model));
    expect(await verify('edited.json')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`differs in ${part}`),
    });
  }
  write('other.csv', toCsv(rows.with(5, { x: 5, note: 'edited' })));
  expect(await verify('m.json', 'other.csv')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The table is not'),
  });
  write('fix.csv', `id,label\n${asked()[3]},skip\n`);
  await run('answer', 'fix.csv', ...P, '--correct');
  expect(await verify('m.json')).toMatchObject({ status: 1, stderr: expect.stringContaining('contradicts 1 answer') });
  expect(asked().length).toBe(130);
});

it.each([
  ['--rule-column', 'near', /^ {2}Your rule .*^ {2}Error rate .*^Certified: your rule is near the best/ms],
  ['--rule', 'far.json', /Beaten.*Your rule is behind the tree/s],
])('audit %s %s', async (flag, rule, verdict) => {
  const far = { column: 'x', op: '<=', value: 2000, yes: { prediction: 0 }, no: { prediction: 1 } };
  const table = toCsv(
    range(3000).map((x) => ({ x, ...(rule === 'near' && { near: x > 1234 ? 'yes' : 'no' }), label: truth(x) })),
  );
  const { run } = workspace({ 't.csv': table, 'far.json': JSON.stringify(far) });
  const { stdout } = await run(
    'audit',
    't.csv',
    flag,
    rule,
    '--label-column',
    'label',
    '--depth',
    '1',
    '--seed',
    '1',
    ...P,
    '--out',
    'm.json',
  );
  expect(stdout).toMatch(verdict);
  expect((await run('verify', 'm.json', ...P)).status).toBe(0);
  expect((await run('report', 'm.json')).stdout).toContain(`asktree audit TABLE --label-column label ${flag}`);
});

it("the report's command repeats the run", { tags: 'long' }, async () => {
  const { dir, run } = workspace({
    't.csv': toCsv(range(900).map((x) => ({ "it's": x % 50 ? x : 'n.a.', y: truth(2 * x) }))),
  });
  const flags = [
    '--label-column',
    'y',
    '--missing',
    'n.a.',
    '--budget',
    '70',
    '--bins',
    '16',
    '--false-negative-cost',
    '2',
  ];
  const first = (await run('learn', 't.csv', ...flags, '--out', 'm.json', '--json')).json();
  const [, command] = /<pre>asktree (learn .*?)<\/pre>/.exec((await run('report', 'm.json')).stdout);
  const script = `"$0" "$1" ${command.replaceAll('&#39;', "'").replace('TABLE', 't.csv')} --json`;
  expect(JSON.parse(execFileSync('sh', ['-c', script, process.execPath, MAIN], { cwd: dir, stdio: 'pipe' }))).toEqual(
    first,
  );
});
