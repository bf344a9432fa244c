import { amount, chance } from '../../base/figures.js';
import { count } from '../../base/text.js';
import type { LearnerOptions } from '../../run/options.js';
import { PROMISE, type PromiseStatus, phraseOf, pledgesIn, pledgesOf } from '../../run/promise.js';
import { firstRoundDelta } from '../../stats/shares.js';
import type { AnyModel } from '../../tree/model.js';
import { describeForecast, GO_ON, goOnFor, remedyFor, stepsForPeople } from '../../words/advice.js';
import { describeClass } from '../../words/describe-class.js';
import { assumptionOf, describeRule } from '../../words/describe-rule.js';
import type { About, Described, Description, Measured } from '../../words/description.js';
import { guessAt, roughly, worstOf } from '../../words/guesses.js';
import { good, unsure } from '../../words/verdict.js';

/** A run that leaves more than this share of its labels unspent says why. */
const SPARE = 0.1;
const TO_DECIDE =
  'asktree predict MODEL TABLE ORACLE asks about the deferred rows. With the same --project, it reuses these answers.';
/** A real rule takes about this many times the labels of a flawless one, with those that find it. */
const ROOM_FOR_RECALL = 4;
const FLAGS = { precision: '--min-precision', recall: '--min-recall', error: '--max-error' };

/** What arithmetic alone says of a promise, before any label is paid for. */
export function warningsFor(options: LearnerOptions & { delta: number }, rows: number): string[] {
  const budget = (options.budget ?? Infinity) + (options.knownRandom ? (options.known?.length ?? 0) : 0);
  if (budget >= rows) return [];
  return pledgesOf(options).flatMap((pledge) => {
    const { kind, target } = pledge;
    const least = leastLabelsFor(kind === 'error' ? 1 - target : target, options.delta);
    if (least > budget)
      return `Proving ${phraseOf([pledge])} takes about ${count(least, 'label')} even for a rule with no mistakes, and the budget is ${amount(budget)}. Only a rule that covers few rows can pass.`;
    if (kind !== 'recall') return [];
    return `Proving ${phraseOf([pledge])} takes at least about ${least} labels ÷ the share of 1s. If under ${roughly(least / budget)} of the rows are 1s, this budget is too small, and --min-precision or --max-error is cheaper.`;
  });
}

/** For a promise that is out of reach, or kept only by a rule of little use: what would change that, the best step first. */
function stepsToReach(measured: Measured, promise: PromiseStatus, about: About): string[] {
  const { reach: { labels = null, target = null } = {}, met, also } = promise;
  const { kind } = also ?? promise;
  const budget = labels ?? (kind === 'recall' ? budgetToSeeOnes(measured, (also ?? promise).target, about) : undefined);
  const weaker =
    target !== null && `${FLAGS[kind]} ${target} seems within reach${budget ? ' of the present budget' : ''}.`;
  const none = `At a guess, no ${kind === 'precision' || also ? '' : 'useful '}rule of this class has ${phraseOf(pledgesIn(promise))} by a margin that labels could prove.`;
  const steps = budget
    ? [
        `At a guess, proving the promise for ${met ? 'a much better' : 'a useful'} rule takes --budget ${budget + (about.spent ?? 0)}. ${GO_ON}`,
        weaker,
      ]
    : [`${none} ${weaker || remedyFor(measured, about)}`];
  const isDear = kind === 'recall' && !also && !met;
  return [
    ...steps,
    isDear && 'A recall is dear where 1s are rare: --min-precision and --max-error are cheaper.',
  ].filter((step) => typeof step === 'string');
}

/** A guide that has met few 1s sees no good rule even if there is one. Undefined if the budget was enough to meet them. */
function budgetToSeeOnes(
  { baseline, certificate, labels = 0, rows = 0 }: Measured,
  target: number,
  { budget = labels }: About,
): number | undefined {
  const ones = Math.max(baseline?.estimate ?? 0, 1 / (labels + 1));
  const needed = Math.min(rows, (ROOM_FOR_RECALL * leastLabelsFor(target, certificate.delta)) / ones);
  return needed > 1.5 * budget ? Number(needed.toPrecision(2)) : undefined;
}

/** A rule with no mistake at all must still show this many right answers, for this share of them. */
function leastLabelsFor(share: number, delta: number): number {
  return Math.ceil(Math.log(firstRoundDelta(delta)) / Math.log(share));
}

