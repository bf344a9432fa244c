// Each project was made by the build of a release, mostly stopped half-way, and never changes. Beside it lies what that
// build made of it: its answers, status and model as they stood.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import Database from 'libsql';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { parseModel, predict } from '../../src/index.js';
import { readTable } from '../../src/node.js';
import { serving, workspace } from '../support/cli.js';
import { COMMANDS, FILES, filledIn, labelAs, succeed } from './projects-cases.js';

const [FIRST, SECOND] = [1, 2].map((release) => (kind) => `release-${release}/projects/${kind}`);
const WITH_STANDINGS = [
  ...['program', 'audit', 'people', 'spreadsheet', 'finished'].map(FIRST),
  ...['checks', 'promise', 'text', 'classes', 'people', 'check', 'finished', 'spent'].map(SECOND),
];

const pathOf = (fixture, name) => `test/fixtures/${fixture}/${name}`;
const stored = (fixture, name) => readFileSync(pathOf(fixture, name), 'utf8');
const storedJson = (fixture, name) => JSON.parse(stored(fixture, name));
const tableOf = (fixture) => storedJson(fixture, 'status.json').table.replace('/example/', '');
const rowsOf = (csv) => Papa.parse(csv.replace('\uFEFF', '').trim(), { header: true }).data;
const answersIn = async (space) => rowsOf((await succeed(space, 'status', 'p', '--answers', '-')).stdout);
const storedAnswers = (fixture) => rowsOf(stored(fixture, 'answers.csv'));
const statusOf = async (space, ...flags) => (await succeed(space, 'status', 'p', '--json', ...flags)).json();
const linesOf = (text) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
const askedIn = ({ dir, read }) => (existsSync(`${dir}/asked.jsonl`) ? linesOf(read('asked.jsonl')) : []);

/** A workspace with a copy of the project as `p`. */
function opened(fixture) {
  const space = workspace(FILES);
  cpSync(pathOf(fixture, ''), `${space.dir}/p`, { recursive: true });
  if (existsSync(pathOf(fixture, 'saved.json'))) space.write('saved.json', stored(fixture, 'saved.json'));
  return space;
}

function formatOf({ dir }) {
  const database = new Database(`${dir}/p/project.sqlite`);
  const [version] = database.prepare('PRAGMA user_version').pluck().all();
  database.close();
  return version;
}

describe.each(WITH_STANDINGS)('%s', (fixture) => {
  it('shows every answer and its last standing, and saves its model, without a write or its table', async () => {
    const space = opened(fixture);
    const file = `${space.dir}/p/project.sqlite`;
    chmodSync(file, 0o444);
    const status = await statusOf(space, '--answers', 'answers.csv', '--out', 'model.json');
    expect(readFileSync(file).equals(readFileSync(pathOf(fixture, 'project.sqlite')))).toBe(true);
    expect(rowsOf(space.read('answers.csv'))).toMatchObject(storedAnswers(fixture));
    const { answers, tree, certificate, done, certified, seed, budget } = storedJson(fixture, 'status.json');
    expect(status).toMatchObject({ answers, tree, certificate, done, certified, seed, budget, sealed: true });

    const model = parseModel(space.read('model.json'));
    expect(model).toMatchObject({ tree, origin: { certificate } });
    expect([status.estimate, model.origin.estimate]).toEqual([undefined, undefined]);
    if (!existsSync(pathOf(fixture, 'predictions.txt'))) return;
    const table = await readTable(`${space.dir}/${tableOf(fixture)}`);
    const unseen = [];
    for (const own of [model, parseModel(stored(fixture, 'model.json'))]) {
      const predictions = predict(own, table, { onUnseen: (column) => unseen.push(column) });
      expect(predictions.join(' ').replaceAll('255', 'ask')).toBe(stored(fixture, 'predictions.txt').trim());
    }
    expect(unseen).toEqual([]);
  });

  it('reports and verifies the model that it saves', { tags: 'long' }, async () => {
    const space = opened(fixture);
    const { stdout } = await succeed(space, 'status', 'p', '--out', 'model.json');
    expect(stdout).toMatch(/is sealed[\s\S]*(With 95% confidence|Promise not met)/);
    expect(stdout).not.toMatch(/about \d|undefined|NaN/);
    expect((await succeed(space, 'report', 'model.json')).stdout).not.toMatch(/undefined|NaN/);
    const verified = await succeed(space, 'verify', 'model.json', tableOf(fixture), '--project', 'p');
    expect(verified.stdout).toMatch(/^Verified without a replay.*456dd70/);
  });
});

