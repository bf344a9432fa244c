// Each case is a function of the library, and ran against the build of release 1 to record its fixture. None may change.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { BUILD_INPUTS, buildFails, builds, corner, fourDeep, numbers, orders, stump, threeDeep } from './tables.js';

/** What is recorded of a run. The model's `origin` repeats the answers and the course, so they are kept once. */
function recordOf(questions, { answers, model, ...result }) {
  const { answers: _answers, course: _course, known: _known, ...origin } = model.origin;
  return {
    questions,
    given: answers.map(({ label }) => label ?? '-').join(''),
    result,
    model: { ...model, origin },
  };
}

const withoutLabels = (rows) => rows.map(({ label: _, ...row }) => row);

/** A run of `learn`. `answer` gets the labelled row and its id. */
const learning =
  (makeRows, options, answer = ({ label }) => label) =>
  async ({ learn }) => {
    const rows = makeRows();
    const questions = [];
    const oracle = (_, { id }) => {
      questions.push(id);
      return answer(rows[id], id);
    };
    const settings = { ...(typeof options === 'function' ? options(rows) : options), concurrency: 1 };
    return recordOf(questions, await learn(withoutLabels(rows), oracle, settings));
  };

/** A run by `ask` and `tell`, in batches that are answered back to front. */
const inBatches =
  (makeRows, options, size) =>
  async ({ createLearner }) => {
    const rows = makeRows();
    const learner = await createLearner(withoutLabels(rows), options);
    const batches = [];
    while (!learner.status().done) {
      const ids = (await learner.ask(size)).map(({ id }) => id);
      batches.push(ids);
      await learner.tell(ids.toReversed().map((id) => ({ id, label: rows[id].label })));
    }
    return recordOf(batches, await learner.finish());
  };

/** A run of `learn` on a table in a DuckDB file. The questions rest on DuckDB's `hash` too. */
const inDuckDb = (makeRows, options) => async (library) => {
  const rows = makeRows();
  const dir = mkdtempSync(join(tmpdir(), 'asktree-'));
  const path = join(dir, 'shop.duckdb');
  const literal = (cell) => (typeof cell === 'string' ? `'${cell}'` : String(cell));
  const values = withoutLabels(rows).map((row, id) => `(${[id, ...Object.values(row)].map(literal)})`);
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  await connection.run(`
    CREATE TABLE orders (id INTEGER, amount DOUBLE, region VARCHAR, placed DATE, member BOOLEAN, weight INTEGER);
    INSERT INTO orders VALUES ${values}`);
  connection.closeSync();
  instance.closeSync();
  const database = await library.openDatabase(path, { table: 'orders', idColumn: 'id' });
  try {
    const questions = [];
    const oracle = (_, { id }) => {
      questions.push(id);
      return rows[id].label;
    };
    return recordOf(questions, await library.learn(database, oracle, { ...options, concurrency: 1 }));
  } finally {
    await database.close();
    rmSync(dir, { recursive: true });
  }
};

/** A run of `probe`. A question is recorded as its inputs' values, in the order of their declaration. */
const probing =
  (inputs, fails, options) =>
  async ({ probe }) => {
    const questions = [];
    const box = (input) => {
      questions.push(
        Object.keys(inputs)
          .map((name) => input[name] ?? '-')
          .join(' '),
      );
      return fails(input);
    };
    return recordOf(questions, await probe(inputs, box, { ...options, concurrency: 1 }));
  };

const noisyStump = () => numbers({ rows: 8000, flips: 60 }, stump);
const noisyCorner = () => numbers({ rows: 2000, levels: 20, flips: 40 }, corner);
const noisyOrders = () => orders({ rows: 1500, flips: 30 });
const scores = (rows, flips) => () => numbers({ rows, flips }, stump).map(({ a, label }) => ({ a, label }));
const coarseCorner = () => numbers({ rows: 1500, levels: 4, flips: 20 }, corner);

const split = (column, value, yes, no) => ({ column, op: '<=', value, missing: 'no', yes, no });
const [NO, YES] = [{ prediction: 0 }, { prediction: 1 }];
const SMALL_CONSTANTS = { c1: 0.5, b1: 0.5, c2: 0.05, b2: 0.05 };
const SWITCHES = Object.fromEntries([...'abcdefghij'].map((name) => [name, [0, 1]]));

