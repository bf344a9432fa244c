import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
import { shapeBreaks, shapeOf } from './json-shapes.js';

const RELEASED = JSON.parse(readFileSync('test/fixtures/interface-1/replies.json', 'utf8'));
const DOWNLOADS = `model.json report.html answers.csv rule.txt rule.postgresql.sql rule.sqlite.sql rule.duckdb.sql
  rule.trino.sql rule.mysql.sql rule.py rule.ts rule.onnx rule.svg`.split(/\s+/);

// Noisy enough that a run is still undecided when it starts to forecast.
const ROWS = Array.from({ length: 1000 }, (_, i) => {
  const size = (i * 37) % 100;
  return { size, kind: ['a', 'b', 'c'][i % 3], spam: Number(size > 60 !== (i % 7 === 0)), old: Number(size > 20) };
});
const FILES = {
  'mail.csv': toCsv(ROWS),
  'odd.csv': `day,american,doubtful,size,share,kind,label
13/02/2024,02/13/2024,01/02/2024,"1,5",1%,a,0
03/04/2024,02/14/2024,03/04/2024,"2,5",2%,b,1
`,
  'inputs.json': '{"a": [0, 1], "b": [0, 1], "jobs": {"min": 1, "max": 4000}}',
};
const STUMPS = 'mail.csv --features size,kind --depth 1';

// The release's shapes hold for these inputs: new cases go in other tests.
function expectReleased(name, values) {
  expect(shapeBreaks(RELEASED[name], values), name).toEqual([]);
}

/** A workspace whose `exits` runs a command line, checks its status, and gives what it printed as JSON, if any. */
function commandLine() {
  const space = workspace(FILES);
  const exits = async (expected, line, ...more) => {
    const { status, stderr, json } = await space.run(...line.split(' '), ...more);
    expect(status, stderr).toBe(expected);
    return line.includes('--json') ? json() : undefined;
  };
  return { ...space, exits };
}

describe('--json and exit statuses', () => {
  test('learn, audit, status, theta and verify', async () => {
    const { exits, read, write } = commandLine();
    const run = `${STUMPS} --label-column spam --seed 1 --json`;
    // A run that ends uncertified is a result too. The second run of a project says which one it is.
    const early = await exits(0, `learn ${run} --project p --budget 120 --false-positive-cost 2 --out model.json`);
    const standing = await exits(0, 'status p --json');
    const published = await exits(0, `learn ${run} --project p --method algorithm2 --halving radius --bins 8`);
    const failed = await exits(1, `learn ${STUMPS} --seed 1 --json --oracle`, 'exit 3');
    expectReleased('learn', [early, published, failed]);

    expectReleased('audit', [await exits(0, `audit ${run} --project a --rule-column old`)]);
    expectReleased('status', [standing, await exits(0, 'status a --json')]);
    expectReleased('theta', [await exits(0, `theta ${STUMPS} --model model.json --json`)]);

    const model = JSON.parse(read('model.json'));
    write('model.json', JSON.stringify({ ...model, tree: { prediction: 1 } }));
    await exits(1, 'verify model.json --project p');
  });

  test('fit', async () => {
    const { exits } = commandLine();
    expectReleased('fit', [await exits(0, `fit ${STUMPS} --label-column spam --json`)]);
  });

  test('inspect, and bad input', async () => {
    const { exits } = commandLine();
    expectReleased('inspect', [await exits(2, 'inspect odd.csv --label-column label --json')]);
    await exits(2, 'inspect odd.csv --no-such-flag');
  });

  test('probe', async () => {
    const { exits, write } = commandLine();
    write(
      'box.mjs',
      `import { createInterface } from 'node:readline';
      let runs = 0;
      for await (const line of createInterface({ input: process.stdin })) {
        const { id, row } = JSON.parse(line);
        console.log(JSON.stringify({ id, label: (row.a === 1 && row.jobs > 2000) !== (++runs % 9 === 0) }));
      }`,
    );
    const run = 'probe inputs.json --seed 1 --epsilon 0.1 --json';
    expectReleased('probe', [
      await exits(0, `${run} --repeat 3 --concurrency 1 --oracle`, `"${process.execPath}" box.mjs`),
      await exits(1, `${run} --retries 0 --oracle-each`, 'exit 3'),
    ]);
  });
});

