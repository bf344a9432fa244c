import { sum } from '../base/doubles.js';
import type { Label } from '../base/label.js';
import type { Certificate } from '../contract/certificate.js';
import type { Baseline, Estimate } from '../contract/estimate.js';
import { clamp, type Interval, meet } from '../contract/precision.js';
import {
  boundOutcomes,
  type Evidence,
  estimateConfusion,
  type Judged,
  mapOutcomes,
  OUTCOME_SHARES,
  type Outcomes,
  shareOf,
} from './outcomes.js';
import { MARGIN } from './total-bounds.js';

const NONE: Interval = [0, 0];
const onMistakes = (shares: Interval): Outcomes<Interval> =>
  mapOutcomes((name) => (name === 'mistakes' ? shares : NONE));
/** These two have the share that the mistakes have with two classes. The classes divide the rest evenly. */
const FOR_MISTAKES = onMistakes([0.23, 0.58]);
const FOR_ANSWERABLE = onMistakes([0.01, 0]);
const FOR_CLASSES = mapOutcomes((name) => (name === 'mistakes' ? NONE : OUTCOME_SHARES.plain[name]));

/** What a look has shown of a rule of more than two classes. */
export interface ClassMeasure {
  /** Each class against the rest, and last the rule's mistakes. */
  bounds: Outcomes<Interval>[];
  certificate: Pick<Certificate, 'errorRate' | 'classes'>;
  estimate: Estimate;
  baseline: Baseline;
}

/**
 * Puts a yes-or-no question to the same checks for each class, "is it this one?", and two more: "is the rule wrong?" and
 * "has the row any class?". All bounds hold together with probability 1 − δ, and with `mistakes` and `earlier`.
 * The checks must be uniform.
 */
export function measureClasses(
  evidence: Evidence,
  delta: number,
  mistakes: Interval,
  earlier: readonly Outcomes<Interval>[] = [],
): ClassMeasure {
  const { weights } = evidence;
  const total = sum(weights);
  const ofRule = boundOutcomes(
    asked(evidence, [total, 0], ({ label, called }) => [label !== called, false]),
    delta,
    FOR_MISTAKES,
    [{ mistakes }, { mistakes: earlier[weights.length]?.mistakes }],
  );
  const [answerable] = boundOutcomes(
    asked(evidence, [total, 0], () => [true, false]),
    delta,
    FOR_ANSWERABLE,
    [],
  ).mistakes;
  const byClass = weights.map((weight, own) =>
    boundOutcomes(
      asked(evidence, [total - weight, weight], ({ label, called }) => [label === own, called === own]),
      delta / weights.length,
      FOR_CLASSES,
      // A mistake about one class is a mistake of the rule.
      [{ mistakes: [0, ofRule.mistakes[1]] }, earlier[own] ?? {}],
    ),
  );
  const errorRate = meet([0, 1], [ofRule.mistakes[0] / total, ofRule.mistakes[1] / total]);
  const classes = byClass.map(({ truePositives, falsePositives, falseNegatives }, label) => ({
    precision: weights[label] > 0 ? shareOf(truePositives, falsePositives) : null,
    // A class that the rule never gives is never found.
    recall: weights[label] > 0 ? shareOf(truePositives, falseNegatives) : NONE,
  }));
  const confusion = estimateConfusion(evidence)?.map((row) => row.map((weight) => weight / total)) ?? null;
  return {
    bounds: [...byClass, ofRule],
    certificate: { errorRate, classes },
    estimate: estimateOf(confusion, errorRate, classes),
    baseline: baselineOf(confusion, byClass, answerable / total, total),
  };
}

/** The evidence on a yes-or-no question. `answer` gives a row's true answer and the rule's. A skip stays one. */
function asked(evidence: Evidence, weights: number[], answer: (row: Judged) => [boolean, boolean]): Evidence {
  const judge = (rows: readonly Judged[]): Judged[] =>
    rows.map((row) => {
      const [label, called] = answer(row).map(Number);
      return { weight: row.weight, label: row.label === null ? null : label, called };
    });
  const { isWeighted, exact, uniform, others } = evidence;
  return { weights, isWeighted, exact: judge(exact), uniform: judge(uniform), called: [], others: judge(others) };
}

function estimateOf(
  confusion: number[][] | null,
  errorRate: Interval,
  classes: NonNullable<Certificate['classes']>,
): Estimate {
  const rate = (label: Label, all: (table: number[][]) => number[], within: Interval | null): number | null => {
    const whole = confusion ? sum(all(confusion)) : 0;
    return confusion && within && whole > 0 ? clamp(confusion[label][label] / whole, within) : null;
  };
  const wrong = confusion?.flatMap((row, label) => row.filter((_, called) => called !== label));
  return {
    errorRate: wrong ? clamp(sum(wrong), errorRate) : null,
    precision: null,
    recall: null,
    classes: classes.map(({ precision, recall }, label) => ({
      precision: rate(label, (table) => table.map((row) => row[label]), precision),
      recall: rate(label, (table) => table[label], recall),
    })),
    confusion,
  };
}

/**
 * Always giving one class is wrong on the rows of all others, so the best such rule errs by the least of these sums.
 * At least the share `answerable` of the table would not be skipped.
 */
function baselineOf(
  confusion: number[][] | null,
  byClass: readonly Outcomes<Interval>[],
  answerable: number,
  total: number,
): Baseline {
  const [least, most] = [0, 1].map((end) =>
    byClass.map((of) => (of.truePositives[end] + of.falseNegatives[end]) / total),
  );
  const leastOthers = (shares: number[]): number => sum(shares) - Math.max(...shares);
  const high = Math.min(leastOthers(most), 1 - Math.max(...least));
  const low = Math.max(leastOthers(least), answerable - Math.max(...most));
  const errorRate = meet([0, 1], [low - MARGIN, high + MARGIN]);
  return { estimate: confusion && clamp(leastOthers(confusion.map(sum)), errorRate), errorRate };
}
