import { amount, bound, chance, percent } from '../base/figures.js';
import { count, printable, quote } from '../base/text.js';
import type { Estimate } from '../run/statement.js';
import type { About, Measured, TextTable } from './description.js';
import { baselineGuessOf, guessAt, isBackedUp, isExact, type RateName, roughly, tallyOf, worstOf } from './guesses.js';
import { between } from './proof.js';

/** How good a rule is, for someone who knows no statistics. */
export interface Quality {
  /** Sentences with the best estimates, or with counts and bounds where those rest on too little. */
  summary: string[];
  /** The part of that which a table of its rates lacks. */
  gist: string[];
  /** What is proven of its own rates, each to follow "the rule". */
  claims: string[];
}

export function qualityOf(measured: Measured, options: About, subject = 'The rule'): Quality {
  const { yes, no } = namesOf(options);
  const { certificate, estimate, baseline, futureError } = measured;
  const { errorRate, costRate, precision, recall } = certificate;
  const defers = measured.deferredRows !== undefined;
  const guess = (name: RateName, range: readonly number[]): string => {
    const rate = guessAt(name, estimate, range);
    return rate === undefined ? '' : ` (about ${roughly(rate)})`;
  };
  const cost = costGuessOf(measured);
  // Had the table shown a third class, the bound would have been another.
  const ofClasses = options.multiclass && options.labelNames?.length === 2 ? ' of these two classes' : '';
  const claims = [
    `has an error rate ${between(errorRate, 100, '%')}${guess('errorRate', errorRate)}${measured.skips && certificate.leavesOutSkips ? ', among the rows that can be labelled' : ''}${defers ? ', once the oracle has answered the deferred rows' : ''}`,
    costRate && `has a cost per row ${between(costRate)}${cost === undefined ? '' : ` (about ${costOf(cost)})`}`,
    precision === null && `calls no row ${yes}`,
    precision &&
      `has a precision ${between(precision, 100, '%')}${guess('precision', precision)}${measured.skips ? ', among the rows that can be labelled' : ''}`,
    recall && `has a recall ${between(recall, 100, '%')}${guess('recall', recall)}`,
    certificate.classes && "has each class's precision and recall in the ranges of the table of classes",
    baseline &&
      !defers &&
      !measured.promise &&
      `compares with "always answer ${no}", which has an error rate ${between(baseline.errorRate, 100, '%')}`,
    futureError &&
      futureError.errorRate < 1 &&
      `has an error rate of at most ${bound(100 * futureError.errorRate, 'up')}% on future rows${ofClasses}, if ${futureError.assumption}`,
  ];
  const bill = defers && billOf(measured, options.known?.length ?? 0, subject);
  const always = alwaysYesOf(measured, options);
  return {
    summary: bill || summaryOf(measured, options, subject),
    gist: bill || (always ? [`"Always answer ${always.answer}" is wrong on ${always.wrong}.`] : []),
    claims: claims.filter((claim) => typeof claim === 'string'),
  };
}

/** A cost rests on the same mistakes as the error rate. */
export function costGuessOf({ certificate, estimate }: Measured): number | undefined {
  return guessAt('errorRate', estimate, certificate.errorRate) === undefined
    ? undefined
    : (estimate?.costRate ?? undefined);
}

/** Such as "about 4% of the rows that are 1", or "0 of 50 random rows (at most 7.1% of all)". `which` narrows the rows. */
function amountOf(name: RateName, estimate: Estimate | undefined, range: readonly number[], which = ''): string {
  const guess = guessAt(name, estimate, range);
  if (guess !== undefined) return `${isExact(range) ? '' : 'about '}${roughly(guess)} of the rows${which}`;
  const tally = tallyOf(name, estimate);
  const worst = worstOf(name, range);
  return tally ? `${tally} random rows${which} (${worst} of all${which && ' such'})` : `${worst} of the rows${which}`;
}

function summaryOf(measured: Measured, options: About, subject: string): string[] {
  const { estimate, baseline, certificate, skips } = measured;
  const { falseNegativeCost = 1 } = options;
  const { yes, no } = namesOf(options);
  const { errorRate, precision, recall } = certificate;
  if (!baseline || typeof estimate?.errorRate !== 'number') return [];
  const isTelling = (name: RateName, [low, high]: readonly number[]): boolean =>
    high - low < 1 || tallyOf(name, estimate) !== undefined;
  const rates = [
    recall && isTelling('recall', recall) && `finds ${amountOf('recall', estimate, recall, ` that are ${yes}`)}`,
    precision &&
      isTelling('precision', precision) &&
      `is right on ${amountOf('precision', estimate, precision, ` that it calls ${yes}${skips ? ' and that can be labelled' : ''}`)}`,
  ].filter(Boolean);
  const [ones, cost] = [baselineGuessOf(measured), costGuessOf(measured)];
  const fixed =
    ones === undefined ? between(baseline.errorRate, 100, '%').replace(/^of /, '') : `about ${roughly(ones)}`;
  const always = alwaysYesOf(measured, options);
  const otherFixed = always ? `, and "always answer ${always.answer}" on ${always.wrong}` : '';
  return [
    `${subject} is wrong on ${amountOf('errorRate', estimate, errorRate, skips && certificate.leavesOutSkips ? ' that can be labelled' : '')}. "Always answer ${no}" is wrong on ${fixed}${otherFixed}.`,
    cost !== undefined &&
      `It costs about ${costOf(cost)} per row.${ones === undefined || certificate.classes ? '' : ` "Always answer ${no}" costs about ${costOf(falseNegativeCost * ones)}.`}`,
    rates.length > 0 && `It ${rates.join(', and ')}.`,
    commonestMistakeOf(measured, options.labelNames ?? []),
  ].filter((line) => line !== false);
}

