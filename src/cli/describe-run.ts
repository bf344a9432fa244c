import type { LearnResult } from '../api/learner.js';
import { amount, chance, percent } from '../base/figures.js';
import { count } from '../base/text.js';
import type { Certificate } from '../contract/certificate.js';
import { goalOf } from '../contract/goal.js';
import type { Round } from '../contract/method.js';
import type { LearnerOptions } from '../contract/options.js';
import type { ColumnReport } from '../table/features.js';
import { formatTree } from '../tree/format.js';
import { adviceFor } from '../words/advice.js';
import { runsCaveat } from '../words/caveats.js';
import { describeClass } from '../words/describe-class.js';
import { claimsOf, coverageOf, findingsOf, STOP_REASONS, verdictOf } from '../words/proof.js';

/** An error rate above this is worth a warning, however near the best it is. */
const POOR_ERROR_RATE = 0.15;

/** A run's result for a person: the tree, what is proven, and why the run stopped. */
export function describeRun(result: LearnResult, options: LearnerOptions, columns: readonly ColumnReport[]): string {
  const { stopped, labels, skips, rows, seed, certificate, trace, audit } = result;
  const known = options.known?.length ? `, beside ${count(options.known.length, 'known label')}` : '';
  const skipped = skips > 0 ? `, ${amount(skips)} of them skipped${trace ? ' and counted as 0' : ''}` : '';
  const reason = audit && audit.verdict !== 'undecided' ? 'the audit has its verdict' : STOP_REASONS[stopped];
  return [
    ...(audit?.verdict === 'certified' ? [] : [formatTree(result.model), '']),
    ...(certificate ? describeProof(result, certificate, options, columns) : [whyNoCertificate(result, options)]),
    ...(trace ? ['', ...trace.map(describeRound)] : []),
    '',
    `Stopped because ${reason}. Seed ${seed}.`,
    `Asked about ${amount(labels)} of ${count(rows, 'row')} (${percent(labels, rows)})${skipped}${known}.`,
    ...(result.forecast ? [adviceFor(result, options)] : []),
  ].join('\n');
}

export function listClaims(opening: string, claims: readonly string[]): string[] {
  return [opening, ...claims.map((claim) => `  - ${claim}`)];
}

export function describeStanding(isCertified: boolean, certificate: Certificate, options: LearnerOptions): string[] {
  const verdict = isCertified ? 'Certified.' : `The target of ${goalOf(options).target} is not proven.`;
  return listClaims(
    `${verdict} With probability at least ${chance(certificate.delta)}, this tree`,
    claimsOf(certificate),
  );
}

function describeProof(
  { stopped, skips, audit, model }: LearnResult,
  certificate: Certificate,
  options: LearnerOptions,
  columns: readonly ColumnReport[],
): string[] {
  const claims = audit
    ? [
        ...listClaims(
          `${verdictOf(audit)} With probability at least ${chance(certificate.delta)}, your rule`,
          findingsOf(audit),
        ),
        ...(audit.verdict === 'certified' ? [] : listClaims('and the tree above', claimsOf(certificate))),
      ]
    : describeStanding(stopped === 'certified', certificate, options);
  const isPoor = (audit ?? { certificate }).certificate.errorRate[0] > POOR_ERROR_RATE && audit?.verdict !== 'beaten';
  return [
    ...claims,
    ...describeClass(options, columns),
    coverageOf(skips > 0, certificate),
    ...runsCaveat((model.origin.project ?? { run: 1, runs: 1 }) as { run: number; runs: number }),
    ...(isPoor ? ['The rule is often wrong. A greater --depth or other columns may give a better one.'] : []),
  ];
}

function whyNoCertificate({ trace }: LearnResult, { constants }: LearnerOptions): string {
  if (!trace) return 'No certificate: the table could not be confirmed as unchanged.';
  return `No certificate: ${typeof constants === 'object' ? 'these constants have no proof' : 'this method proves nothing before its end'}.`;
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