it.each([...['program', 'audit'].map(FIRST), ...['checks', 'promise', 'text', 'classes', 'check'].map(SECOND)])(
  '%s goes on in a new run, within the unspent budget, and asks nothing twice',
  { tags: 'long' },
  async (fixture) => {
    const space = opened(fixture);
    const before = storedJson(fixture, 'status.json');
    const { stderr, json } = await succeed(space, ...COMMANDS[fixture], '--json');
    expect(stderr).toMatch(new RegExp(`^Run 1 .* sealed. So a new run starts, with ${before.answers} earlier answers`));
    const asked = askedIn(space).map(({ id }) => String(id));
    const answers = await answersIn(space);
    expect(answers.map(({ id }) => id)).toEqual([...storedAnswers(fixture).map(({ id }) => id), ...asked]);
    expect(asked.length).toBeGreaterThan(0);
    expect(answers.length).toBeLessThanOrEqual(before.budget ?? Infinity);
    expect(json()).toMatchObject({ labels: asked.length, run: 2 });
    expect(json().seed).not.toBe(before.seed);

    expect((await succeed(space, ...COMMANDS[fixture], '--json')).json()).toEqual(json());
    expect(askedIn(space)).toHaveLength(asked.length);
    expect((await statusOf(space, '--run', '1')).certificate).toEqual(before.certificate);
    await succeed(space, 'status', 'p', '--out', 'model.json');
    expect((await succeed(space, 'verify', 'model.json', '--project', 'p')).stdout).toMatch(/^Verified: /);
  },
);

it.each(['finished', 'spent'].map(SECOND))(
  '%s has ended, so its command gives its result for nothing',
  async (fixture) => {
    const space = opened(fixture);
    const { tree, certificate } = storedJson(fixture, 'status.json');
    expect((await succeed(space, ...COMMANDS[fixture], '--json')).json()).toMatchObject({ tree, certificate });
    expect(askedIn(space)).toEqual([]);
  },
);

it('a sealed run whose budget is raised buys only the difference', async () => {
  const space = opened(SECOND('spent'));
  await succeed(space, ...COMMANDS[SECOND('spent')], '--budget', '85');
  expect(askedIn(space)).toHaveLength(25);
  expect((await succeed(space, 'status', 'p')).stdout).toContain('25 answers in use, of a budget of 85, of which 60');
});

it.each([FIRST('people'), SECOND('people'), SECOND('stale')])(
  '%s shows its wording and history on the page, and goes on there',
  { tags: 'long' },
  async (fixture) => {
    const server = await serving(opened(fixture), ['label', 'orders.csv', '--project', 'p', '--port', '0']);
    expect(await server.call('task')).toMatchObject({
      question: 'Is this order risky?',
      labelNames: ['safe', 'risky'],
      columns: ['amount', 'region', 'placed', 'member'],
    });
    const answers = storedAnswers(fixture);
    const { entries } = await server.call('history?limit=200');
    expect(entries.toReversed().map(({ id, label, isChanged, second }) => [id, label, isChanged, second?.by])).toEqual(
      answers.map(({ id, label, first_label, second_by }) => [
        Number(id),
        label === 'skip' ? null : Number(label),
        first_label !== '',
        second_by || undefined,
      ]),
    );
    const shown = await labelAs('labeller-1', server, 30);
    // A row may come back for a second opinion.
    const own = answers.filter(({ by }) => by === 'labeller-1').map(({ id }) => Number(id));
    expect([shown.length, shown.filter((id) => own.includes(id))]).toEqual([30, []]);
    expect((await server.stop()).stderr).toMatch(/is sealed. So a new run starts[\s\S]*Label at/);
  },
);

