import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { check, createLearner, fit, learn, parseModel, predict } from '../../src/index.js';
import { walk } from '../support/brute-force.js';
import { serving, toCsv, workspace } from '../support/cli.js';
import { Truth } from '../support/problems.js';
import { randomSource, range } from '../support/random.js';
import { randomTextProblem } from '../support/text-problems.js';

const COLUMN = { labelColumn: 'label' };
const TEXT = { text: ['text'] };
const FILLER = 'the my please order lamp today was where hello help late blue again thanks'.split(' ');
const COLOURS = ['red', 'green', 'blue', 'grey', 'pink', 'teal'];

/** Each row has some filler, and perhaps one of the `signs`, which makes its label 1. */
function messages(count, signs, filler = FILLER, space = ' ') {
  const { below, chance, pick } = randomSource(count);
  return range(count).map(() => {
    const words = range(5 + below(6)).map(() => pick(filler));
    const label = Number(chance(0.3));
    if (label) words[below(words.length)] = pick(signs);
    return { text: words.join(space), label };
  });
}
const mistakesOf = (model, rows) => predict(model, rows).filter((call, id) => call !== rows[id].label).length;
const SIGNS = ['Refund', 'REFUNDED', 'cancel', 'broken', 'lawyer', 'overcharged', 'scam'];

describe('fit', () => {
  it('finds a word that only every other row of a large table has', async () => {
    const rows = range(40_000).map((i) => ({
      text: i % 2 ? 'refund' : ['parcel', 'broken'][(i / 2) % 2],
      label: i % 2,
    }));
    expect((await fit(rows, { ...TEXT, ...COLUMN, depth: 1 })).mistakes).toBe(0);
  });

  it('names each limit of the class, in the terminal and in the report', { tags: 'long' }, async () => {
    const rows = messages(130, SIGNS).map((row, i) => ({ ...row, shop: `s${i % 13}` }));
    const { run, read } = workspace({ 't.csv': toCsv(rows) });
    const flags = ['--label-column', 'label', '--text', 'text', '--category-sets', '--bins', '2'];
    const { stdout } = await run('fit', 't.csv', ...flags, '--out', 'm.json');
    await run('report', 'm.json', '--out', 'r.html');
    for (const said of [stdout, read('r.html')]) expect(said).toMatch(/2 quantile bins.*more than 12 only if/s);
  });

  it('equals brute force on words, counts and sets, and bounds future rows wherever it may', {
    tags: 'long',
  }, async () => {
    const bounded = new Set();
    for (const seed of range(24)) {
      const problem = randomTextProblem(seed, { depth: 1 + (seed % 2), size: 60 });
      const { rows, options } = problem;
      const { depth, features, text, vocabulary, categorySets, distinctFeatures } = options;
      for (const row of rows) Object.assign(row, { w: 1, label: row.label ?? 0 });
      const trees = { depth, features, text, vocabulary, categorySets, distinctFeatures };
      const { model, mistakes, futureError } = await fit(rows, { ...trees, ...COLUMN });
      const least = new Truth({ ...problem, options: trees }).bestLoss;
      const walked = rows.filter((row) => walk(model.tree, row) !== row.label).length;
      expect([mistakes, walked, mistakesOf(model, rows)], `seed ${seed}`).toEqual([least, least, least]);
      expect(futureError.errorRate).toBeGreaterThan(least / rows.length);
      for (const [split] of JSON.stringify(model.tree).matchAll(/"contains"|"in"|\(note\)/g)) bounded.add(split);
    }
    expect(bounded.size).toBe(3);
  });

  it('pays for a word by its place in a row, and for a set by a row for each category', async () => {
    const texts = range(40).map((i) => ({ text: i % 2 ? 'go NORTH' : 'go south', label: i % 2 }));
    const word = (
      await fit(
        texts.map((row) => ({ ...row, text: row.text.toUpperCase() })),
        { ...TEXT, ...COLUMN },
      )
    ).futureError;
    // Three nodes, one of two cells, a rare reading, a word and not a count, its start and its length.
    expect([word.keptRows, 2 ** word.bits]).toEqual([1, expect.closeTo(27 * 2 * (7 * 8) * 4 * 8 * 30, 3)]);
    const colours = range(60).map((i) => ({ colour: COLOURS[i % 6], label: i % 2 }));
    const set = (await fit(colours, { depth: 1, categorySets: true, ...COLUMN })).futureError;
    expect([set.keptRows, 2 ** set.bits]).toEqual([3, expect.closeTo(27 * 2 * (7 * 8) * 3 * 2 ** 3, 3)]);
  });

  it.each([
    ['Chinese', ['退款'], ['你好', '订单', '今天', '款式', '退休', '谢谢'], ''],
    ['Thai', ['คืนเงิน'], ['สวัสดี', 'คืนนี้', 'เงินเดือน', 'ขอบคุณ'], ''],
    ['Russian', ['Возврат', 'ВОЗВРАТ'], ['заказ', 'ПРИВЕТ', 'сегодня', 'Возраст'], ' '],
  ])('finds a word in %s', async (_, signs, filler, space) => {
    const { mistakes, tree, futureError } = await fit(messages(200, signs, filler, space), {
      depth: 1,
      ...TEXT,
      ...COLUMN,
    });
    expect([tree.op, mistakes, futureError.errorRate < 0.2]).toEqual(['contains', 0, true]);
  });

  it('does not offer a word that is mostly part of others', async () => {
    const wordFor = async (alone) => {
      const rows = range(40).map((i) => ({
        text: i < alone ? 'at  ' : ['late', 'what', 'word', 'some'][i % 4],
        label: Number(i < alone || i % 4 < 2),
      }));
      return (await fit(rows, { depth: 1, ...TEXT, ...COLUMN })).tree.value;
    };
    expect([await wordFor(4), await wordFor(12)]).toEqual([expect.stringMatching(/^\w{4}$/), 'at']);
  });

  it('takes blanks, NA and numbers as text', async () => {
    const rows = range(40).map((i) => ({ text: [null, '', 'NA', 1200][i % 4], label: Number(i % 4 === 2) }));
    const { model, mistakes } = await fit(rows, { ...TEXT, ...COLUMN });
    expect([mistakes, mistakesOf(model, rows)]).toEqual([0, 0]);
  });
});

