import { amount, bound, chance } from '../base/figures.js';
import type { Comparison } from '../checks/comparison.js';
import { type GoalOptions, goalOf } from '../contract/goal.js';
import { type PromiseStatus, phraseOf, pledgesIn } from '../contract/promise.js';
import type { RunResult } from '../contract/results.js';
import { describeForecast } from './advice.js';
import { isBestPoor, nextStepsOf } from './next-steps.js';
import { between } from './proof.js';
import { fixedAnswerLossOf, type Measured, type Quality, qualityOf, type Wording } from './quality.js';

/** The questions of someone who has to decide about a run, and knows no statistics. */
export interface Briefing {
  grade: Quality['grade'];
  /** Whether it looks useful, and would still beat a fixed answer at the bad end of its range. */
  isGood: boolean;
  /** The grade in a few words. */
  headline: string;
  howGood: string[];
  howSure: string;
  /** Whether more answers are worth their cost, and then perhaps a guess at how many the target needs. */
  worthGoingOn: string[];
  steps: string[];
}

export const HEADLINES: Record<Quality['grade'], string> = {
  unknown: 'Not known yet',
  useful: 'Looks useful',
  poor: 'Often wrong',
  useless: 'Hardly better than a fixed answer',
};

type Result = Omit<RunResult, 'answers' | 'course'> & { comparison?: Comparison };
type Options = GoalOptions & Wording;

/** A run that is under way counts as `interrupted`. */
export function briefingOf(result: Result, options: Options): Briefing {
  const { certificate, promise } = result;
  const { grade = 'unknown', summary = [] } = certificate
    ? qualityOf({ ...result, certificate }, options, 'The rule')
    : {};
  if (certificate && promise)
    return promiseBriefingOf({ ...result, certificate, promise }, { grade, summary }, options);
  const [low, high] = certificate?.errorRate ?? [0, 1];
  const isGood =
    grade === 'useful' &&
    (options.check?.promise ? result.comparison?.promise?.verdict === 'kept' : beatsFixedAnswer(result, options));
  return {
    grade,
    isGood,
    headline: HEADLINES[grade] + (grade === 'useful' && !isGood ? ', but not for sure' : ''),
    howGood: grade === 'unknown' && summary.length > 0 ? ['These are only rough guesses.', summary[0]] : summary,
    howSure:
      certificate && high - low < 1
        ? `With ${chance(certificate.delta)} confidence, the rule has an error rate ${between([low, high], 100, '%')} on this table.`
        : 'Nothing is known for sure so far.',
    worthGoingOn: certificate ? worthOf({ ...result, certificate }, grade, isGood, options) : [],
    // The forecast is told above, and a page says itself when its figures are renewed.
    steps: nextStepsOf({ ...result, asOf: undefined, forecast: undefined }, options),
  };
}

function promiseBriefingOf(
  result: Result & Measured & { promise: PromiseStatus },
  { grade, summary }: Omit<Quality, 'claims'>,
  options: Options,
): Briefing {
  const { promise, certificate, stopped } = result;
  const isUnderWay = stopped === 'interrupted';
  const shared = { grade, isGood: grade === 'useful', steps: nextStepsOf(result, options) };
  if (promise.met)
    return {
      ...shared,
      headline: grade === 'useless' ? 'Promise met, but of little use' : 'Promise met',
      howGood: summary,
      howSure: `With ${chance(certificate.delta)} confidence, the rule has ${phraseOf(pledgesIn(promise))} on this table.`,
      worthGoingOn: ['Only for a bolder rule. This one keeps the promise, so you can use it now.'],
    };
  return {
    ...shared,
    headline: isUnderWay ? 'Not proven yet' : 'Promise not met',
    howGood: [],
    howSure: isUnderWay
      ? `No rule is proven yet to have ${phraseOf(pledgesIn(promise))}.`
      : goalOf(options).verdictOn(certificate),
    worthGoingOn: [
      promise.reach
        ? 'Perhaps not as it stands.'
        : 'Yes. The first answers find the rules, and the later ones test them.',
    ],
  };
}

function beatsFixedAnswer(result: Result, options: Options): boolean {
  const { certificate } = result;
  if (!certificate) return false;
  const [, worst] = certificate.costRate ?? certificate.errorRate;
  return worst < (fixedAnswerLossOf({ ...result, certificate }, options) ?? 0);
}

function worthOf(result: Result & Measured, grade: Quality['grade'], isGood: boolean, options: Options): string[] {
  const { certificate } = result;
  if (goalOf(options).isProvenBy(certificate)) return ['The target is reached, and the last few answers end the run.'];
  if (!options.check && isBestPoor(certificate)) return ['No.'];
  const worst = certificate.costRate
    ? `a cost of up to ${bound(certificate.costRate[1], 'up')} per row`
    : `an error rate of up to ${bound(100 * certificate.errorRate[1], 'up')}%`;
  const answer = {
    unknown: 'Yes. It is too early to judge the rule.',
    useful: isGood
      ? `Only if you need to be surer. If you can live with ${worst}, you can use the rule now.`
      : 'Yes. The rule could still turn out no better than a fixed answer.',
    poor: options.check ? 'Only if you need to be surer.' : 'Perhaps. A better rule is not ruled out.',
  }[grade === 'useless' ? 'poor' : grade];
  const gain = `More answers narrow the range${options.check ? '' : ', and may improve the rule'}.`;
  return [`${answer} ${gain}`, ...forecastOf(result, options)];
}

function forecastOf({ forecast, labels }: Result, { budget = Infinity }: GoalOptions): string[] {
  if (!forecast) return [];
  const left = budget - labels;
  const reach = left > 0 && left < forecast[0] ? ` The budget has ${amount(left)} left.` : '';
  return [
    `To prove that no tree of this kind is much better takes, at a guess, ${describeForecast(forecast)} more answers.${reach}`,
  ];
}
