import { amount, bound, LEAST_EVENTS, percent } from '../base/figures.js';
import type { Baseline, Checked, Estimate, LeafChecks } from '../run/statement.js';

export type RateName = keyof NonNullable<Estimate['evidence']>;

/** With weights, even a count of every row leaves an interval as wide as the rounding of its sums. */
const WIDEST_EXACT = 1e-6;

/** An estimate deserves two digits, and is never rounded to all or nothing. */
export function roughly(rate: number): string {
  const rounded = Number(rate.toPrecision(2));
  return percent(rounded === 1 && rate < 1 ? Math.min(0.999, Number(rate.toPrecision(3))) : rounded, 1);
}

export function isExact([low, high]: readonly number[]): boolean {
  return high - low <= WIDEST_EXACT;
}

/** The best guess at a rate, if enough random rows stand behind it to show it. `range` is what is proven. */
export function guessAt(name: RateName, estimate: Estimate | undefined, range: readonly number[]): number | undefined {
  const { rows = 0, wrong = 0 } = estimate?.evidence?.[name] ?? {};
  const guess = estimate?.[name] ?? undefined;
  if (guess === undefined || isExact(range) || Math.min(wrong, rows - wrong) >= LEAST_EVENTS) return guess;
  // No random row is one that had an answer. Where those hold many of the mistakes, the count would flatter.
  return rows * (name === 'errorRate' ? guess : 1 - guess) >= wrong + 1 ? guess : undefined;
}

/** Whether the random rows were enough to meet this share of the table a few times. For guesses with no count of their own. */
export function isBackedUp(share: number, estimate: Estimate | undefined, range: readonly number[]): boolean {
  return isExact(range) || share * (estimate?.evidence?.errorRate?.rows ?? 0) >= LEAST_EVENTS;
}

/** The best guess at the error rate of the fixed answer that `baseline` is about, if it may be shown. */
export function baselineGuessOf({
  baseline,
  estimate,
}: {
  baseline?: Baseline;
  estimate?: Estimate;
}): number | undefined {
  const wrong = baseline?.estimate;
  return baseline && typeof wrong === 'number' && isBackedUp(Math.min(wrong, 1 - wrong), estimate, baseline.errorRate)
    ? wrong
    : undefined;
}

/** What takes a guess's place, such as "0 of 50": the wrong rows for an error rate, and otherwise the right ones. */
export function tallyOf(name: RateName, estimate: Estimate | undefined): string | undefined {
  const { rows, wrong }: Checked = estimate?.evidence?.[name] ?? { rows: 0, wrong: 0 };
  const [part, whole] = [name === 'errorRate' ? wrong : rows - wrong, rows].map((x) => x.toLocaleString('en-US'));
  return rows > 0 ? `${part} of ${whole}` : undefined;
}

/** The bad end of a proven range, or both ends if that alone says nothing. */
export function worstOf(name: RateName, [low, high]: readonly number[]): string {
  const [from, to] = [`${bound(100 * low, 'down')}%`, `${bound(100 * high, 'up')}%`];
  if (from === to) return to;
  if (name === 'errorRate' ? high < 1 : low === 0 && high < 1) return `at most ${to}`;
  return low > 0 ? `at least ${from}` : `anything from ${from} to ${to}`;
}

/** How a leaf's checks came out. */
export function describeChecks({ rows, wrong, othersWrong }: LeafChecks): string {
  const others = othersWrong ? `; ${amount(othersWrong)} more known wrong` : '';
  return rows > 0 ? `${amount(rows)} checked, ${amount(wrong)} wrong${others}` : 'none checked';
}
