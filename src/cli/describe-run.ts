import type { Certificate } from '../learn/certificate.js';
import type { LearnResult } from '../learn/learner.js';
import type { LearnerOptions } from '../learn/settings.js';
import type { ColumnReport } from '../table/features.js';
import { count } from '../text.js';
import { formatTree } from '../tree/format.js';
import { describeClass, hasCosts } from './describe-class.js';
import { bound, chance, percent, times } from './figures.js';

const REASONS: Record<LearnResult['stopped'], string> = {
  certified: 'the target was proven',
  budget: 'the budget was spent',
  interrupted: 'it was interrupted',
  failed: 'of a failure',
  finished: 'there was nothing more to ask',
};

/** An error rate above this is worth a warning, however near the best it is. */
const POOR_ERROR_RATE = 0.15;
/** After this many labels, a region that is still most of the table has stalled. */
const LABELS_TO_JUDGE_A_STALL = 1000;

/** A run's result for a person: the tree, what is proven, and why the run stopped. */
export function describeRun(result: LearnResult, options: LearnerOptions, columns: readonly ColumnReport[]): string {
  const { stopped, labels, skips, rows, openRows, seed, certificate } = result;
  const known = options.known?.length ? `, beside ${count(options.known.length, 'known label')}` : '';
  const skipped = skips > 0 ? `, ${skips.toLocaleString('en-US')} of them skipped` : '';
  const hasStalled = labels >= LABELS_TO_JUDGE_A_STALL && openRows + labels > rows / 2;
  return [
    formatTree(result.model),
    '',
    ...(certificate ? describeCertificate(result, certificate, options, columns) : ['Nothing is proven of this tree.']),
    '',
    `Stopped because ${REASONS[stopped]}. Seed ${seed}.`,
    `Asked about ${labels.toLocaleString('en-US')} of ${count(rows, 'row')} (${percent(labels, rows)})${skipped}${known}.`,
    ...(hasStalled && stopped !== 'certified' ? [adviceFor(options)] : []),
  ].join('\n');
}

function describeCertificate(
  { stopped, skips }: LearnResult,
  { delta, factor, excessRate, errorRate, costRate }: Certificate,
  options: LearnerOptions,
  columns: readonly ColumnReport[],
): string[] {
  const excess = hasCosts(options)
    ? `its cost per row is at most ${bound(excessRate, 'up')} above the best tree's`
    : `its error rate is at most ${bound(100 * excessRate, 'up')} percentage points above the best tree's`;
  const claims = [
    excessRate === 0 && 'this is a best tree: no other makes fewer mistakes',
    excessRate > 0 && factor !== null && `this tree makes at most ${times(factor)} the mistakes of the best tree`,
    excessRate > 0 && excess,
    `its own error rate is ${between(errorRate, 100, '%')}`,
    costRate && `its own cost per row is ${between(costRate)}`,
  ];
  const verdict =
    stopped === 'certified' ? 'Certified.' : `The target of ${times(1 + (options.epsilon ?? 0.1))} is not proven.`;
  const rows = skips > 0 ? 'the rows of this table that can be labelled' : 'this table';
  return [
    `${verdict} With probability at least ${chance(delta)}:`,
    ...claims.filter(Boolean).map((claim) => `  - ${claim}`),
    ...describeClass(options, columns),
    `This covers ${rows} and these answers, not future rows.`,
    ...(errorRate[0] > POOR_ERROR_RATE
      ? ['The tree is often wrong. A greater --depth or other columns may give a better rule.']
      : []),
  ];
}

function between([low, high]: readonly number[], scale = 1, unit = ''): string {
  const [from, to] = [bound(scale * low, 'down') + unit, bound(scale * high, 'up') + unit];
  return from === to ? from : `between ${from} and ${to}`;
}

function adviceFor({ depth = 2, distinctFeatures, bins }: LearnerOptions): string {
  const ways = [
    depth > 1 && 'a smaller --depth',
    depth > 1 && !distinctFeatures && '--distinct-features',
    !bins && '--bins',
    'a larger --epsilon',
  ];
  return `Most rows are still open, so the proof is costly here. It is cheaper with ${ways.filter(Boolean).join(', ')} or a --tolerance.`;
}
