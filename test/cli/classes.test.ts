import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { DuckDBInstance } from '@duckdb/node-api';
import Papa from 'papaparse';
import { describe, expect, it, onTestFinished } from 'vitest';
import { MAIN, serving, toCsv, workspace } from '../support/cli.js';
import { range } from '../support/random.js';
import { TEAMS, teamOf, tickets } from '../support/tickets.js';

const ROWS = tickets();
const FILES = { 't.csv': toCsv(ROWS), 'bare.csv': toCsv(ROWS.map(({ team: _, ...row }) => row)) };
const NAMES = ['--label-names', TEAMS.join()];
const P = ['--project', 'p'];
const parsed = (csv) => Papa.parse(csv.trim(), { header: true }).data;
const stored = async ({ run }) => parsed((await run('status', 'p', '--answers', '-')).stdout);
const isRight = ({ id, label }) => label === ROWS[id].team;

it('a project learns, goes on, verifies, predicts, reports and is checked', { tags: 'long' }, async () => {
  const { run, read } = workspace(FILES);
  const learn = ['learn', 't.csv', '--label-column', 'team', ...P, '--seed', '1'];
  await run(...learn, '--multiclass', '--budget', '40');
  const { stdout } = await run(...learn, '--budget', '100', '--out', 'm.json', '--verbose');
  expect(stdout).toMatch(/Class +Precision +Recall\n +billing +\([\d.]+–100%\)/);
  expect(stdout).toMatch(/Class +billing +fraud +sales +support\n/);
  expect((await run('verify', 'm.json', ...P)).stdout).toMatch(/^Verified: .* 100 answers/);
  const predicted = parsed((await run('predict', 'm.json', 't.csv', '--names')).stdout);
  expect(predicted.filter(({ team, prediction }) => team !== prediction).length).toBeLessThan(20);
  await run('report', 'm.json', '--out', 'r.html');
  expect(read('r.html')).toMatch(/<caption>Each class.*--label-names billing,fraud,sales,support/s);
  const checked = (await run('check', 'm.json', 't.csv', '--label-column', 'team', '--json')).json();
  expect(checked.certificate.classes.length).toBe(4);

  // The same answers serve a rule for one class.
  const fraud = await run(...learn, '--positive', 'fraud', '--budget', '20', '--out', 'fraud.json');
  expect(fraud.stderr).toContain('100 earlier answers as known rows');
  expect(fraud.stdout).toContain('predict 0 (not fraud)');
  for (const model of ['fraud.json', 'm.json']) expect((await run('verify', model, ...P)).status).toBe(0);
  expect((await stored({ run })).every(isRight)).toBe(true);
});

it('a spreadsheet takes names and positions, and classes may be added but not moved', { tags: 'long' }, async () => {
  const { run, write } = workspace(FILES);
  const { stdout, stderr } = await run('next', 'bare.csv', ...P, ...NAMES, '--count', '3');
  expect(stderr).toContain('Put billing, fraud, sales, support or skip');
  const ids = parsed(stdout).map(({ id }) => id);
  const hand = (labels) => {
    write('a.csv', toCsv(labels.map((label, i) => ({ id: ids[i], label }))));
    return run('answer', 'a.csv', ...P);
  };
  expect((await hand(['yes'])).stderr).toContain('a label is one of "billing"');
  await hand(['Sales ', '1', 'skip']);
  const moved = await run('next', ...P, '--label-names', TEAMS.toReversed().join());
  expect([moved.status, moved.stderr]).toEqual([2, expect.stringContaining('in this order')]);
  expect((await run('next', ...P, '--label-names', `${TEAMS},legal`)).stderr).toContain('in the classes. So a new run');
  expect((await stored({ run })).map(({ label }) => label)).toEqual(['sales', 'fraud', 'skip']);
});

it('exported answers come back the same, whatever the classes are called', { tags: 'long' }, async () => {
  const { run, write, read } = workspace(FILES);
  const flags = ['bare.csv', '--label-names', 'skip,=sum,-1,0'];
  const { stdout, stderr } = await run('next', ...flags, ...P, '--count', '5');
  expect(stderr).toContain('or ? in the column');
  const labels = ['skip', '?', '=sum', '-1', '0'];
  write('a.csv', toCsv(parsed(stdout).map(({ id }, i) => ({ id, label: labels[i] }))));
  await run('answer', 'a.csv', ...P);
  await run('status', 'p', '--answers', 'known.csv');
  await run('next', ...flags, '--project', 'q', '--known', 'known.csv');
  await run('status', 'q', '--out', 'm.json');
  const byId = (answers) => Object.fromEntries(answers.map(({ id, label }) => [id, label]));
  const expected = parsed(stdout).map(({ id }, i) => ({ id, label: [0, null, 1, 2, 3][i] }));
  expect(byId(JSON.parse(read('m.json')).origin.known)).toEqual(byId(expected));
});