it('changing an answer of a sealed run withdraws its statements', { tags: 'long' }, async () => {
  const fixture = SECOND('spent');
  const space = opened(fixture);
  const { call } = await serving(space, ['label', 'orders.csv', '--project', 'p', '--port', '0']);
  const { certificate } = storedJson(fixture, 'status.json');
  expect((await call('status')).standing).toMatchObject({ certificate, stopped: 'budget' });
  expect((await call('downloads/model.json')).origin.certificate).toEqual(certificate);
  expect(await call('next', { by: 'labeller-1' })).toMatchObject({ done: true, card: null });
  await call('change', { by: 'labeller-1', id: Number(storedAnswers(fixture)[0].id), label: null });
  await expect.poll(async () => (await call('status')).standing?.labels, { timeout: 30_000 }).toBe(0);
  expect(await statusOf(space, '--run', '1')).toMatchObject({ answers: 60, certificate: null });
});

it('a project whose standing was stale shows its answers, and says that it has none', async () => {
  const space = opened(SECOND('stale'));
  const { status, stdout, stderr } = await space.run('status', 'p', '--answers', 'a.csv', '--out', 'model.json');
  expect(rowsOf(space.read('a.csv'))).toMatchObject(storedAnswers(SECOND('stale')));
  expect(stdout).toContain('No standing of this run was kept');
  expect([status, stderr]).toEqual([2, expect.stringContaining('no model to save')]);
});

it('takes the batch that the first release handed out, and hands out only new rows', { tags: 'long' }, async () => {
  const fixture = FIRST('spreadsheet');
  const space = opened(fixture);
  space.write('filled.csv', filledIn(stored(fixture, 'batch.csv')));
  await succeed(space, 'answer', 'filled.csv', '--project', 'p');
  const added = rowsOf(space.read('filled.csv')).map(({ id, label, fingerprint }) => ({
    id,
    label: { safe: '0', risky: '1', skip: 'skip' }[label],
    by: 'labeller-1',
    fingerprint,
  }));
  expect(added).toHaveLength(70);
  const answers = await answersIn(space);
  expect(answers).toMatchObject([...storedAnswers(fixture), ...added]);
  const next = rowsOf((await succeed(space, 'next', 'orders-eu.csv', '--project', 'p')).stdout);
  expect(next.length).toBeGreaterThan(0);
  expect(next.filter((row) => answers.some(({ id }) => id === row.id))).toEqual([]);
});

it.each([FIRST('probe'), SECOND('probe')])('%s goes on from all of its answers', async (fixture) => {
  const space = opened(fixture);
  const database = new Database(`${space.dir}/p/project.sqlite`);
  const tried = database.prepare("SELECT body -> 'values' FROM events WHERE body ->> 'type' = 'answer'").pluck().all();
  database.close();
  const { stderr, json } = await succeed(space, ...COMMANDS[fixture], '--no-recheck', '--json');
  expect(stderr).toContain(`is sealed, so a new run starts from ${tried.length} earlier answers`);
  expect(json().stopped).toBe('certified');
  expect(askedIn(space).filter(({ row }) => tried.includes(JSON.stringify(Object.values(row))))).toEqual([]);
});

it("predict's project goes on with the rows that were left", async () => {
  const fixture = SECOND('predict');
  const space = opened(fixture);
  const answered = linesOf(stored(fixture, 'asked.jsonl')).map(({ id }) => id);
  await succeed(space, ...COMMANDS[fixture]);
  const asked = askedIn(space).map(({ id }) => id);
  expect(asked.filter((id) => answered.includes(id))).toEqual([]);
  expect(asked.length + answered.length).toBe(storedJson(fixture, 'saved.json').origin.rowsToAsk);
});

