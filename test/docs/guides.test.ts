import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import Database from 'libsql';
import Papa from 'papaparse';
import { expect, it, onTestFinished } from 'vitest';
import { MAIN, workspace } from '../support/cli.js';
import { ratesOf } from '../support/promises.js';

/** A fresh folder with the examples, and a shell that has the command. */
function clone(env = {}) {
  const { dir, read } = workspace({ asktree: `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n` });
  chmodSync(`${dir}/asktree`, 0o755);
  cpSync('examples', `${dir}/examples`, { recursive: true });
  const options = { cwd: dir, env: { ...process.env, ...env, PATH: `${dir}:${process.env.PATH}` } };
  const shell = async (script) => (await promisify(execFile)('sh', ['-ec', script], options)).stdout;
  return { shell, read, rowsOf: (name) => Papa.parse(read(name).trim(), { header: true, dynamicTyping: true }).data };
}

/** Starts a stand-in for a language model, and gives the environment that names it. */
async function judging(replyTo) {
  const standIn = createServer(async (request, response) => {
    const { messages } = JSON.parse((await request.toArray()).join(''));
    response.end(
      JSON.stringify({ choices: [{ message: { content: replyTo(JSON.parse(messages[1].content).text) } }] }),
    );
  }).listen(0, '127.0.0.1');
  await once(standIn, 'listening');
  onTestFinished(() => standIn.close());
  return { LLM_URL: `http://127.0.0.1:${standIn.address().port}`, ASKTREE_LLM_KEY: '', no_proxy: '127.0.0.1' };
}

/** Runs all the commands of a guide. */
async function follow(guide, env) {
  const blocks = [...readFileSync(`docs/guides/${guide}.md`, 'utf8').matchAll(/```sh\n(.*?)```/gs)];
  const { shell, ...folder } = clone(env);
  return { stdout: await shell(blocks.map(([, code]) => code).join('')), ...folder };
}

it("the README's jobs print what it shows", { tags: 'long', timeout: 400_000 }, async () => {
  const jobs = [...readFileSync('README.md', 'utf8').matchAll(/```console\n\$ (.*?)\n(.*?)\n```/gs)];
  expect(jobs).toHaveLength(4);
  const { shell } = clone();
  await shell('python3 examples/guides/make-tables.py');
  for (const [, command, shown] of jobs) {
    const lines = shown.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*');
    expect.soft(await shell(command)).toMatch(new RegExp(`^${lines.replaceAll('\n', '\n(.*\n)*')}$`, 'm'));
  }
});

it('finding a rule', { tags: 'long' }, async () => {
  const { stdout, read, rowsOf } = await follow('find-a-rule');
  expect(stdout).toMatch(/Asked about 300 of.*Asked about 600 of.*Verified/s);
  const columns = ['amount', 'account_days', 'country', 'fraud'].map((name) => `value ->> '${name}' AS ${name}`);
  const query = `SELECT AVG(${read('rule.sql')} <> (fraud = 'yes')) FROM (SELECT ${columns} FROM json_each(?))`;
  const [errorRate] = new Database(':memory:')
    .prepare(query)
    .pluck()
    .all(JSON.stringify(rowsOf('payments.csv')));
  const [low, high] = JSON.parse(read('rule.json')).origin.certificate.errorRate;
  expect([low <= errorRate, errorRate <= Math.min(high, 0.02)]).toEqual([true, true]);
});

it("checking last month's rule", { tags: 'long' }, async () => {
  const { stdout, read } = await follow('check-a-rule');
  expect(stdout).toMatch(/It is provably worse.*None of its columns has drifted.*Beaten/s);
  expect(read('new-rule.json')).toContain('account_days');
});

it('finding which flags break a build', { tags: 'long' }, async () => {
  const { stdout, read } = await follow('black-box');
  expect(stdout).toMatch(/cache = on and jobs > 16.*lto and opt = O3.*Certified/s);
  expect(read('fails.py')).toContain('jobs');
});

