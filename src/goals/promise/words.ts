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
const FLAGS = { precision: '--min-precision', recall: '--min-recall', error: '--max-error' };

/** What arithmetic alone says of a promise, before any label is paid for. */
export function warningsFor(options: LearnerOptions & { delta: number }, rows: number): string[] {
  const budget = (options.budget ?? Infinity) + (options.knownRandom ? (options.known?.length ?? 0) : 0);
  const nats = -Math.log(firstRoundDelta(options.delta));
  if (budget >= rows) return [];
  return pledgesOf(options).flatMap((pledge) => {
    const { kind, target } = pledge;
    // A rule with no mistake at all must still show this many right answers, or for a recall this many 1s' worth of rows.
    const least = Math.ceil(nats / -Math.log(kind === 'error' ? 1 - target : target));
    if (least > budget)
      return `Proving ${phraseOf([pledge])} takes about ${count(least, 'label')} even for a rule with no mistakes, and the budget is ${amount(budget)}. Only a rule that covers few rows can pass.`;
    if (kind !== 'recall') return [];
    return `Proving ${phraseOf([pledge])} takes at least about ${least} labels ÷ the share of 1s. If under ${roughly(least / budget)} of the rows are 1s, this budget is too small, and --min-precision or --max-error is cheaper.`;
  });
}

/** Why a promise is out of reach, or dear, and what is not. Undefined if nothing stands in its way. */
function describeReach(measured: Measured, promise: PromiseStatus, about: About): string | undefined {
  const { reach, met, also } = promise;
  if (!reach) return undefined;
  const { labels, target } = reach;
  const { kind } = also ?? promise;
  const sentences = [
    labels === null
      ? `At a guess, no ${kind === 'precision' || also ? '' : 'useful '}rule of this class has ${phraseOf(pledgesIn(promise))} by a margin that labels could prove. ${remedyFor(measured, about)}`
      : `At a guess, proving the promise for ${met ? 'a much better' : 'a useful'} rule takes --budget ${labels + (about.spent ?? 0)}. ${GO_ON}`,
    target !== null && `${FLAGS[kind]} ${target} seems within reach${labels === null ? '' : ' of the present budget'}.`,
    kind === 'recall' &&
      !also &&
      !met &&
      'A recall is dear where 1s are rare: --min-precision and --max-error are cheaper.',
  ];
  return sentences.filter(Boolean).join(' ');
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
  const text = certificate && describeReach({ ...described, certificate }, promise, about);
  const { callsToFill } = described;
  const hint =
    callsToFill &&
    `If you need these rows' labels and no rule, asktree fill would keep this promise with ${describeForecast([callsToFill, callsToFill])} calls, at a guess. In the same --project it reuses these answers.`;
  const urgent = [text, hint].filter(Boolean).join(' ');
  const isCutOff = (stopped === 'budget' || stopped === 'certified') && left === 0 && labels > 0 && !reach;
  const steps = [
    ...stepsForPeople(about),
    hint,
    text,
    met && usual.verdict.tone === 'bad' && remedyFor({ ...described, certificate } as Measured, about),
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