describe('learn', () => {
  const rows = messages(1500, SIGNS);

  it('grows a list of words from few labels, which a saved model, check and audit apply', {
    tags: 'long',
  }, async () => {
    const result = await learn(rows, COLUMN, { ...TEXT, leaves: 12, budget: 200, seed: 1 });
    const model = parseModel(JSON.stringify(result.model));
    expect([mistakesOf(model, rows), result.leafRows.length]).toEqual([0, 7]);
    expect(result.futureError.errorRate).toBeLessThan(0.3);
    expect(model.columns.flatMap(({ words = [] }) => words).length).toBeLessThan(12);
    expect(exportModel(model, { format: 'rules' })).toContain('text contains "lawyer"');

    const later = messages(400, ['lawyer', 'chargeback']);
    const { certificate } = await check(model, later, COLUMN, { budget: 400, seed: 1 });
    const rate = mistakesOf(model, later) / later.length;
    expect([rate > 0.1, ...certificate.errorRate]).toEqual([true, expect.closeTo(rate), expect.closeTo(rate)]);
    const audited = await learn(later, COLUMN, { ...TEXT, audit: { model }, seed: 1 });
    expect([audited.audit.verdict, mistakesOf(audited.model, later) < 400 * rate]).toEqual(['beaten', true]);
  });

  it('joins words with other columns, sets, many classes and skips', { tags: 'long' }, async () => {
    const mixed = rows.map(({ text, label }, id) => ({
      ...{ text, colour: COLOURS[id % 6] },
      label: id % 17 === 0 ? null : id % 2 ? 2 : label,
    }));
    const options = { ...TEXT, categorySets: true, multiclass: true, leaves: 12, budget: 300, seed: 1 };
    const { model } = await learn(mixed, COLUMN, options);
    expect(
      mistakesOf(
        model,
        mixed.filter(({ label }) => label !== null),
      ),
    ).toBeLessThan(30);
    expect(model.tree.op).toBe('in');
  });

  it('asks other rows once the words of a cell have changed', async () => {
    const first = async (table) =>
      (await (await createLearner(table, { ...TEXT, ignore: ['label'], seed: 1 })).ask(3)).map(({ id }) => id);
    const [before, after] = ['lamp', 'blue'].map((text) => rows.with(0, { text, label: 0 }));
    expect(await first(before)).toEqual(await first(before));
    expect(await first(after)).not.toEqual(await first(before));
  });

  it.each([
    [{ text: ['txet'] }, '"txet"'],
    [{ text: ['label'] }, 'cannot be a feature'],
    [{ ...TEXT, ignore: ['text'] }, 'both --text and --ignore'],
    [{ vocabulary: 10 }, 'vocabulary must be left out'],
    [{ ...TEXT, minLeaf: 5 }, 'minLeaf must be left out'],
    [{ ...TEXT, method: 'algorithm2' }, 'text must be left out'],
    [{}, 'split on its words, add --text "text"'],
  ])('refuses %j before any question', async (options, message) => {
    await expect(learn(rows, COLUMN, { ...options, onAnswer: () => expect.unreachable() })).rejects.toThrow(message);
  });
});

