import { amount, bound, percent } from '../../base/figures.js';
import { count, quote } from '../../base/text.js';
import type { GoalOptions } from '../../run/options.js';
import { type CheckedPromise, phraseOf, pledgesIn } from '../../run/promise.js';
import { LABELS_FOR_A_VERDICT, type SavedRule, seeksVerdict } from '../../run/saved-rule.js';
import type { Certificate, Comparison, Drift, Rates, WorseRate } from '../../run/statement.js';
import { formatDate } from '../../table/dates.js';
import type { Model } from '../../tree/model.js';
import { goOnFor } from '../../words/advice.js';
import { describeLoss } from '../../words/describe-class.js';
import { describeRule } from '../../words/describe-rule.js';
import type { About, Described, Description } from '../../words/description.js';
import { between } from '../../words/proof.js';
import { nameOf } from '../../words/quality.js';
import { good, unsure } from '../../words/verdict.js';
import { asSaved, compare, intervalOf, isSettled, widthOf } from './comparison.js';

const RATE_NAMES: Record<WorseRate['rate'], string> = {
  errorRate: 'error rate',
  costRate: 'cost per row',
  precision: 'precision',
  recall: 'recall',
};

export function describeCheck(described: Described, about: About): Description {
  const saved = about.check as SavedRule;
  const { certificate, stopped, labels = 0, rows = 0 } = described;
  const { drift, ...comparison } = described.comparison ?? {
    drift: [],
    ...compare(saved, about, certificate, new Set()),
  };
  const { promise } = comparison;
  const [isMet, within, isForVerdict] = [isSettled(described, about), widthOf(about), seeksVerdict(about)];
  const width = within && `knowing the error rate to ±${bound(100 * within, 'up')} percentage points`;
  const worse = certificate && describeWorseRates(comparison, asSaved(certificate), about);
  const ofPromise = promise && describeCheckedPromise(promise, comparison.saved !== null);
  const hasRowsLeft = labels + (about.known?.length ?? 0) < rows;
  const remedy = 'Learn a new rule with asktree learn.';
  const usual = describeRule({ ...described, comparison: { drift, ...comparison } }, about, {
    target: isForVerdict
      ? `a verdict on the promise, within ${amount(LABELS_FOR_A_VERDICT)} labels`
      : width || 'measuring the rule',
    isMet,
    conclusion:
      width && !isForVerdict
        ? `The target of ${width} is ${isMet ? '' : 'not '}reached.`
        : 'The rule is not compared with any other.',
    flaws: [
      promise?.verdict === 'broken' && ['Promise broken', ofPromise as string],
      typeof worse === 'string' && ['Provably worse than when it was saved', worse],
    ],
    flawless:
      promise &&
      (promise.verdict === 'kept' ? good('Promise kept') : unsure('Promise not settled', ofPromise as string)),
    ruleClass: [
      ...describeLoss(about),
      'δ is for one rule: if you check k rules and keep the best, allow kδ. Asking again about only the rows that the rule got wrong voids these statements.',
    ],
    remedy,
    ends: {
      certified:
        isForVerdict && promise?.verdict !== 'undecided'
          ? 'the promise has its verdict'
          : 'the interval is narrow enough',
      finished:
        isForVerdict && hasRowsLeft ? 'a check without a --budget goes no further' : 'every row was asked about',
    },
  });
  const noDrift = saved.profile
    ? 'None of its columns has drifted notably.'
    : 'The model does not say how its columns were spread, so drift cannot be seen.';
  const drifts =
    drift.length > 0 ? drift.map((change) => describeDrift(change, saved.model, !about.isDiscreet)) : [noDrift];
  const isCapped = isForVerdict && stopped === 'finished' && hasRowsLeft;
  const untilVerdict = `Yes. The run ends once the promise is proven kept or broken, or at ${amount(LABELS_FOR_A_VERDICT)} answers.`;
  return {
    ...usual,
    findings: certificate ? [...describeComparison(comparison, Boolean(described.skips)), ...drifts] : [],
    steps: [
      ...new Set([...(comparison.worse ? [remedy] : []), ...usual.steps]),
      ...(isCapped ? [goOnFor('a surer result', described, about)] : []),
    ],
    worthGoingOn: isForVerdict && !isMet ? [untilVerdict] : usual.worthGoingOn,
  };
}

