import type { Certificate } from '../contract/certificate.js';
import type { RunSettings } from '../contract/options.js';
import { type CheckedPromise, type Pledge, pledgesIn } from '../contract/promise.js';
import type { SavedRule } from '../contract/saved-rule.js';
import type { Pool } from '../pool/pool.js';
import { profileOf } from '../pool/profile.js';

/** The greatest change in how a column's values are spread. It comes from samples of both tables, and has no proof. */
export interface Drift {
  column: string;
  /** Which rows the shares are of: those without a value, those up to `value`, or those with that category. */
  rows: 'missing' | 'at most' | 'equal' | 'other';
  value?: number | string;
  /** Null if the model does not say. */
  before: number | null;
  now: number;
}

/** How a saved rule stands on a new table, against how it stood when it was saved. */
export interface Comparison {
  /** Of the columns that the rule reads, and of its weights if the table lacks them. */
  drift: Drift[];
  /** What was proven when it was saved. Null if nothing was, or if mistakes counted otherwise. */
  saved: { delta: number; errorRate: [number, number]; costRate?: [number, number] } | null;
  /** Whether its error rate, or with costs its cost, is proven higher now. The chance of a false `true` is the sum of both δs. */
  worse: boolean | null;
  /** Only for a rule that was saved with a promise. */
  promise?: CheckedPromise;
}

/** Well above the noise of the samples, and enough to move a rule's rates. */
const NOTABLE_CHANGE = 0.1;

/** `columnNames` are those of the table. */
export async function driftOf(saved: SavedRule, pool: Pool, columnNames: readonly string[]): Promise<Drift[]> {
  const { weightColumn: column } = saved.loss;
  const gone: Drift[] =
    column === undefined || columnNames.includes(column) ? [] : [{ column, rows: 'missing', before: 0, now: 1 }];
  return [...(await changesOf(saved, pool)), ...gone];
}

async function changesOf({ model, profile }: SavedRule, pool: Pool): Promise<Drift[]> {
  const before = model.columns.map(({ name }) => profile?.find((column) => column.name === name));
  const now = await profileOf(
    pool,
    model.columns.map(({ name }, i) => before[i] ?? { name }),
  );
  return now.flatMap(({ name: column, missing, shares }, i): Drift[] => {
    const old = before[i];
    if (!old) return missing === 1 ? [{ column, rows: 'missing', before: null, now: 1 }] : [];
    const gap: Drift = { column, rows: 'missing', before: old.missing, now: missing };
    const changes = shares.map(
      ([value, share], j): Drift => ({
        column,
        rows: typeof value === 'number' ? 'at most' : 'equal',
        value,
        before: old.shares[j][1],
        now: share,
      }),
    );
    if (model.columns[i].categories) {
      const [was, is] = (['before', 'now'] as const).map((time) =>
        [gap, ...changes].reduce((rest, part) => rest - Number(part[time]), 1),
      );
      changes.push({ column, rows: 'other', before: Math.max(0, was), now: Math.max(0, is) });
    }
    const size = (change: Drift): number => Math.abs(change.now - Number(change.before));
    // Values that have gone missing change every other share too, so they are named first.
    return [gap, ...changes.sort((a, b) => size(b) - size(a))]
      .filter((change) => size(change) >= NOTABLE_CHANGE)
      .slice(0, 1);
  });
}

export function compare(
  rule: SavedRule,
  settings: RunSettings,
  certificate: Certificate | null,
): Omit<Comparison, 'drift'> {
  const { promise, loss } = rule;
  // A promise by weight is another one than a promise by rows.
  const isComparable = promise && certificate && loss.weightColumn === settings.weightColumn;
  const verdicts = isComparable ? pledgesIn(promise).map((pledge) => verdictOn(pledge, certificate)) : [];
  const verdict = (['broken', 'undecided', 'kept'] as const).find((each) => verdicts.includes(each)) ?? 'undecided';
  return { ...compareErrors(rule, settings, certificate), ...(promise && { promise: { ...promise, verdict } }) };
}

/** A rule that calls no row 1 has no precision, and so cannot keep one. */
function verdictOn({ kind, target }: Pledge, certificate: Certificate): CheckedPromise['verdict'] {
  const [low, high] = kind === 'error' ? certificate.errorRate : (certificate[kind] ?? [0, 0]);
  if (kind === 'error') return high <= target ? 'kept' : low > target ? 'broken' : 'undecided';
  return low >= target ? 'kept' : high < target ? 'broken' : 'undecided';
}

function compareErrors(
  { proven, loss }: SavedRule,
  settings: RunSettings,
  certificate: Certificate | null,
): Pick<Comparison, 'saved' | 'worse'> {
  if (!proven || loss.weightColumn !== settings.weightColumn) return { saved: null, worse: null };
  const hasSameCosts =
    loss.falsePositiveCost === settings.falsePositiveCost && loss.falseNegativeCost === settings.falseNegativeCost;
  const saved = { ...proven, costRate: hasSameCosts ? proven.costRate : undefined };
  const rate = saved.costRate ? 'costRate' : 'errorRate';
  return { saved, worse: certificate && Number(certificate[rate]?.[0]) > Number(saved[rate]?.[1]) };
}