export const GOLDEN_CASES = {
  'depth-1-clean': learning(() => numbers({ rows: 3000 }, stump), { seed: 1, depth: 1 }),
  'depth-1-noisy': learning(noisyStump, { seed: 2, depth: 1 }),
  'depth-2-clean': learning(() => numbers({ rows: 500 }, corner), { seed: 3 }),
  'depth-2-noisy': learning(noisyCorner, { seed: 4, epsilon: 0.3 }),
  'depth-3': learning(() => numbers({ rows: 1000, levels: 8, flips: 20 }, threeDeep), {
    seed: 5,
    depth: 3,
    tolerance: 0.06,
  }),
  'depth-4': learning(() => numbers({ rows: 2000, levels: 10, flips: 20 }, fourDeep), {
    seed: 6,
    depth: 4,
    budget: 200,
  }),
  'outside-the-class': learning(() => numbers({ rows: 2000, levels: 20 }, threeDeep), { seed: 7, epsilon: 0.5 }),
  'whole-table': learning(() => numbers({ rows: 120, flips: 200 }, corner), { seed: 8, epsilon: 0.01 }),
  'categories-and-missing': learning(noisyOrders, { seed: 9, ignore: ['weight'], tolerance: 0.02 }),
  'bins-and-distinct-features': learning(noisyCorner, { seed: 10, bins: 8, distinctFeatures: true, budget: 250 }),
  weights: learning(noisyOrders, { seed: 11, weightColumn: 'weight', tolerance: 0.06, delta: 0.1 }),
  costs: learning(noisyStump, { seed: 12, depth: 1, falsePositiveCost: 0.5, falseNegativeCost: 3, epsilon: 0.5 }),
  'weights-and-costs': learning(noisyOrders, { seed: 13, weightColumn: 'weight', falsePositiveCost: 4, budget: 250 }),
  'known-rows': learning(noisyCorner, (rows) => ({
    seed: 14,
    tolerance: 0.06,
    known: rows.flatMap(({ a, label }, id) => (a > 0.3 && id < 150 ? [{ id, label: id % 25 ? label : null }] : [])),
  })),
  skips: learning(noisyCorner, { seed: 15, tolerance: 0.06 }, ({ c, label }, id) =>
    c > 0.9 || id % 17 === 0 ? null : label,
  ),
  budget: learning(noisyCorner, { seed: 16, budget: 120 }),
  'raised-budget': learning(noisyCorner, { seed: 16, budget: 320, earlierBudgets: [120] }),
  'batches-and-lookaheads': inBatches(
    noisyCorner,
    { seed: 17, tolerance: 0.06, lookahead: 2, laterLookaheads: [{ from: 30, lookahead: 20 }] },
    25,
  ),
  'audit-certified': learning(noisyStump, {
    seed: 18,
    depth: 1,
    epsilon: 0.3,
    audit: { model: split('a', 0.62, NO, YES) },
  }),
  'audit-beaten': learning(noisyCorner, { seed: 19, audit: { model: split('a', 0.55, NO, split('b', 0.6, YES, NO)) } }),
  'audit-of-a-column': learning(
    () => noisyCorner().map((row) => ({ ...row, guess: corner(row) && row.c > 0.01 ? 'flag' : 'pass' })),
    { seed: 20, budget: 150, audit: { column: 'guess', positive: 'flag' } },
  ),
  thresholds: learning(scores(20_000, 80), { seed: 21, class: 'thresholds' }),
  'large-table': learning(scores(100_000, 20), { seed: 22, depth: 1, tolerance: 0.01 }),
  'algorithm-1': learning(scores(300, 30), { seed: 23, method: 'algorithm1' }),
  'algorithm-1-budget': learning(scores(20_000, 0), { seed: 23, method: 'algorithm1', delta: 0.5, budget: 200 }),
  'algorithm-1-own-constants': learning(scores(5000, 50), {
    seed: 24,
    method: 'algorithm1',
    constants: { c1: 4, b1: 4, c2: 0.05, b2: 0.05 },
  }),
  'algorithm-2': learning(() => numbers({ rows: 300, levels: 4, flips: 20 }, corner), {
    seed: 25,
    method: 'algorithm2',
  }),
  'algorithm-2-own-constants': learning(coarseCorner, {
    seed: 26,
    method: 'algorithm2',
    constants: { c1: 0.005, b1: 0.005, c2: 0.001, b2: 0.001 },
  }),
  'algorithm-2-radius': learning(scores(500, 30), {
    seed: 27,
    method: 'algorithm2',
    class: 'thresholds',
    halving: 'radius',
    constants: SMALL_CONSTANTS,
  }),
  duckdb: inDuckDb(() => orders({ rows: 800, flips: 30 }), { seed: 28, ignore: ['weight'], tolerance: 0.06 }),
  'duckdb-weights': inDuckDb(() => orders({ rows: 1500 }), {
    seed: 29,
    features: ['amount', 'region'],
    depth: 1,
    weightColumn: 'weight',
    epsilon: 0.5,
  }),
  probe: probing(BUILD_INPUTS, buildFails, { seed: 30, epsilon: 0.03 }),
  'probe-with-hints': probing(BUILD_INPUTS, (input) => (input.strip && input.debug === 1 ? null : buildFails(input)), {
    seed: 31,
    epsilon: 0.05,
    good: [{ opt: 'O2' }],
    bad: [{ opt: 'O3', jobs: 200 }],
    exclude: [{ opt: ['O0'], jobs: { min: 100 } }],
    repeat: 3,
  }),
  'probe-on-rows': probing(BUILD_INPUTS, buildFails, { seed: 32, epsilon: 0.05, rows: builds(1000) }),
  'probe-budget': probing(BUILD_INPUTS, buildFails, { seed: 33, budget: 60 }),
  'probe-parity': probing(SWITCHES, ({ a, b, c, d, e }) => (a & b) ^ (c & d) ^ e, { seed: 34, epsilon: 0.05 }),
  'probe-sample': probing(SWITCHES, ({ a, b, c }) => (a ? b : c), {
    seed: 35,
    epsilon: 0.1,
    method: 'sample',
    sampleSize: 30,
  }),
};
