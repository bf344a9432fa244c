// Small tables whose labels are all known, and what brute force says of them.
import { FAILED } from '../../src/base/label.js';
import { fit } from '../../src/index.js';
import { savedRuleOf } from '../../src/run/saved-rule.js';
import { walk } from './brute-force.js';
import { randomSource, range } from './random.js';

const leaf = (prediction) => ({ prediction });
const cut = (column, value, yes, no) => ({ column, op: '<=', value, missing: 'no', yes, no });

/** A table with the columns `label` and `w`, and the options of a run on it. Each seed mixes the options anew. */
export function randomProblem(seed, { depth = seed % 3 ? 1 : 2, size = depth === 1 ? 500 : 300 } = {}) {
  const { below, chance, pick } = randomSource(seed);
  const levels = depth === 1 ? 24 : 6;
  // Where few rows are called 1, some checks are drawn among those.
  const isRare = seed % 5 === 4;
  const middle = () => levels / 3 + below(levels / 3) + (isRare ? Math.floor(levels / 3.4) : 0);
  const stump = (column) => cut(column, middle(), leaf(0), leaf(1));
  const truth = chance(depth / 2.5) ? cut('x', middle(), stump('y'), pick([leaf(0), leaf(1)])) : stump('x');
  const [noise, skips, blanks] = [pick([0, 0.03, 0.1, 0.3]), pick([0, 0, 0.15]), pick([0, 0, 0.1])];
  const weights = pick([[1], [1], [1, 2, 5], [0, 0.3, 1, 4.5]]);
  const rows = range(size).map(() => {
    const row = { x: below(levels), y: chance(blanks) ? null : below(levels), team: pick(['red', 'green', 'blue']) };
    const label = walk(truth, row) ^ Number(chance(row.team === 'red' ? 1.5 * noise : noise));
    return { ...row, label: chance(skips) ? null : label, w: pick(weights) };
  });

  // Known rows may be chosen in any way, so some are the very rows that mislead.
  const isKnown = pick([() => false, () => false, () => chance(0.1), (row) => row.label !== walk(truth, row)]);
  const budget = pick([undefined, undefined, 20, 60, 150]);
  const audited = pick([undefined, undefined, undefined, 'near', 'outside']);
  const [peeks, slips] = [pick([0, 0.5]), pick([0, 0.03])];
  for (const row of audited === 'outside' ? rows : []) {
    row.mine = chance(peeks) ? (row.label ?? 0) : walk(truth, row) ^ Number(chance(slips));
  }
  const [falsePositiveCost, falseNegativeCost] = pick([
    [1, 1],
    [1, 1],
    [1, 3],
    [2.5, 0.4],
  ]);
  const options = {
    seed,
    depth,
    features: ['x', 'y', 'team'],
    distinctFeatures: chance(0.25),
    weightColumn: weights.length > 1 || seed % 7 === 0 ? 'w' : undefined,
    falsePositiveCost,
    falseNegativeCost,
    epsilon: pick([0.02, 0.1, 0.5]),
    delta: pick([0.05, 0.4]),
    tolerance: pick([0, 0, 0.01]),
    lookahead: pick([0, 8, 40]),
    known: rows.flatMap((row, id) => (isKnown(row) ? [{ id, label: row.label }] : [])),
    budget,
    earlierBudgets: budget && chance(0.3) ? [budget / 2] : [],
    audit: { near: { model: { ...truth, value: truth.value + below(3) } }, outside: { column: 'mine' } }[audited],
    ...pick([{}, {}, {}, {}, {}, { checkShare: 0.6 }, { checkShare: 0 }, { checkShare: 0 }]),
  };
  return { rows, options };
}

/** The same with more classes. The last may be rare or absent, and a tree may have too few leaves for all. */
export function withClasses(problem, classCount) {
  const { below, chance, pick } = randomSource(problem.options.seed + 5e6);
  const { rows: given, options, saved } = problem;
  const [noise, common, hasLast] = [pick([0, 0.05, 0.3]), classCount - pick([0, 1]), chance(0.5)];
  const [first, second] = [below(common), 1 + below(common - 2 || 1)];
  const classOf = (label, { team }) => (first + label + (team === 'red' ? second : 0)) % common;
  const relabel = (row) => ({
    ...row,
    label: row.label === null ? null : chance(noise) ? below(hasLast ? classCount : common) : classOf(row.label, row),
    ...('mine' in row && { mine: classOf(row.mine, row) }),
  });
  const moved = (tree) =>
    'prediction' in tree ? leaf(classOf(tree.prediction, {})) : { ...tree, yes: moved(tree.yes), no: moved(tree.no) };
  const rows = given.map(relabel);
  return {
    rows,
    saved: saved && { rows: saved.rows.map(relabel) },
    options: {
      ...options,
      labelNames: range(classCount).map(String),
      known: options.known.map(({ id }) => ({ id, label: rows[id].label })),
      ...(options.audit?.model && { audit: { model: moved(options.audit.model) } }),
    },
  };
}