export function describePromise(described: Described, about: About): Description {
  const { certificate, stopped = 'interrupted', labels = 0 } = described;
  const pledges = pledgesOf(about);
  const { promise = { ...pledges[0], met: false } } = described;
  const { met, reach } = promise;
  const target = phraseOf(pledges);
  const safe = about.defer ? 'defers every row' : about.minPrecision ? 'flags no row' : 'flags every row';
  const left = (about.budget ?? 0) - labels;
  const [isEarly, withLeft] = [left > SPARE * labels && !pledges[1], ` with the ${count(left, 'label')} left`];
  const usual = describeRule(described, about, {
    target,
    isMet: met,
    conclusion: met
      ? `Promise met: ${target}${about.knownRandom ? ', if the known labels are a uniform random sample' : ''}.`
      : `Promise not met: no rule was proven to have ${target}. This is only the safe rule, which ${safe}.`,
    flaws: [
      !met &&
        stopped !== 'interrupted' && ['Promise not met', 'No rule has passed its test, so there is only the safe one.'],
    ],
    flawless: met ? good('Promise met') : unsure('Not proven yet'),
    ruleClass: describeClass(about, 'Chosen among'),
    ends: {
      certified: `the promise was proven${isEarly ? `, and no ${about.defer ? 'cheaper' : 'bolder'} rule seemed able to pass its test${withLeft}` : ''}`,
      finished: `no useful rule seemed able to pass its test${isEarly ? withLeft : ''}`,
    },
  });
  const isWanting =
    reach || (met && usual.verdict.tone === 'bad' && stepsForPeople(about).length === 0 && stopped !== 'interrupted');
  const toReach = certificate && isWanting ? stepsToReach({ ...described, certificate }, promise, about) : [];
  const { callsToFill } = described;
  const hint =
    callsToFill &&
    `If you need these rows' labels and no rule, asktree fill would keep this promise with ${describeForecast([callsToFill, callsToFill])} calls, at a guess. In the same --project it reuses these answers.`;
  const urgent = [toReach[0], hint].filter(Boolean).join(' ');
  const isCutOff = (stopped === 'budget' || stopped === 'certified') && left === 0 && labels > 0 && !reach;
  const steps = [
    ...stepsForPeople(about),
    hint,
    ...toReach,
    met && Boolean(described.rowsToAsk) && TO_DECIDE,
    isCutOff && goOnFor(met ? 'a chance of a bolder rule' : 'a chance to prove it', described, about),
  ];
  const shared = {
    ...usual,
    progress: `${count(labels, 'label')} · ${progressOfPromise(described, promise)}`,
    steps: certificate ? [...new Set(steps.filter((step) => typeof step === 'string'))] : [],
    advice: urgent && stopped === 'interrupted' ? { text: urgent, isUrgent: true } : undefined,
  };
  if (met && certificate) {
    const worth =
      usual.verdict.tone === 'bad'
        ? 'Perhaps. This rule keeps the promise, but has the flaws above.'
        : 'Only for a bolder rule. This one keeps the promise, so you can use it now.';
    const howSure = `With ${chance(certificate.delta)} confidence, ${assumptionOf(certificate)}the rule has ${target} on this table.`;
    return { ...shared, howSure, worthGoingOn: [worth] };
  }
  // The safe rule's own rates are no news.
  return {
    ...shared,
    summary: about.defer && stopped !== 'interrupted' ? usual.summary : [],
    proofs: [],
    howSure: stopped === 'interrupted' ? `No rule is proven yet to have ${target}.` : usual.conclusion,
    worthGoingOn: [
      reach ? 'Perhaps not as it stands.' : 'Yes. The first answers find the rules, and the later ones test them.',
    ],
  };
}

function progressOfPromise({ certificate, estimate, rowsToAsk }: Described, promise: PromiseStatus): string {
  if (!promise.met) return `${promise.ladder?.length ? 'testing rules' : 'learning'} · nothing proven yet`;
  if (rowsToAsk !== undefined) return `promise met · ${count(rowsToAsk, 'row')} left to ask`;
  const other = promise.kind === 'precision' ? 'recall' : 'precision';
  const range = certificate?.[other];
  const guess = range && guessAt(other, estimate, range);
  if (typeof guess === 'number') return `promise met · ${other} about ${roughly(guess)}`;
  return `promise met${range && range[1] - range[0] < 1 ? ` · ${other} ${worstOf(other, range)}` : ''}`;
}

/** For a model that is applied to another table than its own, or to one that may be. Undefined if it has met no promise. */
export function describePromiseElsewhere({ origin }: AnyModel, mayBeItsOwn = false): string | undefined {
  const { data: promise } = PROMISE.safeParse(origin.promise);
  if (!promise?.met) return undefined;
  const [others, here] = mayBeItsOwn ? ['for no other', 'on another'] : ['not for this one', 'here'];
  return `The model's promise of ${phraseOf(pledgesIn(promise))} was proven for the table that it was learned on, and ${others}. To see whether it holds ${here}, run asktree check.`;
}
