// Each project was stopped half-way by the build of release 1, and never changes. Beside it lie what that build made of
// it: its answers, status and model as they stood, and the model at the end of the steps in projects-cases.ts.
import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { serving, workspace } from '../support/cli.js';
import { FILES, filledIn, GO_ON, succeed } from './projects-cases.js';
import { releasedFields } from './released-fields.js';

const FOLDER = 'test/fixtures/release-1/projects';
const TABLES = {
  program: 'orders.csv',
  audit: 'orders.csv',
  people: 'orders.csv',
  spreadsheet: 'orders-eu.csv',
  finished: 'orders.csv',
};

const stored = (kind, name) => readFileSync(`${FOLDER}/${kind}/${name}`, 'utf8');
const storedJson = (kind, name) => JSON.parse(stored(kind, name));

/** A workspace with a copy of the project as `p`, and the batch that the release handed out. */
function opened(kind) {
  const space = workspace({ ...FILES, 'batch.csv': stored('spreadsheet', 'batch.csv') });
  cpSync(`${FOLDER}/${kind}/project.sqlite`, `${space.dir}/p/project.sqlite`);
  return space;
}

function expectAsRecorded(value, recorded) {
  expect(releasedFields(value, recorded)).toEqual(recorded);
}

async function expectVerified(space, model, table) {
  expect((await succeed(space, 'verify', model, table, '--project', 'p')).stdout).toMatch(/^Verified/);
}

/** No cell of these files holds a line break. Quotes stay on a cell. */
function rowsOf(csv) {
  const [names, ...lines] = csv
    .replace('\uFEFF', '')
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  return lines.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
}

const answersIn = async (space) => rowsOf((await succeed(space, 'status', 'p', '--answers', '-')).stdout);
const storedAnswers = (kind) => rowsOf(stored(kind, 'answers.csv'));

function askedIn(space) {
  const lines = space.read('asked.jsonl').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** People may answer a few rows more before they hear that the run is over. Those change only these counts. */
function withoutLateAnswers({ origin: { labels, skips, openRows, answers, course, ...origin }, ...model }, settledAt) {
  return { ...model, origin: { ...origin, answers: answers.slice(0, settledAt), course: course.slice(0, -1) } };
}

describe.each(Object.entries(TABLES))('the project "%s"', (kind, table) => {
  it('opens, and shows every answer and where it stood', async () => {
    const space = opened(kind);
    expectAsRecorded(await answersIn(space), storedAnswers(kind));
    expectAsRecorded((await succeed(space, 'status', 'p', '--json')).json(), storedJson(kind, 'status.json'));
  });

  if (kind === 'spreadsheet') return;
  it('verifies the model that the release saved from it', { tags: 'long' }, async () => {
    const space = opened(kind);
    space.write('saved.json', stored(kind, 'model.json'));
    await expectVerified(space, 'saved.json', table);
  });
});

it.each(['program', 'audit'])(
  'the project "%s" goes on to the same end, and asks nothing twice',
  { tags: 'long' },
  async (kind) => {
    const space = opened(kind);
    const recorded = storedJson(kind, 'final-model.json');
    await GO_ON[kind](space);
    expectAsRecorded(JSON.parse(space.read('model.json')), recorded);
    const unanswered = recorded.origin.answers.slice(storedAnswers(kind).length);
    expect(askedIn(space).map(({ id }) => id)).toEqual(unanswered.map(({ id }) => id));
    await expectVerified(space, 'model.json', TABLES[kind]);
  },
);

describe('the project "people"', () => {
  it('shows its wording, its labellers and its history on the page', async () => {
    const { call } = await serving(opened('people'), ['label', 'orders.csv', '--project', 'p', '--port', '0']);
    expect(await call('task')).toMatchObject({
      question: 'Is this order risky?',
      labelNames: ['safe', 'risky'],
      columns: ['amount', 'region', 'placed', 'member'],
    });
    const { entries } = await call('history?limit=200');
    expect(entries.toReversed().map(({ id, label, isChanged, second }) => [id, label, isChanged, second?.by])).toEqual(
      storedAnswers('people').map(({ id, label, first_label, second_by }) => [
        Number(id),
        label === 'skip' ? null : Number(label),
        first_label !== '',
        second_by || undefined,
      ]),
    );
  });

  it('goes on to the same end', { tags: 'long' }, async () => {
    const space = opened('people');
    const recorded = storedJson('people', 'final-model.json');
    const lastCheckpoint = recorded.origin.course.at(-2).labels;
    await GO_ON.people(space);
    expectAsRecorded(
      withoutLateAnswers(JSON.parse(space.read('model.json')), lastCheckpoint),
      withoutLateAnswers(recorded, lastCheckpoint),
    );
    await expectVerified(space, 'model.json', TABLES.people);
  });
});

describe('the project "spreadsheet"', () => {
  it('takes the batch that the release handed out', { tags: 'long' }, async () => {
    const space = opened('spreadsheet');
    space.write('filled.csv', filledIn(space.read('batch.csv')));
    await succeed(space, 'answer', 'filled.csv', '--project', 'p');
    const added = rowsOf(space.read('filled.csv')).map(({ id, label, fingerprint }) => ({
      id,
      label: { safe: '0', risky: '1', skip: 'skip' }[label],
      by: 'labeller-1',
      fingerprint,
    }));
    expect(added).toHaveLength(70);
    expectAsRecorded(await answersIn(space), [...storedAnswers('spreadsheet'), ...added]);
  });

  it('goes on to the same end, reading its table as it did', { tags: 'long' }, async () => {
    const space = opened('spreadsheet');
    await GO_ON.spreadsheet(space);
    expectAsRecorded(JSON.parse(space.read('model.json')), storedJson('spreadsheet', 'final-model.json'));
    await expectVerified(space, 'model.json', TABLES.spreadsheet);
  });
});

// `status` and `verify` do not take a probe. Its answers show in what is left to ask.
it('the project "probe" goes on to the same end, with the questions that were left', async () => {
  const space = opened('probe');
  const { stderr } = await GO_ON.probe(space);
  expect(stderr).toContain(`${storedJson('probe', 'model.json').origin.runs} stored answers`);
  expect(askedIn(space).map(({ row }) => Object.values(row))).toEqual(storedJson('probe', 'questions-left.json'));
  expectAsRecorded(JSON.parse(space.read('model.json')), storedJson('probe', 'final-model.json'));
});

describe('a finished model', () => {
  it('is not verified once its certificate is improved', { tags: 'long' }, async () => {
    const space = opened('finished');
    const model = storedJson('finished', 'model.json');
    model.origin.certificate.excessRate /= 2;
    space.write('saved.json', JSON.stringify(model));
    const { status, stderr } = await space.run('verify', 'saved.json', TABLES.finished, '--project', 'p');
    expect([status, stderr]).toEqual([1, expect.stringContaining('certificate')]);
  });

  it.each([
    ['finished', 'model.json', 'amount'],
    ['audit', 'final-model.json', 'amount'],
    ['probe', 'final-model.json', 'jobs'],
  ])('of the project "%s" gets a report', async (kind, name, column) => {
    const { stdout } = await succeed(workspace({ 'saved.json': stored(kind, name) }), 'report', 'saved.json');
    const { seed, project } = storedJson(kind, name).origin;
    for (const fact of [column, '95%', project?.table ?? `${seed}`]) expect(stdout).toContain(fact);
  });
});
