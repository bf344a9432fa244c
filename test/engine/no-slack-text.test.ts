// The test with no slack, where splits ask for words, counts and sets.
import { expect, it, onTestFinished } from 'vitest';
import { StumpFinder } from '../../src/solver/counting/stumps.js';
import { runWithNoSlack } from '../support/no-slack.js';
import { range } from '../support/random.js';
import { randomTextProblem } from '../support/text-problems.js';
import { wrap } from '../support/wrap.js';

/** Set NO_SLACK_RUNS to search further. */
const SEEDS = range(Number(process.env.NO_SLACK_RUNS ?? 30));

it('makes only true statements, and ends with its target proven', {
  tags: 'long',
  timeout: 10_000 * SEEDS.length,
}, async () => {
  const runs = [];
  for (const seed of SEEDS) {
    const problem = randomTextProblem(seed);
    const run = await runWithNoSlack(problem);
    const { budget, audit } = problem.options;
    if (!budget && !audit) expect(run.result.stopped, `seed ${seed}`).toBe('certified');
    runs.push(run);
  }
  expect(runs.flatMap(({ falsehoods }) => falsehoods.slice(0, 1))).toEqual([]);
  for (const name of ['factor', 'leafPenalty', 'audit.verdict', 'certified', 'futureError'])
    expect(runs.filter(({ made }) => made.includes(name)).length, name).toBeGreaterThan(1);
  for (const split of ['"op":"contains"', '"op":"in"', '(note)'])
    expect(runs.filter(({ result }) => JSON.stringify(result.tree).includes(split)).length, split).toBeGreaterThan(1);
});

it.for([
  [
    'the commonest word',
    'tryWords',
    (_, search, counts, words) => search(counts, { ...words, first: words.first + 1 }),
  ],
  ['sets', 'trySets', (finder, _, counts, categories) => finder.tryValues(counts, categories)],
])('catches a solver that overlooks %s', { tags: 'long' }, async ([, method, plant]) => {
  onTestFinished(wrap(StumpFinder, method, plant));
  for (const seed of range(200)) {
    const { falsehoods } = await runWithNoSlack(randomTextProblem(seed, { depth: 1, size: 200 }));
    if (falsehoods.some(({ name }) => /factor|Rate/.test(name))) return;
  }
  expect.fail('Every run passed.');
});
