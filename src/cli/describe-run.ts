import type { LearnResult } from '../learner.js';
import type { Certificate } from '../run/certificate.js';
import type { Round } from '../run/method.js';
import type { LearnerOptions } from '../run/settings.js';
import type { ColumnReport } from '../table/features.js';
import { count } from '../text.js';
import { formatTree } from '../tree/format.js';
import { adviceFor } from './advice.js';
import { describeClass, hasCosts } from './describe-class.js';
import { amount, bound, chance, percent, times } from './figures.js';

const REASONS: Record<LearnResult['stopped'], string> = {
  certified: 'the target was proven',
  budget: 'the budget was spent',
  interrupted: 'it was interrupted',
  failed: 'of a failure',
  finished: 'the method came to its end',
};

/** An error rate above this is worth a warning, however near the best it is. */
const POOR_ERROR_RATE = 0.15;

/** A run's result for a person: the tree, what is proven, and why the run stopped. */
export function describeRun(result: LearnResult, options: LearnerOptions, columns: readonly ColumnReport[]): string {
  const { stopped, labels, skips, rows, seed, certificate, trace } = result;
  const known = options.known?.length ? `, beside ${count(options.known.length, 'known label')}` : '';
  const skipped =
    skips > 0 ? `, ${skips.toLocaleString('en-US')} of them skipped${trace ? ' and counted as 0' : ''}` : '';
  return [
    formatTree(result.model),
    '',
    ...(certificate ? describeCertificate(result, certificate, options, columns) : [whyNoCertificate(options)]),
    ...(trace ? ['', ...trace.map(describeRound)] : []),
    '',
    `Stopped because ${REASONS[stopped]}. Seed ${seed}.`,
    `Asked about ${labels.toLocaleString('en-US')} of ${count(rows, 'row')} (${percent(labels, rows)})${skipped}${known}.`,
    ...(result.forecast ? [adviceFor(result, options)] : []),
  ].join('\n');
}

function describeCertificate(
  { stopped, skips, trace }: LearnResult,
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
  const rows = skips > 0 && !trace ? 'the rows of this table that can be labelled' : 'this table';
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

function whyNoCertificate({ constants }: LearnerOptions): string {
  const reason =
    typeof constants === 'object' ? 'these constants have no proof' : 'this method proves nothing before its end';
  return `No certificate: ${reason}.`;
}

const STEPS: Record<Round['step'], string> = {
  prune: 'to prune',
  estimate: 'to pick the best',
  exact: 'to find the best exactly',
};

function describeRound({ step, candidates, region, drawn, radius }: Round, index: number): string {
  const after = radius === undefined ? '' : `, leaving the radius ${amount(Number(radius.toPrecision(3)))}`;
  return `Round ${index + 1}: ${count(candidates, 'candidate')} differ on ${count(region, 'row')}; drew ${amount(drawn)} ${STEPS[step]}${after}.`;
}

function between([low, high]: readonly number[], scale = 1, unit = ''): string {
  const [from, to] = [bound(scale * low, 'down') + unit, bound(scale * high, 'up') + unit];
  return from === to ? from : `between ${from} and ${to}`;
}
