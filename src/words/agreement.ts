import { amount } from '../base/figures.js';
import { count } from '../base/text.js';
import type { Labelling } from '../run/provenance.js';

export type Agreement = NonNullable<Labelling['agreement']>;

/** With fewer pairs than this, one more disagreement moves κ by 0.1 or more. */
const TELLING_PAIRS = 20;
const LEAST_GOOD_KAPPA = 0.6;
const READINGS: [leastKappa: number, words: string][] = [
  [0.8, 'They read the question the same way.'],
  [LEAST_GOOD_KAPPA, 'They mostly read the question the same way.'],
  [0.4, 'They often read the question differently. Go through the rows on which they differ before labelling more.'],
  [-Infinity, 'That is not much more than luck would give. Settle what the question means before labelling more.'],
];

export function isTellingAgreement({ pairs, kappa }: Agreement): boolean {
  return pairs >= TELLING_PAIRS && kappa !== null;
}

export function isPoorAgreement(agreement: Agreement): boolean {
  return isTellingAgreement(agreement) && Number(agreement.kappa) < LEAST_GOOD_KAPPA;
}

/** How well labellers agree, for a reader who has never heard of Cohen's κ. */
export function describeAgreement({ pairs, agreed, kappa }: Agreement): string {
  const tally = `Two people agree on ${amount(agreed)} of ${count(pairs, 'row')} asked twice.`;
  if (pairs < TELLING_PAIRS) return `${tally} That is too few to judge by.`;
  if (kappa === null) return `${tally} All of these got the same answer, so that says little.`;
  return `${tally} ${READINGS.find(([least]) => kappa >= least)?.[1]}`;
}