/** For the start of a check. */
export function describeCap(options: GoalOptions): string[] {
  const cap = `Asking until the rule's promise is proven kept or broken, about at most ${count(LABELS_FOR_A_VERDICT, 'row')}. --budget or --within sets another end.`;
  return seeksVerdict(options) ? [cap] : [];
}

/** `isJudged` unless the rows count by other weights than those of the promise. */
function describeCheckedPromise(promise: CheckedPromise, isJudged = true): string {
  const outcome = {
    kept: 'is proven on this table too',
    broken: 'is provably broken on this table',
    undecided: isJudged
      ? 'is neither proven nor disproven on this table. More labels may settle it, unless the rule is very near its target'
      : 'was made with rows counting by other weights, so this check cannot judge it',
  }[promise.verdict];
  return `Its promise of ${phraseOf(pledgesIn(promise))} ${outcome}.`;
}

/** Without `showsCells` it names no category and no quantile, as those are cells of a table. */
export function describeDrift(
  { column, rows, value, before, now }: Drift,
  { columns }: Pick<Model, 'columns'>,
  showsCells = true,
): string {
  const read = columns.find(({ name }) => name === column);
  if (rows === 'missing' && now === 1)
    return `Column ${quote(column)} has gone missing: ${read ? 'it is blank in every row of a sample' : "it held the model's weights"}.`;
  const isDate = read?.kind === 'date';
  const which = {
    missing: 'without a value',
    'at most': `up to ${showsCells && rows === 'at most' ? (isDate ? formatDate(Number(value)) : amount(Number(value))) : 'a certain value'}`,
    equal: `with ${showsCells ? quote(String(value)) : 'a certain value'}`,
    other: 'with rare or new categories',
  }[rows];
  return `Column ${quote(column)} has drifted: the rows ${which} were about ${percent(Number(before), 1)}, and are now ${percent(now, 1)}.`;
}

/** Which rates have provably become worse. Undefined if none has. */
function describeWorseRates(
  { saved, worse, worseRates }: Omit<Comparison, 'drift'>,
  certificate: Certificate,
  options: About,
): string | undefined {
  if (!saved || !worse || worseRates?.length === 0) return undefined;
  const changes = (worseRates ?? [{ rate: lossOf(saved) }]).map((which) => {
    const [was, is] = [saved, certificate].map((proven) => rangeOf(which, proven).replace(/^of /, ''));
    const ofClass = which.class === undefined ? '' : ` for ${nameOf(which.class, options)}`;
    return `Its ${RATE_NAMES[which.rate]}${ofClass} was ${was}, and is now ${is}.`;
  });
  const risk = Number(Math.min(1, certificate.delta + saved.delta).toPrecision(12));
  const both = saved.delta > 0 ? ` This rests on both runs, so its chance of being false is at most ${risk}.` : '';
  return `It is provably worse than when it was saved. ${changes.join(' ')}${both}`;
}

/** What a comparison has shown, but for the bad news, which the verdict has. */
function describeComparison({ saved, worse, promise }: Omit<Comparison, 'drift'>, hasSkips: boolean): string[] {
  const kept = promise?.verdict === 'kept' ? [describeCheckedPromise(promise)] : [];
  if (worse || promise?.verdict === 'broken') return kept;
  if (!saved) return [...kept, 'The model holds no measure of this kind to compare with.'];
  const was = ([lossOf(saved), 'precision', 'recall'] as const)
    .filter((rate) => saved[rate])
    .map((rate) => `${rate === 'errorRate' ? 'an' : 'a'} ${RATE_NAMES[rate]} ${rangeOf({ rate }, saved)}`);
  const among = hasSkips && !saved.leavesOutSkips ? ', where a skip counted as no mistake' : '';
  return [...kept, `It is not proven worse than when it was saved. It then had ${was.join(', ')}${among}.`];
}

function lossOf({ costRate }: Rates): WorseRate['rate'] {
  return costRate ? 'costRate' : 'errorRate';
}

function rangeOf(which: WorseRate, proven: Rates): string {
  const range = intervalOf(which, proven) ?? [0, 1];
  return which.rate === 'costRate' ? between(range) : between(range, 100, '%');
}
