// Each case ran against the build of release 2 to record its fixture. None may change.
import { BUILD_INPUTS, buildFails, corner, numbers, orders, stump, threeDeep } from './tables.js';

const COLUMN = { labelColumn: 'label' };

const learning =
  (makeRows, options) =>
  async ({ learn }) => {
    const { model: _, course: __, answers, ...result } = await learn(makeRows(), COLUMN, { learner: 2, ...options });
    return { questions: answers.map(({ id }) => id).join(' '), result };
  };

const noisyStump = () => numbers({ rows: 3000, flips: 40 }, stump);
const noisyCorner = () => numbers({ rows: 1500, levels: 20, flips: 30 }, corner);
const noisyOrders = () => orders({ rows: 1500, flips: 30 });
const withSkips = () => noisyOrders().map((row, id) => (id % 9 ? row : { ...row, label: null }));
const threeClasses = () =>
  noisyCorner().map((row) => ({ ...row, label: row.c > 0.7 ? 'far' : ['low', 'high'][row.label] }));
const WORDS = ['refund', 'lamp', 'late', 'thanks', 'broken', 'order', 'blue'];
const messages = () =>
  numbers({ rows: 600, levels: 7, flips: 20 }, ({ a, b }) => a === 0 || b === 0).map(({ a, b, c, label }) => ({
    text: [a, b, c].map((share) => WORDS[Math.round(7 * share)]).join(' '),
    label,
  }));
const RULE = { column: 'a', op: '<=', value: 0.5, missing: 'no', yes: { prediction: 0 }, no: { prediction: 1 } };

export const GOLDEN_2_CASES = {
  certified: learning(noisyStump, { seed: 1, depth: 1 }),
  'no-checks': learning(noisyCorner, { seed: 2, checkShare: 0, epsilon: 0.5 }),
  'raised-budget': learning(noisyCorner, { seed: 3, earlierBudgets: [100], budget: 160 }),
  'costs-weights-skips': learning(withSkips, { seed: 4, budget: 150, weightColumn: 'weight', falseNegativeCost: 4 }),
  'leaf-limits': learning(noisyCorner, { seed: 5, budget: 120, leafPenalty: 0.01, minLeaf: 50 }),
  audit: learning(noisyStump, { seed: 6, depth: 1, audit: { model: RULE } }),
  classes: learning(threeClasses, { seed: 7, budget: 120, multiclass: true }),
  sets: learning(noisyOrders, { seed: 8, budget: 100, depth: 1, categorySets: true }),
  text: learning(messages, { seed: 9, budget: 100, text: ['text'], leaves: 4 }),
  leaves: learning(() => numbers({ rows: 1000, levels: 8, flips: 20 }, threeDeep), {
    seed: 10,
    budget: 120,
    leaves: 8,
  }),
  precision: learning(noisyCorner, { seed: 11, budget: 200, minPrecision: 0.8 }),
  recall: learning(noisyStump, { seed: 12, budget: 200, minRecall: 0.8, class: 'thresholds', features: ['a'] }),
  defer: learning(noisyCorner, { seed: 13, budget: 250, maxError: 0.1, defer: true }),
  async check({ check, fit }) {
    const { model } = await fit(noisyCorner(), { ...COLUMN, depth: 1 });
    const {
      model: _,
      course: __,
      answers,
      ...result
    } = await check(model, noisyStump(), COLUMN, { seed: 14, budget: 100 });
    return { questions: answers.map(({ id }) => id).join(' '), result };
  },
  async probe({ probe }) {
    const questions = [];
    const box = (input) => {
      questions.push(Object.values(input).join(' '));
      return buildFails(input);
    };
    await probe(BUILD_INPUTS, box, { version: 2, seed: 15, epsilon: 0.05, concurrency: 1 });
    return { questions };
  },
};