it('choosing a score cut-off', { tags: 'long', timeout: 240_000 }, async () => {
  const { stdout, rowsOf } = await follow('cut-off');
  expect(stdout).toMatch(/Promise met: a precision.*Promise not met.*takes --budget.*Promise met: a recall/s);
  const [accepted, caught] = ['accepted.csv', 'caught.csv'].map((name) => {
    const rows = rowsOf(name);
    return ratesOf(
      rows.map(({ match }) => ({ label: Number(match === 'yes') })),
      rows.map(({ prediction }) => prediction),
    );
  });
  expect([accepted.precision >= 0.95, accepted.recall > 0.8]).toEqual([true, true]);
  expect([caught.recall >= 0.9, caught.precision > 0.5]).toEqual([true, true]);
});

it("a judge's answers for a fraction of the calls", { tags: 'long', timeout: 400_000 }, async () => {
  const asked = [];
  const env = await judging((text) => {
    asked.push(text);
    return text.includes('down') ? 'Yes.' : 'no';
  });
  const { stdout, read, rowsOf } = await follow('llm-judge', env);
  expect(stdout).toMatch(/Promise met.*Verified/s);
  expect(stdout).toContain(`= ${asked.length.toLocaleString('en-US')} calls`);
  expect([new Set(asked).size, asked.length < 5000]).toEqual([asked.length, true]);
  const rows = rowsOf('decided.csv');
  const wrong = rows.filter(({ text, prediction }) => Number(text.includes('down')) !== prediction);
  expect(wrong.length).toBeLessThanOrEqual(0.02 * rows.length);
  const tickets = "SELECT value ->> 'plan' AS plan, value ->> 'hours_open' AS hours_open FROM json_each(?)";
  const inSql = new Database(':memory:').prepare(`SELECT ${read('escalate.sql')} FROM (${tickets})`).pluck();
  expect(inSql.all(JSON.stringify(rows))).toEqual(
    rows.map((row) => (row.prediction_by === 'rule' ? row.prediction : null)),
  );
});

it("every row's label for few calls", { tags: 'long' }, async () => {
  const asked = [];
  const env = await judging((text) => {
    asked.push(text);
    return text.includes('down') ? 'yes' : 'no';
  });
  const { stdout, rowsOf } = await follow('fill', env);
  expect(stdout).toMatch(/Promise not met.*likely to take.*Promise met.*Verified/s);
  const rows = rowsOf('labelled.csv');
  expect(rows.filter((row) => row.prediction_by === 'oracle')).toHaveLength(asked.length);
  expect(asked.length).toBeLessThan(500);
  expect(
    rows.filter(({ text, prediction }) => Number(text.includes('down')) !== prediction).length,
  ).toBeLessThanOrEqual(600);
});

it('from messages and a local model to SQL', { tags: 'long' }, async () => {
  const wantsMoney = (text) => /refund|money back|charged/i.test(text);
  let replies = 0;
  const env = await judging((text) => {
    replies++;
    return wantsMoney(text) ? 'Yes.' : 'No, it does not.';
  });
  const { stdout, read, rowsOf } = await follow('messages', env);
  expect(stdout).toMatch(/text contains "refund".*no certificate against the best.*Verified/s);
  expect(replies).toBe(300);
  const rows = rowsOf('routed.csv');
  const query = `SELECT ${read('refund.sql')} FROM (SELECT value ->> 'text' AS text FROM json_each(?))`;
  const inSql = new Database(':memory:').prepare(query).pluck().all(JSON.stringify(rows));
  expect(inSql).toEqual(rows.map(({ prediction }) => prediction));
  expect(rows.filter(({ text, prediction }) => wantsMoney(text) !== (prediction === 1))).toEqual([]);
});

it('routing requests to five teams', { tags: 'long' }, async () => {
  const { stdout, rowsOf } = await follow('routing');
  expect(stdout).toMatch(/Class +Precision +Recall\n +accounts .*Verified/s);
  expect(rowsOf('routed.csv').filter(({ team, prediction }) => team !== prediction).length).toBeLessThan(250);
});
