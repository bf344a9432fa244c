import { amount, bound, percent } from '../base/figures.js';
import { count, printable, quote, quoteList } from '../base/text.js';
import type { FutureError } from '../compression/future-error.js';
import type { Certificate } from '../contract/certificate.js';
import type { Baseline, Estimate } from '../contract/estimate.js';
import type { RunOptions } from '../contract/options.js';
import type { Pledge, Promised } from '../contract/promise.js';
import { between } from './proof.js';

/** What is known of one rule. */
export interface Measured extends Partial<Promised> {
  rows?: number;
  labels?: number;
  skips?: number;
  /** Only for a saved rule. */
  comparison?: { promise?: Pledge };
  certificate: Certificate;
  estimate?: Estimate;
  baseline?: Baseline;
  futureError?: FutureError | null;
}

/** A run's options, and what its classes are called. */
export type Wording = RunOptions & { labelNames?: readonly string[]; multiclass?: boolean };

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
const NAMES_IN_A_SENTENCE = 4;

/** An estimate deserves two digits, and is never rounded to all or nothing. */
export function roughly(rate: number): string {
  const rounded = Number(rate.toPrecision(2));
  return percent(rounded === 1 && rate < 1 ? Math.min(0.999, Number(rate.toPrecision(3))) : rounded, 1);
}

export function qualityOf(measured: Measured, options: Wording, subject = 'This tree'): Quality {
  const { yes, no } = namesOf(options);
  const { certificate, estimate, baseline, futureError } = measured;
  const { errorRate, costRate, precision, recall } = certificate;
  const defers = measured.deferredRows !== undefined;
  const guess = (rate: number | null | undefined): string =>
    typeof rate === 'number' ? ` (about ${roughly(rate)})` : '';
  // Had the table shown a third class, the bound would have been another.
  const ofClasses = options.multiclass && options.labelNames?.length === 2 ? ' of these two classes' : '';
  const claims = [
    `has an error rate ${between(errorRate, 100, '%')}${guess(estimate?.errorRate)}${defers ? ', once the oracle has answered the deferred rows' : ''}`,
    costRate &&
      `has a cost per row ${between(costRate)}${typeof estimate?.costRate === 'number' ? ` (about ${costOf(estimate.costRate)})` : ''}`,
    precision === null && `calls no row ${yes}`,
    precision &&
      `has a precision ${between(precision, 100, '%')}${guess(estimate?.precision)}${measured.skips ? ', among the rows that can be labelled' : ''}`,
    recall && `has a recall ${between(recall, 100, '%')}${guess(estimate?.recall)}`,
    certificate.classes && "has each class's precision and recall in the ranges of the table of classes",
    baseline &&
      !defers &&
      !measured.promise &&
      `compares with "always answer ${no}", which has an error rate ${between(baseline.errorRate, 100, '%')}`,
    futureError &&
      futureError.errorRate < 1 &&
      `has an error rate of at most ${bound(100 * futureError.errorRate, 'up')}% on future rows${ofClasses}, if ${futureError.assumption}`,
  ];
  return {
    grade: gradeOf(measured, options),
    summary: defers ? billOf(measured, options.known?.length ?? 0, subject) : summaryOf(measured, options, subject),
    claims: claims.filter((claim) => typeof claim === 'string'),
  };
}

function summaryOf(measured: Measured, options: Wording, subject: string): string[] {
  const { estimate, baseline, certificate } = measured;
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
    typeof precision === 'number' &&
      `is right on about ${roughly(precision)} of the rows that it calls ${yes}${measured.skips ? ' and that can be labelled' : ''}`,
  ].filter(Boolean);
  // Where most rows are 1, "always no" alone would flatter any rule.
  const otherFixed =
    ones > 0.5 && !certificate.classes
      ? `, and "always answer ${yes === '1' ? 'yes' : printable(options.labelNames?.[1] ?? '')}" on about ${roughly(1 - ones)}`
      : '';
  return [
    `${subject} ${wrong}. "Always answer ${no}" is wrong on about ${roughly(ones)}${otherFixed}.`,
    typeof costRate === 'number' &&
      `It costs about ${costOf(costRate)} per row. "Always answer ${no}" costs about ${costOf(falseNegativeCost * ones)}.`,
    rates.length > 0 && `It ${rates.join(', and ')}.`,
    ...classSummaryOf(measured, options.labelNames ?? []),
  ].filter((line) => line !== false);
}

