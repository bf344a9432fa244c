import { describe, expect, it } from 'vitest';
import { predict } from '../../src/index.js';
import { widthOf } from '../../src/probe/graph.js';
import { graphFromSample } from '../../src/probe/learn/from-sample.js';
import { Space } from '../../src/probe/space/space.js';
import { formatRule, probe } from '../../src/probe.js';
import { randomSource, range } from '../support/random.js';

const flags = (count) => Object.fromEntries(range(count).map((i) => [`x${i + 1}`, [0, 1]]));
const everyInput = (inputs) =>
  Object.entries(inputs).reduce(
    (rows, [name, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );
const oddOf = (terms) => (input) =>
  terms.filter((term) => term.every(([name, value]) => input[name] === value)).length % 2;

/** The graph itself, and then the model as `predict` applies it. */
function expectEqualEverywhere({ model }, inputs, box) {
  const rows = everyInput(inputs).filter((row) => box(row) !== null);
  const truth = rows.map((row) => Number(box(row))).join('');
  expect(predict({ ...model, rule: { ...model.rule, exact: false } }, rows).join('')).toBe(truth);
  expect(predict(model, rows).join('')).toBe(truth);
}

function randomTerms(seed) {
  const random = randomSource(seed);
  const names = Object.keys(flags(4 + random.below(9)));
  const free = (term) => names.filter((name) => !term.some(([used]) => used === name));
  if (seed % 2) {
    const grow = (term) =>
      term.length > 0 && (term.length === 4 || random.chance(0.3))
        ? term
        : grow([...term, [random.pick(free(term)), random.below(2)]]);
    return { count: names.length, terms: range(1 + random.below(6)).map(() => grow([])) };
  }
  const leaves = (path) => {
    if (path.length === 4 || (path.length > 0 && random.chance(0.25))) return random.below(2) ? [path] : [];
    const name = random.pick(free(path));
    return [0, 1].flatMap((value) => leaves([...path, [name, value]]));
  };
  return { count: names.length, terms: leaves([]) };
}

it("the lecture note's example has three independent leaves at depth 2, and the fourth is their XOR", async () => {
  const box = ([x1, x2, x3, x4, x5, x6]) => (x1 & x3 & x5) ^ (~x1 & x4 & x6) ^ (x2 & x3 & ~x4);
  const space = new Space(flags(6));
  const sample = everyInput(flags(6)).map((row) => space.pointOf(row, ''));
  const graph = await graphFromSample(space, sample, async (points) => points.map(box), 8);
  expect(graph.levels[1].edges).toEqual([
    [[0], [2]],
    [[1], [0, 1, 2]],
  ]);
  expect(widthOf(graph)).toBe(3);
});

describe.each(['default', 'sample'])('the method %s', (method) => {
  it('equals random trees and XORs of terms everywhere, and is no wider than they have terms', {
    tags: 'long',
  }, async () => {
    for (const seed of range(method === 'default' ? 40 : 10)) {
      const { count, terms } = randomTerms(seed);
      const box = oddOf(terms);
      const result = await probe(flags(count), box, { seed, method, epsilon: 0, recheck: false });
      expect(result).toMatchObject({ stopped: 'certified', runs: result.queries, certificate: { errorRate: 0 } });
      expect(result.width).toBeLessThanOrEqual(Math.max(1, terms.length));
      expectEqualEverywhere(result, flags(count), box);
    }
  });
});

it('the method sample agrees with its sample whatever the box is', async () => {
  const noise = (input) => randomSource(Number.parseInt(Object.values(input).join(''), 2)).below(2);
  const asked = [];
  const { model, stopped } = await probe(flags(10), noise, {
    seed: 1,
    method: 'sample',
    sampleSize: 12,
    concurrency: 1,
    onAnswer: ({ input }) => asked.push(input),
  });
  expect(stopped).toBe('finished');
  expect([...predict(model, asked.slice(0, 11))]).toEqual(asked.slice(0, 11).map(noise));
});

describe('the answer', () => {
  const inputs = {
    ...flags(30),
    opt: ['O0', 'O2', 'O3'],
    jobs: { min: 1, max: 1e6 },
    ratio: { min: 0, max: 1, step: 0.001 },
  };

  it('names each cause as it is found, with an input that was tried', async () => {
    const box = ({ x1, x2, x3, opt, jobs, ratio }) =>
      Boolean((x1 && !x2) || (opt === 'O3' && x3) || (jobs > 654_321 && ratio <= 0.25));
    const early = [];
    const result = await probe(inputs, box, { seed: 1, onCause: ({ text }) => early.push(text) });
    const texts = ['x1 and not x2', 'x3 and opt = O3', 'jobs > 654321 and ratio <= 0.25'];
    expect(result.causes.map(({ text }) => text).sort()).toEqual(texts.toSorted());
    expect(early).toEqual(expect.arrayContaining(texts));
    expect(formatRule(result.model)).toMatch(/^fails when .*,\n {2}or when /);
    expect(result.relevant).toEqual(['x1', 'x2', 'x3', 'opt', 'jobs', 'ratio']);
    for (const { example } of result.causes) expect(result.answers).toContainEqual({ input: example, label: 1 });
  });

  it('is an XOR of terms, or a tree, where that is shorter', async () => {
    const odd = await probe(inputs, ({ x1, x2, x3, x4, x5, x6 }) => (x1 & x2) ^ (x3 & x4) ^ (x5 & x6), { seed: 1 });
    expect(odd.rule).toMatchObject({ form: 'odd', exact: true, terms: { length: 3 } });
    const at = (input, node = 1) => (node > 15 ? node % 2 : at(input, 2 * node + input[`x${node}`]));
    expect((await probe(inputs, (input) => at(input), { seed: 1 })).rule).toMatchObject({ form: 'tree', exact: true });
  });

  it('holds a rare cause only if a bad input shows it', async () => {
    const names = range(14).map((i) => `x${i + 1}`);
    const box = (input) => names.every((name) => input[name]);
    expect((await probe(inputs, box, { seed: 1 })).causes).toEqual([]);
    const { causes, answers } = await probe(inputs, box, {
      seed: 1,
      bad: [Object.fromEntries(range(20).map((i) => [`x${i + 1}`, 1]))],
    });
    expect([answers[0].label, causes.map(({ text }) => text)]).toEqual([1, [names.join(' and ')]]);
  });

  it('leaves out what cannot be run, and never tries what is excluded', async () => {
    const box = ({ x1, x2, x3, x4, x5, x6 }) => ((x1 && x2) || (x5 && !x6) ? null : Boolean(x3 && (x1 || x4)));
    const result = await probe(flags(9), box, { seed: 1, epsilon: 0, exclude: [{ x1: 1, x2: 1 }] });
    expect(result.answers.filter(({ input }) => input.x1 && input.x2)).toEqual([]);
    expect(result.relevant).toEqual(['x1', 'x3', 'x4']);
    expectEqualEverywhere(result, flags(9), box);
  });

  it("is tested on a table's rows, if one is given", async () => {
    const rows = range(2000).map((i) => ({ a: i % 500, b: i % 3 ? 'p' : 'q' }));
    const box = ({ a, b }) => a > 100 && a <= 300 && b === 'q';
    const { model, certificate } = await probe({ a: { min: 0, max: 1e9 }, b: ['p', 'q'] }, box, { seed: 1, rows });
    expect(certificate.distribution).toBe('rows');
    expect([...predict(model, rows)]).toEqual(rows.map((row) => Number(box(row))));
  });
});

it('the certificate is false in at most δ of runs', { tags: 'long' }, async () => {
  // A failure of 1/16 is just above ε, and is often missed by the search before the test.
  const box = ({ x1, x2, x3, x4 }) => x1 & x2 & x3 & x4;
  let wrong = 0;
  for (const seed of range(300)) {
    const { certificate, model } = await probe(flags(20), box, { seed, epsilon: 0.06, delta: 0.5 });
    const rows = everyInput(flags(4));
    const errorRate = predict(model, rows).filter((call, i) => call !== box(rows[i])).length / 16;
    wrong += Number(errorRate > certificate.errorRate);
  }
  expect(wrong).toBeGreaterThan(0);
  expect(wrong / 300).toBeLessThan(0.25);
});

describe('a hard box', () => {
  const majority = (input) => Object.values(input).reduce((a, b) => a + b) > 20;

  it.each([
    ['budget', { budget: 1500 }],
    ['width', { maxWidth: 3 }],
  ])('ends at the cap on the %s, with a measured error', { tags: 'long' }, async (stopped, cap) => {
    const result = await probe(flags(41), majority, { seed: 1, ...cap });
    expect(result).toMatchObject({ stopped, measured: { draws: expect.any(Number) } });
    expect(result.runs).toBeLessThanOrEqual(cap.budget ?? Infinity);
    expect(result.certificate?.errorRate ?? 1).toBeGreaterThan(result.measured.mistakes / result.measured.draws);
  });

  it('that is flaky is reported, and a vote sees through it', async () => {
    const random = randomSource(1);
    const box = ({ x1, x2 }) => Boolean(x1 && x2) !== random.chance(0.03);
    const once = await probe(flags(30), box, { seed: 1 });
    expect(once).toMatchObject({ stopped: 'flaky', certificate: null, flaky: { length: 1 } });
    const voted = await probe(flags(30), box, { seed: 1, repeat: 7 });
    expect([voted.stopped, formatRule(voted.model)]).toEqual(['certified', 'fails when x1 and x2']);
  });
});

it('gives one run at any concurrency, and when it is resumed', async () => {
  const box = oddOf(randomTerms(3).terms);
  const slow = (input) => new Promise((done) => setTimeout(() => done(box(input)), Math.random()));
  const alone = await probe(flags(30), box, { seed: 1, concurrency: 1 });
  const stopper = new AbortController();
  let runs = 0;
  const { answers } = await probe(flags(30), slow, {
    seed: 1,
    signal: stopper.signal,
    onAnswer: () => ++runs === 70 && stopper.abort(),
  });
  const resumed = await probe(flags(30), slow, { seed: 1, concurrency: 8, answers, onAnswer: () => runs++ });
  expect(resumed.model.graph).toEqual(alone.model.graph);
  expect(runs).toBe(resumed.runs);
});