/** Starts a server. `call` keeps each reply under its route, and `check` compares them all with the release's. */
async function client(line) {
  const space = commandLine();
  const server = await serving(space, line.split(' '));
  const replies = {};
  const call = async (path, body) => {
    const route = `${body ? 'POST' : 'GET'} /api/${path.split('?')[0]}`;
    const response = await server.send(path, body);
    expect(response.status, route).toBe(200);
    const reply = await response.json();
    replies[route] = [...(replies[route] ?? []), reply];
    return reply;
  };
  const check = () => {
    for (const [route, values] of Object.entries(replies)) expectReleased(route, values);
    return Object.keys(replies);
  };
  return { ...server, call, check, exits: space.exits };
}

describe('the HTTP API', () => {
  test('label', async () => {
    const server = await client(`label ${STUMPS} --seed 1 --project p --budget 110 --twice 1 --json`);
    const { call, send, origin, headers } = server;
    const next = async (by) => (await call('next', { by, wait: true })).card;
    const { downloads } = await call('task');

    const { id } = await next('one');
    await call('answer', { by: 'one', id, label: null });
    expect(await call('undo', { by: 'one' })).toMatchObject({ undone: true, card: { id } });
    await call('answer', { by: 'one', id, label: true });
    expect(await next('two')).toMatchObject({ id });
    await call('answer', { by: 'two', id, label: 0 });
    await call('later', { by: 'two', id: (await next('two')).id });
    await call('release', { by: 'two' });
    await call('change', { by: 'one', id, label: 0 });
    await call('next', { by: 'one' });
    await vi.waitUntil(async () => (await call('status')).standing?.certificate, 60_000);
    for (let card = await next('one'); card; card = await next('one'))
      await call('answer', { by: 'one', id: card.id, label: ROWS[card.id].spam });
    await vi.waitUntil(async () => (await call('status')).standing?.stopped, 60_000);

    const { entries } = await call('history');
    expect((await call('history?offset=1&limit=2')).entries).toEqual(entries.slice(1, 3));
    expect((await call('history?by=two')).entries).toMatchObject([{ id }]);
    await call('scatter');
    expect(await call('scatter?x=kind&y=size')).toMatchObject({ x: { name: 'kind' }, y: { name: 'size' } });
    const routes = Object.keys(RELEASED).filter((name) => name.includes('/api/') && !name.endsWith('/play'));
    expect(server.check().sort()).toEqual(routes.sort());

    expect(downloads.map(({ name }) => name)).toEqual(expect.arrayContaining(DOWNLOADS));
    for (const name of DOWNLOADS) expect((await send(`downloads/${name}`)).status, name).toBe(200);
    // The link has the token as ?token=.
    expect((await fetch(server.link)).status).toBe(200);

    const post = (body, more) =>
      fetch(`${origin}/api/next`, { method: 'POST', body, headers: { ...headers, ...more } });
    expect((await post(JSON.stringify({ by: 'x'.repeat(60) }).padEnd(4096))).status).toBe(200);
    expect((await send('history?limit=200')).status).toBe(200);
    const refusals = [
      await post('{}'),
      await post('{}', { Authorization: '' }),
      await post('{}', { Origin: 'null' }),
      await send('nothing'),
      await post('{}', { 'Content-Type': 'text/plain' }),
      await post(' '.repeat(100_000)),
    ];
    expect(refusals.map(({ status }) => status)).toEqual([400, 401, 403, 404, 415, 413]);
    for (const refusal of refusals) expect(await refusal.json()).toMatchObject({ error: expect.any(String) });

    const { status, json } = await server.stop();
    expect(status).toBe(130);
    expectReleased('label', [json()]);
    expectReleased('status after label', [await server.exits(0, 'status --project p --json')]);
  });

  test('demo --web', async () => {
    const { call, check } = await client('demo --web');
    await call('play', { by: 'one', count: 1 });
    check();
  });
});

describe('the comparison', () => {
  const reply = { labels: 3, factor: null, course: [{ labels: 1 }], tree: { yes: { prediction: 1 } } };
  const released = shapeOf([reply, { factor: 1.5 }]);
  const breaksWith = (change) =>
    shapeBreaks(released, [JSON.parse(JSON.stringify({ ...reply, factor: 2, ...change }))]);

  test.each([
    [{ labels: undefined }, '$.labels is gone'],
    [{ labels: '3' }, '$.labels was number, and is string'],
    [{ labels: null }, '$.labels was number, and is null'],
    [{ factor: null }, '$.factor was null|number, and is null'],
    [{ course: [{ answers: 1 }] }, '$.course[].labels is gone'],
    [{ tree: { yes: { label: 1 } } }, '$.tree.prediction is gone'],
  ])('reports %j', (change, report) => {
    expect(breaksWith(change)).toEqual([report]);
  });

  test('lets additions pass', () => {
    expect(breaksWith({ seconds: 1, tree: { yes: { yes: { prediction: 0, rows: 2 } } } })).toEqual([]);
  });
});
