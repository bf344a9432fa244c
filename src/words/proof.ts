import { bound, chance, times } from '../base/figures.js';
import { count } from '../base/text.js';
import type { Certificate } from '../run/statement.js';
import type { Described } from './description.js';

const LARGEST_TELLING_FACTOR = 100;

export function isTelling(factor: number | null): factor is number {
  return factor !== null && factor < LARGEST_TELLING_FACTOR;
}

/** How near the best a tree is, each statement to follow "the tree". A bound that its own rates imply is left out. */
export function nearnessOf({ factor, excessRate, leafPenalty, errorRate, costRate }: Certificate): string[] {
  if (excessRate === null) return [];
  // With costs or a penalty, the better tree may well make more mistakes.
  const noun = leafPenalty ? 'score' : costRate && 'cost';
  if (excessRate === 0)
    return [`${noun ? `has no higher a ${noun}` : 'makes no more mistakes'} than any tree of the class`];
  const measure = leafPenalty ? 'a score' : costRate ? 'a cost per row' : 'an error rate';
  const excess = costRate ? bound(excessRate, 'up') : `${bound(100 * excessRate, 'up')} percentage points`;
  const claims = [
    isTelling(factor) &&
      `${noun ? 'has' : 'makes'} at most ${times(factor)} the ${noun ?? 'mistakes'} of the best tree`,
    (leafPenalty || excessRate < (costRate ?? errorRate)[1]) &&
      `has ${measure} at most ${excess} above the best tree's`,
  ];
  return claims.filter((claim) => typeof claim === 'string');
}

/** How the rows without a label count. */
export function coverageOf({ skips = 0, failed = 0, certificate }: Described): string[] {
  const { skipsCountAsZero, leavesOutSkips, excessRate = null, promiseMet, recall, classes } = certificate ?? {};
  const skipped = skipsCountAsZero
    ? 'A row that would be skipped counts as a 0.'
    : leavesOutSkips
      ? `The rates leave out the rows that would be skipped.${excessRate === null ? '' : " Points above the best tree's are of all rows."}`
      : `A row that would be skipped counts as no mistake, and the error rate still divides by all rows.${recall || classes ? ' Precision and recall leave such rows out.' : ''}`;
  const nearness = excessRate === null ? '' : ' Comparisons between trees are about the rows that the oracle answers.';
  return [
    ...(skips > 0 ? [skipped] : []),
    ...(failed > 0
      ? [
          `The oracle failed on ${count(failed, 'row')}. The intervals${promiseMet ? ' and the promise' : ''} hold whatever the labels of such rows are.${nearness}`,
        ]
      : []),
  ];
}

export const THIS_TABLE_ONLY = 'This covers this table and these answers, not future rows.';

/** The same, beside all of a rule's claims. */
export function futureOf({ futureError, whyNoFutureError }: Described): string {
  if ((futureError?.errorRate ?? 1) < 1)
    return 'One bound is about future rows. The rest covers this table and these answers.';
  return `${THIS_TABLE_ONLY}${whyNoFutureError ? ` There is no bound for those, as ${whyNoFutureError}.` : ''}`;
}

/** Nothing for a project's only run. */
export function runsCaveat({ run, runs } = { run: 1, runs: 1 }): string[] {
  if (runs < 2) return [];
  return [
    `This is run ${run} of ${runs} in the project. δ is per run: if you choose among them, allow for the sum of their δs.`,
  ];
}

/** For wherever answers can be edited. */
export const CORRECTION_CAVEAT =
  "The certificate takes each row's final answer as its label. Correct any slip that you notice, but do not recheck " +
  'only the rows that the tree gets wrong: the certificate does not cover that.';

export function between([low, high]: readonly number[], scale = 1, unit = ''): string {
  const [from, to] = [bound(scale * low, 'down') + unit, bound(scale * high, 'up') + unit];
  return from === to ? `of ${from}` : `between ${from} and ${to}`;
}

/** What `probe` has proven of its graph. */
export function probeClaimOf({
  delta,
  errorRate,
  distribution,
  votes,
}: {
  delta: number;
  errorRate: number;
  distribution: string;
  votes?: { repeat: number; vote: string };
}): string {
  const isUniform = distribution === 'uniform';
  if (errorRate === 0)
    return `The tested graph is right on every ${isUniform ? 'combination' : 'row of the table'} that can be run: all were tried.`;
  const inputs = isUniform ? 'uniformly random inputs' : "the table's rows";
  const claim = `With probability at least ${chance(delta)}, the tested graph is wrong on at most ${bound(100 * errorRate, 'up')}% of the ${inputs} that can be run.`;
  if (!votes) return claim;
  return votes.vote === 'any'
    ? `${claim} Wrong is to clear an input that fails within ${votes.repeat} new runs, or to blame one that never fails. An input that fails far less often than 1 run in ${votes.repeat} may be missed.`
    : `${claim} Wrong is to differ from the majority of ${votes.repeat} new runs.`;
}
