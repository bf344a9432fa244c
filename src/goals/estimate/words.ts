import { sum } from '../../base/doubles.js';
import { bound, LEAST_EVENTS, percent } from '../../base/figures.js';
import { count, quote } from '../../base/text.js';
import type { GoalOptions } from '../../run/options.js';
import type { Share, Statement } from '../../run/statement.js';
import { goOnFor, stepsForPeople } from '../../words/advice.js';
import { describeAgreement, isPoorAgreement } from '../../words/agreement.js';
import { askedOf, ENDS, openingOf, whyNoCertificate } from '../../words/describe-rule.js';
import type { About, Described, Description, Ranges, Verdict } from '../../words/description.js';
import { isExact, roughly } from '../../words/guesses.js';
import { between, runsCaveat } from '../../words/proof.js';
import { good, unsure } from '../../words/verdict.js';
import { widthOf } from '../measure/comparison.js';

/** An interval that is wider than this says little. */
const WIDE = 0.3;
const SCALES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1];

export function isNarrow(shares: readonly Share[], within: number): boolean {
  return shares.every(({ interval: [low, high] }) => high - low <= 2 * within);
}

export function isNarrowEnough({ shares, groups = [] }: Statement, options: GoalOptions): boolean {
  const within = widthOf(options);
  return (
    within !== undefined &&
    shares !== undefined &&
    isNarrow([...shares, ...groups.flatMap((group) => group.shares)], within)
  );
}

export function describeShares(described: Described, about: About): Description {
  const {
    certificate,
    shares = [],
    groups = [],
    stopped = 'interrupted',
    labels = 0,
    skips = 0,
    failed = 0,
  } = described;
  const [within, isMet] = [widthOf(about), isNarrowEnough(described, about)];
  const target = within
    ? `knowing every share to ±${bound(100 * within, 'up')} percentage points`
    : 'measuring the shares';
  const widest = Math.max(
    0,
    ...[...shares, ...groups.flatMap((group) => group.shares)].map(({ interval }) => interval[1] - interval[0]),
  );
  const reach = `every share is known to ±${bound(50 * widest, 'up')} percentage points`;
  const opening = certificate ? `${openingOf(certificate, 'Every share')} lies in its range` : '';
  const last = shares.length === 2 ? shares[1] : undefined;
  const what =
    about.errorsOf === undefined
      ? `are ${quote(about.labelNames?.[1] ?? last?.class ?? '')}`
      : `differ from ${quote(about.errorsOf)}`;
  const unit = about.weightColumn === undefined ? 'rows' : `rows, by ${quote(about.weightColumn)},`;
  return {
    verdict: verdictOnShares(described, about, widest, isMet),
    progress: `${count(labels, 'label')} · ${certificate && widest < 1 ? reach : 'nothing proven yet'}`,
    summary:
      certificate && last && widest < 1 ? [`A share ${between(last.interval, 100, '%')} of the ${unit} ${what}.`] : [],
    proofs: [],
    target,
    conclusion: certificate
      ? `${opening}.${within ? ` The target of ${target} is ${isMet ? '' : 'not '}reached.` : ''}`
      : whyNoCertificate(described),
    tables: [],
    ranges: certificate ? rangesOf(described, about) : [],
    findings: [],
    scope: certificate
      ? [
          ...(skips > 0 ? ['Shares leave out the rows that would be skipped.'] : []),
          ...(failed > 0
            ? [`The oracle failed on ${count(failed, 'row')}. The ranges hold whatever the labels of such rows are.`]
            : []),
          "This covers this table, and takes the oracle's answers as right. The ranges are proven, and the estimates are not.",
          ...runsCaveat(about.project),
        ]
      : [],
    warnings:
      failed > 0 && within && !isMet && stopped === 'finished'
        ? ['The rows that the oracle failed on seem to leave no room for so narrow a range.']
        : [],
    steps: [
      ...stepsForPeople(about),
      ...(certificate && stopped === 'budget' ? [goOnFor('narrower ranges', described, about)] : []),
    ],
    howSure: certificate && widest < 1 ? `${opening}.` : 'Nothing is known for sure so far.',
    worthGoingOn: isMet || stopped !== 'interrupted' ? [] : ['Only if you need narrower ranges.'],
    whyStopped: { ...ENDS, certified: 'the ranges are narrow enough', finished: 'no further answer seemed of use' }[
      stopped
    ],
    asked: askedOf(described, about),
    spending: [],
  };
}

function verdictOnShares(
  { certificate, stopped = 'interrupted' }: Described,
  { agreement }: About,
  widest: number,
  isMet: boolean,
): Verdict {
  if (agreement && isPoorAgreement(agreement))
    return { headline: 'People disagree on the answers', tone: 'bad', reasons: [describeAgreement(agreement)] };
  if (isMet || (certificate && widest <= WIDE)) return good('Measured');
  return unsure(
    stopped === 'interrupted' ? 'Not known yet' : certificate ? 'Measured, but loosely' : 'Nothing is proven',
  );
}

/** The whole table's classes, and then each class by group. Of two classes, the second says it all. */
function rangesOf({ shares = [], groups }: Described, { group, errorsOf, labelNames }: About): Ranges[] {
  const nameOf = (label: number): string => labelNames?.[label] ?? shares[label].class;
  const lineOf = (name: string, all: readonly Share[], label: number, detail: string): Ranges['lines'][number] => {
    const { estimate, interval, answers } = all[label];
    const seen = sum(all.map((share) => share.answers));
    const guess =
      estimate !== null && (isExact(interval) || Math.min(answers, seen - answers) >= LEAST_EVENTS)
        ? estimate
        : undefined;
    const range = `${bound(100 * interval[0], 'down')}–${bound(100 * interval[1], 'up')}%`;
    const figures = isExact(interval)
      ? percent(interval[1], 1)
      : `${guess === undefined ? '' : `${roughly(guess)} `}(${range})`;
    return { name, guess, interval, figures, detail: `${answers} of ${count(seen, 'answer')}${detail}` };
  };
  const scaled = (caption: string, lines: Ranges['lines']): Ranges => ({
    caption,
    most: SCALES.find((most) => lines.every(({ interval }) => interval[1] <= most)) ?? 1,
    lines,
  });
  const shown = [...shares.keys()].slice(shares.length === 2 ? 1 : 0);
  const captionOf = (label: number): string =>
    errorsOf === undefined ? `The share of ${quote(nameOf(label))}` : `Where ${quote(errorsOf)} is wrong`;
  const whole = scaled(
    errorsOf === undefined ? "Each class's share of the table" : captionOf(1),
    (errorsOf === undefined ? [...shares.keys()] : shown).map((label) =>
      lineOf(errorsOf === undefined ? nameOf(label) : 'all rows', shares, label, ''),
    ),
  );
  const byGroup = (label: number): Ranges =>
    scaled(
      `${captionOf(label)}, by ${quote(group as string)}`,
      (groups ?? []).map(({ value, rows, shares: own }) =>
        lineOf(value || '(blank)', own, label, `; ${count(rows, 'row')}`),
      ),
    );
  return [whole, ...(groups ? shown.map(byGroup) : [])];
}