it.each(readdirSync('test/fixtures/reading-1'))(
  'the first release’s project on the table "%s", which is now read otherwise, keeps its answers',
  { tags: 'long' },
  async (name) => {
    const space = workspace();
    cpSync(`test/fixtures/reading-1/${name}`, space.dir, { recursive: true });
    cpSync(`${space.dir}/project`, `${space.dir}/p`, { recursive: true });
    const table = [
      readdirSync(space.dir).find((file) => file.startsWith('table.')),
      ...(name === 'doubts' ? ['--quotes', 'enclosing', '--header-line', '1'] : []),
    ];
    const pairs = async () => (await answersIn(space)).map(({ id, label }) => [id, label]);
    const before = await pairs();
    const verify = () => succeed(space, 'verify', 'half.json', ...table, '--project', 'p');
    await verify();
    const { json } = await succeed(
      space,
      'learn',
      ...table,
      '--label-column',
      'label',
      '--project',
      'p',
      '--budget',
      '20',
      '--json',
    );
    const after = await pairs();
    expect([before.length, json().labels, after.length]).toEqual([12, 8, 20]);
    expect(after.slice(0, 12)).toEqual(before);
    await verify();
  },
);

describe('verify, on a sealed run', () => {
  it.each([FIRST('finished'), SECOND('checks'), SECOND('finished')])(
    'finds the model that the release saved from %s, and no other',
    { tags: 'long' },
    async (fixture) => {
      const space = opened(fixture);
      const verified = (edit) => {
        const model = storedJson(fixture, 'model.json');
        edit(model);
        space.write('m.json', JSON.stringify(model));
        return space.run('verify', 'm.json', 'orders.csv', '--project', 'p');
      };
      expect((await verified(() => {})).stdout).toMatch(/^Verified without a replay/);
      for (const edit of [
        ({ origin }) => origin.certificate.errorRate.fill(0.001),
        ({ origin }) => Object.assign(origin, { depth: 4 }),
        ({ tree }) => Object.assign(tree, { value: 'north' }),
      ])
        expect(await verified(edit)).toMatchObject({
          status: 1,
          stderr: expect.stringMatching(/has no standing.*456dd70/),
        });
    },
  );
});

it('a migration that is killed at any statement loses nothing', { tags: 'long' }, async () => {
  const fixture = SECOND('spent');
  const killer = `
    import { createRequire } from 'node:module';
    const { prototype } = createRequire(${JSON.stringify(import.meta.url)})('libsql');
    let left = Infinity;
    for (const name of ['exec', 'prepare']) {
      const real = prototype[name];
      prototype[name] = function (sql) {
        if (sql.includes('CREATE TABLE file.standings')) left = Number(process.env.STATEMENTS);
        if (left-- === 0) process.kill(process.pid, 'SIGKILL');
        return real.call(this, sql);
      };
    }`;
  const formats = [];
  for (let statements = 0; formats.at(-1) !== 2; statements++) {
    const space = opened(fixture);
    space.write('killer.mjs', killer);
    const env = { NODE_OPTIONS: '--import ./killer.mjs', STATEMENTS: String(statements) };
    expect((await space.start(COMMANDS[fixture], env).done).status).toBe(null);
    const status = await statusOf(space, '--answers', 'a.csv');
    expect(status.certificate).toEqual(storedJson(fixture, 'status.json').certificate);
    expect(rowsOf(space.read('a.csv'))).toMatchObject(storedAnswers(fixture));
    formats.push(formatOf(space));
  }
  expect(formats.length).toBeGreaterThan(4);
});

it.each([
  ['finished', 'model.json', 'amount'],
  ['audit', 'final-model.json', 'amount'],
  ['probe', 'final-model.json', 'jobs'],
])('the first release’s model of "%s" gets a report', async (kind, name, column) => {
  const { stdout } = await succeed(workspace({ 'saved.json': stored(FIRST(kind), name) }), 'report', 'saved.json');
  const { seed, project } = storedJson(FIRST(kind), name).origin;
  for (const fact of [column, '95%', project?.table ?? `${seed}`]) expect(stdout).toContain(fact);
});
