import { amount, bound, percent } from '../base/figures.js';
import { printable, quote } from '../base/text.js';
import type { FutureError } from '../compression/future-error.js';
import type { Certificate } from '../contract/certificate.js';
import type { Baseline, Estimate } from '../contract/estimate.js';
import type { RunOptions } from '../contract/options.js';
import { between } from './proof.js';

/** What is known of one rule. */
export interface Measured {
  certificate: Certificate;
  estimate?: Estimate;
  baseline?: Baseline;
  futureError?: FutureError | null;
}

/** A run's options, and what its two answers are called. */
export type Wording = RunOptions & { labelNames?: readonly string[] };

/** How good a rule is, for someone who knows no statistics. */
export interface Quality {
  /** `poor`: often wrong. `useless`: hardly better than always giving one answer. Both go by estimates, and have no proof. */
  grade: 'unknown' | 'useful' | 'poor' | 'useless';
  /** Sentences with the best estimates. */
  summary: string[];
  /** What is proven of its own rates, each to follow "this tree". */
  claims: string[];
}

/** An error rate above this is worth a warning, however near the best it is. */
export const POOR_ERROR_RATE = 0.2;
/** A rule should save at least this share of what the better constant answer loses. */
const LEAST_GAIN = 0.1;
/** With a wider interval for the error, an estimate is too rough to grade by. */
const WIDEST_TELLING = 0.4;

/** An estimate deserves two digits, and is never rounded to all or nothing. */
export function roughly(rate: number): string {
  const rounded = Number(rate.toPrecision(2));
  return percent(rounded === 1 && rate < 1 ? Math.min(0.999, Number(rate.toPrecision(3))) : rounded, 1);
}

export function qualityOf(measured: Measured, options: Wording, subject = 'This tree'): Quality {
  const { yes, no } = namesOf(options);
  const { certificate, estimate, baseline, futureError } = measured;
  const { errorRate, costRate, precision, recall } = certificate;
  const guess = (rate: number | null | undefined): string =>
    typeof rate === 'number' ? ` (about ${roughly(rate)})` : '';
  const claims = [
    `has an error rate ${between(errorRate, 100, '%')}${guess(estimate?.errorRate)}`,
    costRate &&
      `has a cost per row ${between(costRate)}${typeof estimate?.costRate === 'number' ? ` (about ${costOf(estimate.costRate)})` : ''}`,
    precision === null && `calls no row ${yes}`,
    precision && `has a precision ${between(precision, 100, '%')}${guess(estimate?.precision)}`,
    recall && `has a recall ${between(recall, 100, '%')}${guess(estimate?.recall)}`,
    baseline && `compares with "always answer ${no}", which has an error rate ${between(baseline.errorRate, 100, '%')}`,
    futureError &&
      futureError.errorRate < 1 &&
      `has an error rate of at most ${bound(100 * futureError.errorRate, 'up')}% on future rows, if ${futureError.assumption}`,
  ];
  return {
    grade: gradeOf(measured, options),
    summary: summaryOf(measured, options, subject),
    claims: claims.filter((claim) => typeof claim === 'string'),
  };
}

function summaryOf({ estimate, baseline, certificate }: Measured, options: Wording, subject: string): string[] {
  const { falseNegativeCost = 1 } = options;
  const { yes, no } = namesOf(options);
  const { errorRate, precision, recall, costRate } = estimate ?? {};
  const ones = baseline?.estimate;
  if (typeof errorRate !== 'number' || typeof ones !== 'number') return [];
  const [low, high] = certificate.errorRate;
  const wrong =
    errorRate === 0 && high > 0
      ? 'has made no mistake so far'
      : `is wrong on ${low < high ? 'about ' : ''}${roughly(errorRate)} of the rows`;
  const rates = [
    typeof recall === 'number' && `finds about ${roughly(recall)} of the rows that are ${yes}`,
    typeof precision === 'number' && `is right on about ${roughly(precision)} of the rows that it calls ${yes}`,
  ].filter(Boolean);
  return [
    `${subject} ${wrong}. "Always answer ${no}" is wrong on about ${roughly(ones)}.`,
    typeof costRate === 'number' &&
      `It costs about ${costOf(costRate)} per row. "Always answer ${no}" costs about ${costOf(falseNegativeCost * ones)}.`,
    rates.length > 0 && `It ${rates.join(', and ')}.`,
  ].filter((line) => line !== false);
}

function gradeOf({ certificate, estimate, baseline }: Measured, options: RunOptions): Quality['grade'] {
  const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
  const [low, high] = certificate.errorRate;
  // With unequal costs, many cheap mistakes may be just what was asked for.
  const countsErrors = falsePositiveCost === falseNegativeCost;
  const { errorRate, costRate = errorRate } = estimate ?? {};
  const ones = baseline?.estimate;
  if (typeof costRate !== 'number' || typeof ones !== 'number' || high - low > WIDEST_TELLING)
    return countsErrors && low > POOR_ERROR_RATE ? 'poor' : 'unknown';
  const constant = Math.min(falseNegativeCost * ones, falsePositiveCost * (1 - ones));
  if (constant > 0 && costRate > (1 - LEAST_GAIN) * constant) return 'useless';
  return countsErrors && Number(errorRate) > POOR_ERROR_RATE ? 'poor' : 'useful';
}

function namesOf({ labelNames: [no, yes] = ['0', '1'] }: Wording): { yes: string; no: string } {
  return { yes: yes === '1' ? yes : quote(yes), no: no === '0' ? 'no' : printable(no) };
}

function costOf(rate: number): string {
  return amount(Number(rate.toPrecision(2)));
}