/** Where most rows are 1, "always no" alone would flatter any rule. Neither answer is wrong on a skipped row. */
function alwaysYesOf(measured: Measured, options: About): { answer: string; wrong: string } | undefined {
  const { baseline, certificate, skips } = measured;
  if (!baseline || !(Number(baseline.estimate) > 0.5) || certificate.classes) return undefined;
  const ones = baselineGuessOf(measured);
  return {
    answer: nameOf(1, options) === '1' ? 'yes' : printable(options.labelNames?.[1] ?? ''),
    wrong:
      ones === undefined
        ? worstOf('errorRate', [0, 1 - baseline.errorRate[0]])
        : `${skips && !certificate.leavesOutSkips ? 'at most ' : ''}about ${roughly(1 - ones)}`,
  };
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

function commonestMistakeOf({ certificate, estimate }: Measured, labelNames: readonly string[]): string | false {
  const [worst] = (labelNames.length > 2 ? (estimate?.confusion ?? []) : [])
    .flatMap((row, label) => row.map((share, called) => ({ share, label, called })))
    .filter(
      ({ share, label, called }) => share > 0 && label !== called && isBackedUp(share, estimate, certificate.errorRate),
    )
    .sort((a, b) => b.share - a.share);
  return (
    worst !== undefined &&
    `Its commonest mistake is to give ${quote(labelNames[worst.called])} for ${quote(labelNames[worst.label])}, on about ${roughly(worst.share)} of the rows.`
  );
}

/** The rule that `baseline` is about, to follow "always answer". */
export function fixedAnswerOf({ labelNames = [] }: About): string {
  if (labelNames.length > 2) return 'the commonest class';
  return (labelNames[0] ?? '0') === '0' ? 'no' : printable(labelNames[0]);
}

/** A class as a sentence names it. */
export function nameOf(label: number, { labelNames }: About): string {
  const name = labelNames?.[label] ?? String(label);
  return name === String(label) ? name : quote(name);
}

function namesOf(options: About): { yes: string; no: string } {
  return { yes: nameOf(1, options), no: fixedAnswerOf(options) };
}

export function costOf(rate: number): string {
  return amount(Number(rate.toPrecision(2)));
}

/** A rule's rates beside those of a fixed answer. A run without checks has only the ranges. */
export function ratesTableOf(measured: Measured, about: About): TextTable {
  const { certificate, estimate, baseline, deferredRows, skips } = measured;
  const { errorRate, costRate, precision, recall, delta } = certificate;
  const { falseNegativeCost = 1, labelNames: [, yes] = ['0', '1'] } = about;
  const range = (interval: readonly number[], scale = 100, unit = '%'): string =>
    between(interval, scale, unit).replace(/^of /, '');
  const share = (name: RateName, proven: readonly number[]): string => {
    const [guess, tally] = [guessAt(name, estimate, proven), tallyOf(name, estimate)];
    return guess === undefined ? (tally?.concat(' random rows') ?? '–') : roughly(guess);
  };
  const cost = (rate: number | undefined, factor = 1): string => (rate === undefined ? '–' : costOf(factor * rate));
  const defers = deferredRows !== undefined;
  const ones = baselineGuessOf(measured);
  const fixed = ones === undefined ? range(baseline?.errorRate ?? [0, 1]) : roughly(ones);
  const once = defers ? ', once the oracle has answered the deferred ones' : '';
  const among = skips ? ', of those that can be labelled' : '';
  const rows = [
    [
      `of ${skips && certificate.leavesOutSkips ? 'the rows that can be labelled' : 'all rows'} get the wrong answer${once}`,
      'Error rate',
      range(errorRate),
      share('errorRate', errorRate),
      fixed,
    ],
    costRate && [
      'with each mistake at its cost',
      'Cost per row',
      range(costRate, 1, ''),
      cost(costGuessOf(measured)),
      cost(certificate.classes ? undefined : ones, falseNegativeCost),
    ],
    precision && [
      `of the rows that it calls “${yes}” are so${among}`,
      'Precision',
      range(precision),
      share('precision', precision),
      '–',
    ],
    recall && [`of the rows that are “${yes}” are found`, 'Recall', range(recall), share('recall', recall), '0%'],
  ].filter((row) => Array.isArray(row));
  const width = typeof estimate?.errorRate !== 'number' ? 2 : defers ? 3 : 4;
  const guesses =
    ', and the estimates are not. Where an estimate would rest on too few rows, there is a count or a dash';
  return {
    caption: `All of these are for the whole table. The ranges are proven${width > 2 ? guesses : ''}.`,
    head: [
      'Measure',
      `With ${chance(delta)} confidence`,
      'Best estimate',
      `“Always answer ${fixedAnswerOf(about)}”`,
    ].slice(0, width),
    rows: rows.map((row) => row.slice(1, 1 + width)),
    meanings: rows.map(([meaning]) => meaning),
  };
}