/** What a rule that defers decides, and the calls that it takes in all. */
function billOf(
  { rows = 0, labels = 0, deferredRows = 0, rowsToAsk }: Measured,
  known: number,
  subject: string,
): string[] {
  const decided = rows - deferredRows;
  const split = `${subject} decides ${count(decided, 'row')} (${percent(decided, rows)}), and leaves ${amount(deferredRows)} to the oracle.`;
  if (rowsToAsk === undefined) return [split];
  const calls = known + labels + rowsToAsk;
  const before = known > 0 ? `${count(known, 'known label')} + ` : '';
  return [
    split,
    `The bill: ${before}${count(labels, 'label')} so far + ${count(rowsToAsk, 'row')} still to ask = ${count(calls, 'call')}. That saves ${amount(rows - calls)} (${percent(rows - calls, rows)}) against asking about every row.`,
  ];
}

function classSummaryOf({ certificate, estimate }: Measured, labelNames: readonly string[]): string[] {
  if (labelNames.length <= 2) return [];
  const never = labelNames.filter((_, label) => certificate.classes?.[label].precision === null);
  const [worst] = (estimate?.confusion ?? [])
    .flatMap((row, label) => row.map((share, called) => ({ share, label, called })))
    .filter(({ share, label, called }) => share > 0 && label !== called)
    .sort((a, b) => b.share - a.share);
  return [
    worst &&
      `Its commonest mistake is to give ${quote(labelNames[worst.called])} for ${quote(labelNames[worst.label])}, on about ${roughly(worst.share)} of the rows.`,
    never.length > 0 && `It never gives ${quoteList(never, NAMES_IN_A_SENTENCE)}.`,
  ].filter((line) => typeof line === 'string');
}

/** What the best rule that always gives one answer loses on each row, at a guess. */
export function fixedAnswerLossOf({ certificate, baseline }: Measured, options: RunOptions): number | undefined {
  const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
  const wrong = baseline?.estimate;
  if (typeof wrong !== 'number') return undefined;
  return certificate.classes ? wrong : Math.min(falseNegativeCost * wrong, falsePositiveCost * (1 - wrong));
}

/** The rule that `baseline` is about, to follow "always answer". */
export function fixedAnswerOf({ labelNames = [] }: Wording): string {
  if (labelNames.length > 2) return 'the commonest class';
  return (labelNames[0] ?? '0') === '0' ? 'no' : printable(labelNames[0]);
}

function gradeOf(measured: Measured, options: RunOptions): Quality['grade'] {
  const { certificate, estimate, promise, comparison, deferredRows } = measured;
  if (promise?.met === false) return 'unknown';
  const { kind } = promise ?? comparison?.promise ?? {};
  if (kind || deferredRows !== undefined) return gradeBesidePromise(measured, kind);
  const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
  const [low, high] = certificate.errorRate;
  // With unequal costs, many cheap mistakes may be just what was asked for.
  const countsErrors = falsePositiveCost === falseNegativeCost;
  const { errorRate, costRate = errorRate } = estimate ?? {};
  const constant = fixedAnswerLossOf(measured, options);
  if (typeof costRate !== 'number' || constant === undefined || high - low > WIDEST_TELLING)
    return countsErrors && low > POOR_ERROR_RATE ? 'poor' : 'unknown';
  if (constant > 0 && costRate > (1 - LEAST_GAIN) * constant) return 'useless';
  return countsErrors && Number(errorRate) > POOR_ERROR_RATE ? 'poor' : 'useful';
}

/** A promise may buy one kind of mistake with many of the other. So its rule is judged by what it gains over the safe one. */
function gradeBesidePromise(measured: Measured, kind: Pledge['kind'] | undefined): Quality['grade'] {
  const { estimate, baseline, deferredRows, rows = 0 } = measured;
  const [precision, ones] = [estimate?.precision, baseline?.estimate];
  let gain = estimate?.recall;
  if (kind === 'recall')
    gain = precision && typeof ones === 'number' ? (precision - ones) / Math.min(precision, 1 - ones) : null;
  if (kind === 'error' || deferredRows !== undefined) gain = 1 - (deferredRows ?? 0) / rows;
  return typeof gain !== 'number' ? 'unknown' : gain < LEAST_GAIN ? 'useless' : 'useful';
}

function namesOf(options: Wording): { yes: string; no: string } {
  const yes = options.labelNames?.[1] ?? '1';
  return { yes: yes === '1' ? yes : quote(yes), no: fixedAnswerOf(options) };
}

function costOf(rate: number): string {
  return amount(Number(rate.toPrecision(2)));
}
