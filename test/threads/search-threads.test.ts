import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withThreads } from '#threads';
import { Effort, run, runNow } from '../../src/base/task.js';
import { fit } from '../../src/index.js';
import { toGains } from '../../src/solver/problem.js';
import { rankRows } from '../../src/solver/ranked-rows.js';
import { Search } from '../../src/solver/search.js';
import { solve } from '../../src/solver/solve.js';
import { costOf, leastCost } from '../support/brute-force.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

function problemOf(random, features, depth) {
  const size = features[0].values.length;
  const cost = random.pick([() => 1, () => random.uniform() - 0.3]);
  const costs = [new Float64Array(size), new Float64Array(size)];
  for (const row of range(size)) costs[random.below(2)][row] = cost();
  const rows = rankRows(
    features.map((f) => f.values),
    features.map((f) => f.ordered),
    size,
  );
  const treeClass = { depth, distinctFeatures: random.chance(0.2) };
  const solveWith = (limits) => solve(rows, costs, treeClass, { effort: new Effort(), ...limits });
  return { rows, costs, treeClass, solveWith };
}

/** Noise on four numbers, one with gaps, and a category. */
function noisyProblem(seed, size, depth) {
  const random = randomSource(seed);
  const features = range(5).map((f) => ({
    ordered: f < 4,
    values: range(size).map(() => (f === 0 && random.chance(0.1) ? NaN : random.below(f < 4 ? size : 5))),
  }));
  return problemOf(random, features, depth);
}

/** Runs each job at once on a search of its own, and withholds every verdict after the first `patience`. */
const eagerQueue = (patience) => (problem) => {
  const search = new Search(problem, new Effort());
  const verdicts = [];
  let given = 0;
  return {
    add: (job) => verdicts.push(runNow(search.run(0, structuredClone(job)))),
    *next() {
      yield;
      const verdict = verdicts.shift();
      return given++ < patience ? verdict : undefined;
    },
    skip: () => verdicts.shift(),
    close: () => expect(verdicts).toEqual([]),
  };
};

describe('a shared search', () => {
  it('equals brute force and the search alone, and keeps a true bound if verdicts never come', { tags: 'long' }, () => {
    for (const seed of range(120)) {
      const random = randomSource(seed);
      const depth = seed % 4 ? 3 : 4;
      const features = randomFeatures(random, depth === 3 ? 36 : 20, 3, depth === 3 ? 7 : 4);
      const { costs, treeClass, solveWith } = problemOf(random, features, depth);
      const best = leastCost(features, costs, depth, treeClass.distinctFeatures);
      const shared = runNow(solveWith({ queueFor: eagerQueue(Infinity) }));
      expect(shared).toEqual(runNow(solveWith({})));
      expect(costOf(shared.rule, features, costs)).toBeCloseTo(best, 9);
      expect(runNow(solveWith({ queueFor: eagerQueue(random.below(6)) })).lower).toBeLessThanOrEqual(best + 1e-12);
    }
  });

  it('keeps a true bound when it stops with jobs under way', () => {
    const { solveWith } = noisyProblem(1, 100, 3);
    const { cost } = runNow(solveWith({}));
    for (const work of range(24)) {
      expect(runNow(solveWith({ effort: new Effort(1e4 * 1.3 ** work) })).lower).toBeLessThanOrEqual(cost);
    }
  });

  it.each([
    [1, 700, 3],
    [2, 500, 3],
    [3, 70, 4],
  ])('finds the same tree on any number of threads (seed %i, %i rows, depth %i)', async (seed, size, depth) => {
    const { solveWith } = noisyProblem(seed, size, depth);
    const alone = runNow(solveWith({}));
    for (const threads of [1, 2, 3]) expect(await run(solveWith({ queueFor: withThreads(threads, 0) }))).toEqual(alone);
  });

  it('gets from a worker the verdict that it would reach itself, unless the job is claimed', async () => {
    const { rows, costs, treeClass } = noisyProblem(1, 100, 3);
    const problem = { rows, perSplit: 0, gains: toGains(rows, costs).gains, treeClass };
    const { port1, port2: port } = new MessageChannel();
    const claimed = new Int32Array(new SharedArrayBuffer(4)).fill(1);
    const worker = new Worker('./dist/threads/search-main.js', {
      workerData: { problem, claimed, port },
      transferList: [port],
    });
    onTestFinished(() => void worker.terminate());
    const bounds = { cut: 20, weight: 0, left: 0, right: 0 };
    const job = { depth: 3, lane: 1, bounds, cutoffs: { left: Infinity, right: Infinity }, slack: 0 };
    for (const id of [0, 1]) port1.postMessage({ id, job });
    const verdict = runNow(new Search(problem, new Effort()).run(0, job));
    expect(await once(port1, 'message')).toEqual([{ id: 1, verdict }]);
  });

  it('stops when told to, with a true bracket', async () => {
    const { solveWith } = noisyProblem(2, 500, 3);
    let polls = 0;
    const stopped = await run(
      solveWith({ effort: new Effort(Infinity, () => ++polls > 2), queueFor: withThreads(2, 0) }),
    );
    expect(polls).toBe(3);
    expect(stopped.lower).toBeLessThan(stopped.cost);
    expect(stopped.lower).toBeLessThanOrEqual(runNow(solveWith({})).cost);
  });

  it('needs a whole number of threads', async () => {
    await expect(fit([{ x: 1, y: 1 }], { labelColumn: 'y', threads: 0 })).rejects.toThrow(/threads.*at least 1, got 0/);
  });
});