/** The same with rows that the oracle fails on: any, those of one class, a part that soon closes, or too few to be drawn. */
export function withFailures(problem) {
  const { chance, pick } = randomSource(problem.options.seed + 6e6);
  const fails = pick([
    () => chance(0.08),
    ({ label }) => label === 1 && chance(0.2),
    ({ x }) => x === 0 && chance(0.8),
    () => chance(0.01),
  ]);
  const rows = problem.rows.map((row) => (fails(row) ? { ...row, label: FAILED } : row));
  const known = problem.options.known.map(({ id }) => ({ id, label: rows[id].label }));
  return { ...problem, rows, options: { ...problem.options, known } };
}

export async function randomCheckWithClasses(seed, classCount) {
  const { rows, options, saved } = withClasses(await randomCheck(seed), classCount);
  const { depth, features, weightColumn, falsePositiveCost, falseNegativeCost, labelNames } = options;
  const trees = { depth, features, weightColumn, falsePositiveCost, falseNegativeCost };
  const { model } = await fit(saved.rows, { ...trees, labelNames, labelColumn: 'label' });
  return { rows, options, saved: { ...saved, model } };
}

/** A rule that was saved on the same rows with other labels, and the options of `check`. */
export async function randomCheck(seed) {
  const { rows, options: all } = randomProblem(seed, { depth: 2, size: 400 });
  const { chance, pick } = randomSource(seed + 4e6);
  const { features, weightColumn, falsePositiveCost, falseNegativeCost, delta, known, budget, earlierBudgets } = all;
  const trees = { depth: 1, features, weightColumn, falsePositiveCost, falseNegativeCost };
  const isEasier = chance(0.5);
  const before = rows.map((row) => ({ ...row, label: isEasier ? Number(row.x > 3) : (row.label ?? 0) }));
  const { model } = await fit(before, { ...trees, labelColumn: 'label' });
  const options = { ...trees, seed, delta, known, budget, earlierBudgets, within: pick([undefined, 0.01, 0.1]) };
  if (seed % 3 === 0 && weightColumn === undefined) {
    // As a model whose saved rates divide by all rows.
    const { leavesOutSkips: _, ...certificate } = savedRuleOf(model).proven;
    model.origin = { ...model.origin, command: 'learn', certificate };
  }
  return { rows, options, saved: { model, rows: before } };
}

/** The facts of a problem. A rule is given as its `calls`: the prediction for each row. */
export class Truth {
  #calls = new Map();

