import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import Database from 'libsql';
import Papa from 'papaparse';
import { expect, it, onTestFinished } from 'vitest';
import { MAIN, workspace } from '../support/cli.js';

/** Runs all the commands of a guide in a fresh folder. */
async function follow(guide, env = {}) {
  const blocks = [...readFileSync(`docs/guides/${guide}.md`, 'utf8').matchAll(/```sh\n(.*?)```/gs)];
  const { dir, read } = workspace({ asktree: `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n` });
  chmodSync(`${dir}/asktree`, 0o755);
  cpSync('examples', `${dir}/examples`, { recursive: true });
  const options = { cwd: dir, env: { ...process.env, ...env, PATH: `${dir}:${process.env.PATH}` } };
  const { stdout } = await promisify(execFile)('sh', ['-ec', blocks.map(([, code]) => code).join('')], options);
  return { stdout, read, rowsOf: (name) => Papa.parse(read(name).trim(), { header: true, dynamicTyping: true }).data };
}

it('choosing a score cut-off', { tags: 'long' }, async () => {
  const { stdout, rowsOf } = await follow('cut-off');
  expect(stdout).toMatch(/error rate at most 0\.\d+ percentage points.*budget was spent.*Certified/s);
  expect(
    rowsOf('accepted.csv').filter(({ match, prediction }) => (match === 'yes') !== (prediction === 1)).length,
  ).toBeLessThan(150);
});

it('replacing an LLM judge by SQL', { tags: 'long', timeout: 240_000 }, async () => {
  const standIn = createServer(async (request, response) => {
    const { model, messages } = JSON.parse((await request.toArray()).join(''));
    const isAllowed = request.headers.authorization === 'Bearer key' && model === 'stand-in';
    const content = JSON.parse(messages[1].content).text.includes('down') ? 'Yes.' : 'no';
    response.writeHead(isAllowed ? 200 : 401).end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).listen(0, '127.0.0.1');
  await once(standIn, 'listening');
  onTestFinished(() => standIn.close());
  const url = `http://127.0.0.1:${standIn.address().port}/v1/chat/completions`;
  const { stdout, read, rowsOf } = await follow('llm-judge', {
    JUDGE_URL: url,
    JUDGE_MODEL: 'stand-in',
    JUDGE_KEY: 'key',
    no_proxy: '127.0.0.1',
  });
  expect(stdout).toMatch(/Verified.*Certified/s);
  const tickets =
    "SELECT value ->> 'plan' AS plan, value ->> 'hours_open' AS hours_open, value ->> 'text' AS text FROM json_each(?)";
  const query = `SELECT AVG(${read('escalate.sql')} <> (text LIKE '%down%')) FROM (${tickets})`;
  expect(
    new Database(':memory:')
      .prepare(query)
      .pluck()
      .all(JSON.stringify(rowsOf('tickets.csv')))[0],
  ).toBeLessThan(0.08);
});

it('from messages and a local model to SQL', { tags: 'long' }, async () => {
  const wantsMoney = (text) => /refund|money back|charged/i.test(text);
  let replies = 0;
  const standIn = createServer(async (request, response) => {
    const { messages } = JSON.parse((await request.toArray()).join(''));
    const content = wantsMoney(JSON.parse(messages[1].content).text) ? 'Yes.' : 'No, it does not.';
    replies++;
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).listen(0, '127.0.0.1');
  await once(standIn, 'listening');
  onTestFinished(() => standIn.close());
  const env = { LLM_URL: `http://127.0.0.1:${standIn.address().port}`, ASKTREE_LLM_KEY: '', no_proxy: '127.0.0.1' };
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