describe('an oracle answers with a name or a position', { tags: 'long' }, () => {
  const TEAM_OF = `const TEAMS = ${JSON.stringify(TEAMS)}, teamOf = ${teamOf};`;
  const scripts = {
    'lines.cjs': `${TEAM_OF} require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, row } = JSON.parse(line);
      console.log(JSON.stringify({ id, label: id % 2 ? teamOf(row) : TEAMS.indexOf(teamOf(row)) }));
    });`,
    'each.cjs': `${TEAM_OF} console.log('thinking'); console.log(teamOf(JSON.parse(require('fs').readFileSync(0))));`,
  };
  const listening = async (reply) => {
    const server = createServer(async (request, response) => response.end(JSON.stringify(reply(await json(request)))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  };
  const chat = ({ messages }) => ({
    choices: [{ message: { content: `${teamOf(JSON.parse(messages[1].content))}.` } }],
  });

  it.each([
    ['in lines', () => ['--oracle', 'node lines.cjs']],
    ['for each row', () => ['--oracle-each', 'node each.cjs']],
    ['over HTTP', async () => ['--oracle-url', await listening(({ row }) => teamOf(row))]],
    ['as a language model', async () => ['--oracle-llm', await listening(chat), '--model', 'm', '--question', 'Who?']],
  ])('%s', async (_, flagsOf) => {
    const space = workspace({ ...FILES, ...scripts });
    await space.run('learn', 'bare.csv', ...(await flagsOf()), ...NAMES, ...P, '--budget', '6');
    expect((await stored(space)).map(isRight)).toEqual(range(6).map(() => true));
  });
});

it.each([
  [TEAMS, '[q] quit', ['2', '7', 's', '4', 'q'], ['fraud', 'skip', 'support']],
  [
    [...TEAMS, ...'αβγδεζη'],
    'Enter.',
    ['sup\r', 'sx\x7f1', 'δ\r', 'skip\r', 'quit\r'],
    ['support', 'sales', 'δ', 'skip'],
  ],
])('the terminal offers %j', { tags: 'long' }, async (names, prompt, keys, labels) => {
  const space = workspace(FILES);
  const typist = `
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
for keys in ${JSON.stringify(keys)}:
    screen = b""
    while b"${prompt}" not in screen: screen += os.read(terminal, 4096)
    os.write(terminal, keys.encode())
while b"holds" not in screen: screen += os.read(terminal, 4096)`;
  const args = ['learn', 'bare.csv', '--ask', ...P, '--label-names', names.join()];
  execFileSync('python3', ['-c', typist, process.execPath, MAIN, ...args], { cwd: space.dir, timeout: 60_000 });
  expect((await stored(space)).map(({ label }) => label)).toEqual(labels);
});

it.each([
  [[], 2],
  [NAMES, 4],
])('the API stores no label past the classes of %j', async (names, label) => {
  const { call, send } = await serving(workspace(FILES), ['label', 'bare.csv', ...names]);
  const { id } = (await call('next', { by: 'Ada', wait: true })).card;
  expect((await send('answer', { by: 'Ada', id, label })).status).toBe(400);
  expect((await send('answer', { by: 'Ada', id, label: label - 1 })).status).toBe(200);
});

it('a database gives its classes, and the rule runs in it', { tags: 'long' }, async () => {
  const { dir, run } = workspace(FILES);
  const instance = await DuckDBInstance.create(`${dir}/t.duckdb`);
  const connection = await instance.connect();
  await connection.run(`CREATE TABLE t AS SELECT row_number() OVER () AS id, * FROM '${dir}/t.csv'`);
  connection.closeSync();
  instance.closeSync();
  const source = ['t.duckdb', '--table', 't', '--id-column', 'id', '--label-column', 'team'];
  const result = (await run('learn', ...source, '--multiclass', '--seed', '1', '--out', 'm.json', '--json')).json();
  expect([result.stopped, result.certificate.classes.length]).toEqual(['certified', 4]);
  const sql = (await run('export', 'm.json', '--format', 'sql', '--dialect', 'duckdb')).stdout;
  const memory = await (await DuckDBInstance.create()).connect();
  const answers = (await memory.runAndReadAll(`SELECT ${sql} FROM '${dir}/t.csv'`)).getRows();
  expect(answers.map(([label]) => TEAMS[label])).toEqual(ROWS.map(({ team }) => team));
});

it('says before the first question that the tree is too small', { tags: 'long' }, async () => {
  const space = workspace(FILES);
  const flags = ['bare.csv', ...NAMES, '--depth', '1'];
  const warning = 'only 2 of the 4 classes. --depth 2 has room for all.';
  expect((await space.run('next', ...flags, ...P)).stderr).toContain(warning);
  const { stderr } = await (await serving(space, ['label', ...flags])).stop();
  expect(stderr.split('Label at')[0]).toContain(warning);
  expect((await space.run('fit', 't.csv', '--label-column', 'team', ...NAMES, '--depth', '1')).stdout).toContain(
    warning,
  );
});

it('probe stays binary', async () => {
  const { status, stderr } = await workspace().run('probe', 'inputs.json', ...NAMES);
  expect([status, stderr]).toEqual([2, expect.stringContaining('probe takes two classes')]);
});