describe('the command line', { tags: 'long' }, () => {
  const rows = messages(600, [...SIGNS, '<b>£']).map((row, id) => ({ ...row, colour: COLOURS[id % 6] }));
  const FILES = { 't.csv': toCsv(rows) };

  it('names --text where a column looks like free text', async () => {
    const { run } = workspace(FILES);
    expect((await run('inspect', 't.csv')).stdout).toContain('free text (--text splits on its words)');
    expect((await run('inspect', 't.csv', '--features', 'text')).stdout).toContain('only whole cells are compared');
    expect((await run('inspect', 't.csv', '--text', 'text')).stdout).toMatch(/text, \d+ words and phrases/);
  });

  it('goes on in a project, and verifies and reports its rule', async () => {
    const { run, read } = workspace(FILES);
    const flags = ['--text', 'text', '--category-sets', '--leaves', '12', '--seed', '1'];
    const args = ['learn', 't.csv', '--label-column', 'label', '--project', 'p', '--out', 'm.json'];
    await run(...args, ...flags, '--budget', '60');
    const { stdout } = await run(...args, ...flags, '--budget', '200');
    expect(stdout).toMatch(/the first that holds:\n.*├─ if text contains/s);
    expect((await run('status', 'p')).stdout).toContain('text contains');
    expect((await run('verify', 'm.json', '--project', 'p')).stdout).toMatch(/^Verified/);
    await run('report', 'm.json', '--out', 'r.html');
    expect(read('r.html')).toMatch(/common words.*--text text --category-sets/s);
    expect(read('r.html')).not.toContain('<b>£');
  });

  it('serves the page', async () => {
    const { call } = await serving(workspace(FILES), [
      'label',
      't.csv',
      '--text',
      'text',
      '--leaves',
      '8',
      '--hide',
      'label',
      '--ignore',
      'label',
      '--seed',
      '1',
    ]);
    for (const _ of range(52)) {
      const { id } = (await call('next', { by: 'Ada', wait: true })).card;
      await call('answer', { by: 'Ada', id, label: rows[id].label });
    }
    expect(JSON.stringify(await call('status?wait=true'))).toContain('"op":"contains"');
  });

  it('takes sets and words in a database', async () => {
    const { dir, run } = workspace(FILES);
    const instance = await DuckDBInstance.create(`${dir}/t.duckdb`);
    const connection = await instance.connect();
    const odd = "colour IN ('green', 'grey', 'teal')";
    await connection.run(
      `CREATE TABLE t AS SELECT row_number() OVER () AS id, text, colour, ${odd} AS y, contains(text, 'lamp') AS lit FROM '${dir}/t.csv'`,
    );
    connection.closeSync();
    instance.closeSync();
    const args = ['learn', 't.duckdb', '--table', 't', '--id-column', 'id', '--seed', '1', '--depth', '1', '--json'];
    const { tree, stopped, futureError } = (
      await run(...args, '--label-column', 'y', '--ignore', 'lit', '--category-sets')
    ).json();
    expect([stopped, futureError.keptRows]).toEqual(['certified', 3]);
    expect(COLOURS.map((colour) => walk(tree, { colour }))).toEqual([0, 1, 0, 1, 0, 1]);
    const onWords = (await run(...args, '--label-column', 'lit', '--text', 'text')).json();
    expect([onWords.stopped, onWords.tree]).toMatchObject(['certified', { op: 'contains', value: 'lamp' }]);
  });
});
