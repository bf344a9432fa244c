import { amount, percent } from '../base/figures.js';
import { quote } from '../base/text.js';
import type { Comparison, Drift } from '../checks/comparison.js';
import { formatDate } from '../table/dates.js';
import type { Model } from '../tree/model.js';
import { describeCheckedPromise } from './promise.js';
import { between } from './proof.js';

export function describeDrift(
  { column, rows, value, before, now }: Drift,
  { columns }: Pick<Model, 'columns'>,
): string {
  const read = columns.find(({ name }) => name === column);
  if (rows === 'missing' && now === 1)
    return `Column ${quote(column)} has gone missing: ${read ? 'it is blank in every row of a sample' : "it held the model's weights"}.`;
  const isDate = read?.kind === 'date';
  const which = {
    missing: 'without a value',
    'at most': `up to ${rows === 'at most' && (isDate ? formatDate(Number(value)) : amount(Number(value)))}`,
    equal: `with ${quote(String(value))}`,
    other: 'with rare or new categories',
  }[rows];
  return `Column ${quote(column)} has drifted: the rows ${which} were about ${percent(Number(before), 1)}, and are now ${percent(now, 1)}.`;
}

/** `delta` is that of the check. */
export function describeComparison(comparison: Comparison, delta: number): string {
  const { promise } = comparison;
  return `${promise ? `${describeCheckedPromise(promise)} ` : ''}${describeErrors(comparison, delta)}`;
}

function describeErrors({ saved, worse }: Comparison, delta: number): string {
  if (!saved) return 'The model holds no measure of this kind to compare with.';
  const was = saved.costRate
    ? `a cost per row ${between(saved.costRate)}`
    : `an error rate ${between(saved.errorRate, 100, '%')}`;
  if (!worse) return `It is not proven worse than when it was saved. It then had ${was}.`;
  const risk = Number(Math.min(1, delta + saved.delta).toPrecision(12));
  const both = saved.delta > 0 ? ` This rests on both runs, so its chance of being false is at most ${risk}.` : '';
  return `It is provably worse than when it was saved. It then had ${was}.${both}`;
}