  /** `splits` has the tests on a cell for further columns, or for those that have other tests than the usual. */
  constructor({ rows, options, saved, splits = {} }) {
    const { falsePositiveCost = 1, falseNegativeCost = 1, audit } = options;
    this.rows = rows;
    this.options = options;
    this.splits = splits;
    this.whenSaved = saved && new Truth({ rows: saved.rows, options });
    this.costs = (options.labelNames ?? [0, 1]).map((_, label) => (label ? falseNegativeCost : falsePositiveCost));
    this.totalWeight = this.weigh(() => 1);
    this.perLeaf = (options.leafPenalty ?? 0) * this.totalWeight;
    const best = this.#bestRule(range(rows.length), options.depth, [
      ...new Set([...options.features, ...Object.keys(splits)]),
    ]);
    this.best = Object.assign(best.calls(), { leaves: best.leaves });
    this.bestLoss = this.objective(this.best);
    this.audited = audit && (audit.model ? this.callsOf(audit.model) : rows.map((row) => row[audit.column]));
  }

  callsOf(tree) {
    const key = JSON.stringify(tree);
    if (!this.#calls.has(key)) {
      const calls = this.rows.map(walk.bind(null, tree));
      this.#calls.set(key, Object.assign(calls, { leaves: key.match(/"prediction"/g).length }));
    }
    return this.#calls.get(key);
  }

  /** The rows of positive weight in each leaf of a tree. */
  leafSizes(tree, rows = this.rows.filter(({ w }) => w > 0)) {
    if ('prediction' in tree) return [rows.length];
    const sideOf = (row) => walk({ ...tree, yes: leaf('yes'), no: leaf('no') }, row);
    return ['yes', 'no'].flatMap((side) =>
      this.leafSizes(
        tree[side],
        rows.filter((row) => sideOf(row) === side),
      ),
    );
  }

  /** Σ weight × `amount(id)` over the table. */
  weigh(amount) {
    return this.rows.reduce((total, { w }, id) => total + w * amount(id), 0);
  }

  labelledWeight() {
    return this.weigh((id) => Number(this.rows[id].label !== null));
  }

  /** The table under those labels for its failed rows that take some rate of a rule to an extreme. */
  completions(calls) {
    if (!this.rows.some(({ label }) => label === FAILED)) return [this];
    const classes = range(this.costs.length);
    const labellings = [
      () => null,
      (call) => call,
      ...classes.flatMap((own) => [() => own, (call) => (call === own ? (own + 1) % classes.length : own)]),
    ];
    return labellings.map((labelOf) => {
      const rows = this.rows.map((row, id) => (row.label === FAILED ? { ...row, label: labelOf(calls[id]) } : row));
      return Object.create(this, { rows: { value: rows } });
    });
  }

  /** ℓ of docs/proofs/near-best.md, which is 0 on a failed row. */
  lossOn(id, call) {
    const { label } = this.rows[id];
    return label === null || label === FAILED || label === call ? 0 : this.costs[label];
  }

  /** M of docs/proofs/near-best.md. */
  loss(calls) {
    return this.weigh((id) => this.lossOn(id, calls[id]));
  }

  /** What trees are compared by: M, and the penalty for their leaves. */
  objective(calls) {
    return this.loss(calls) + this.perLeaf * (calls.leaves ?? 0);
  }

  /** The weight of the rows whose call and label pass a test. A skip passes none. */
  outcome(calls, passes) {
    return this.weigh((id) => Number(this.rows[id].label !== null && passes(calls[id], this.rows[id].label)));
  }

  /** Tries every split on every subset. */
  #bestRule(ids, depth, columns) {
    const { rows, options } = this;
    const losses = this.costs.map((_, call) => ids.reduce((sum, id) => sum + rows[id].w * this.lossOn(id, call), 0));
    const least = Math.min(...losses);
    let best = {
      loss: least + this.perLeaf,
      leaves: 1,
      calls: (calls = []) => {
        for (const id of ids) calls[id] = losses.indexOf(least);
        return calls;
      },
    };
    for (const column of depth > 0 && best.loss > 0 ? columns : []) {
      const below = columns.filter((other) => other !== column || !options.distinctFeatures);
      for (const passes of this.splits[column] ?? testsOn(ids.map((id) => rows[id][column]))) {
        const sides = [[], []];
        for (const id of ids) sides[Number(passes(rows[id][column]))].push(id);
        if (sides.some((side) => side.length === 0)) continue;
        if (options.minLeaf && sides.some((side) => side.filter((id) => rows[id].w > 0).length < options.minLeaf))
          continue;
        const [no, yes] = sides.map((side) => this.#bestRule(side, depth - 1, below));
        if (no.loss + yes.loss < best.loss)
          best = { loss: no.loss + yes.loss, leaves: no.leaves + yes.leaves, calls: (c) => yes.calls(no.calls(c)) };
      }
    }
    return best;
  }
}

function testsOn(values) {
  const blankSides = values.includes(null) ? [false, true] : [false];
  return [...new Set(values)].flatMap((at) =>
    at === null
      ? [(x) => x === null]
      : blankSides.map((ifBlank) => (x) => (x === null ? ifBlank : typeof x === 'number' ? x <= at : x === at)),
  );
}

/** Few of these rows are 1s, and the first budget comes before a proof. */
export const withLaterBudget = (seed) => {
  const { rows, options } = randomProblem(5 * seed + 4, { depth: 1, size: 300 });
  return {
    rows,
    options: { ...options, checkShare: 0.6, epsilon: 0.02, budget: 190, earlierBudgets: [40, 50] },
  };
};
