/**
 * The checks' part of the test with no slack. Each bound on a ratio is replaced by what it has counted, plus the truth
 * about all other rows, less a little. So all that is derived from such bounds must be true. The samples themselves are
 * held against the keys.
 */

import { CheckedLearner } from '../../src/checks/checked-learner.js';
import { Tally } from '../../src/checks/tally.js';
import { keyOf } from '../../src/pool/keys.js';
import { RatioBound } from '../../src/stats/ratio-bound.js';
import { randomSource, range } from './random.js';
import { wrap } from './wrap.js';

/** Drawn anew for each bound: where two ends cross, a tight one hides a false one. */
const SLACKS = [1e-13, 1e-13, 1e-13, 0.01, Infinity, Infinity];

export function checks(run) {
  const { truth } = run;
  const { pick } = randomSource(truth.options.seed + 3e6);
  const taken = new Map();
  let order = null;
  const noteSame = (name, stated, expected) => run.note({ name, stated, isTrue: stated.join() === expected.join() });
  const rests = new Map();
  const restOf = (tally) => {
    const ids = taken.get(tally);
    if (rests.get(tally)?.after !== ids.size) {
      const rows = run.poolRows.filter(({ id }) => !ids.has(id));
      const counted = rows.map((row) => tally.countedOf({ ...row, label: truth.rows[row.id].label }));
      rests.set(tally, { after: ids.size, counted });
    }
    return rests.get(tally).counted;
  };
  const trueRatioOf = (tally, bound) => {
    let [a, b] = bound.counted;
    for (const { stratum, outcome, weight } of restOf(tally)) {
      const pair = bound.parts[stratum] ? bound.pairOf(stratum, outcome) : [0, 0];
      a += weight * pair[0];
      b += weight * pair[1];
    }
    return b > 0 ? a / b : 0;
  };
  const byCounting = Object.getOwnPropertyDescriptor(RatioBound.prototype, 'low').get;
  return [
    wrap(RatioBound, 'bet', () => {}),
    wrap(Tally, 'measure', (tally, measure, ...args) => {
      taken.set(tally, new Set());
      const interval = measure(...args);
      for (const bound of interval.ends) {
        const slack = pick(SLACKS);
        let ratio = null;
        run.shares.set(bound, bound.delta);
        Object.defineProperty(bound, 'low', {
          get() {
            if (bound.draws === 0 || bound.delta === 0) return byCounting.call(bound);
            if (ratio === null) run.note({ name: 'ratio bound', isTrue: true });
            ratio ??= trueRatioOf(tally, bound);
            return Math.max(byCounting.call(bound), ratio - slack);
          },
        });
      }
      return interval;
    }),
    wrap(Tally, 'count', (tally, count, rows) => {
      for (const { id } of rows) taken.get(tally).add(id);
      count(rows);
    }),
    wrap(Tally, 'take', (tally, take, row, terms) => {
      if (terms.guided) run.note({ name: 'guided draw', stated: row.id, isTrue: !taken.get(tally).has(row.id) });
      taken.get(tally).add(row.id);
      take(row, terms);
    }),
    wrap(CheckedLearner, 'plan', (_, plan, stage) => {
      if (order?.seed !== stage.seed) {
        const keys = truth.rows.map(({ w }, id) => keyOf(stage.seed, id, w));
        const ids = range(keys.length).filter((id) => keys[id] < Infinity);
        order = { seed: stage.seed, ids: ids.sort((a, b) => keys[a] - keys[b]), stage };
        if (stage.ordinal > 0) run.note({ name: 'later stage', isTrue: true });
      }
      return plan(stage);
    }),
    wrap(Tally, 'takeInKeyOrder', (tally, takeInKeyOrder, rows) => {
      if (rows.length > 0) {
        const { slots, done } = order.stage;
        const own = slots.list.slice(0, done).flatMap(({ id }) => id ?? []);
        const exact = new Set([...slots.before.map(({ id }) => id), ...own]);
        noteSame('exact rows', [...taken.get(tally)].sort(), [...exact].sort());
        noteSame(
          'uniform sample',
          rows.map(({ id }) => id),
          order.ids.filter((id) => !exact.has(id)).slice(0, rows.length),
        );
      }
      takeInKeyOrder(rows);
    }),
  ];
}
