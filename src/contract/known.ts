import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { deriveKeySeed } from '../pool/keys.js';
import { compareIds, type KeySeed, type RowId } from '../pool/pool.js';
import type { RunSettings } from './settings.js';

/** The known labels by rising id. */
export function knownLabels({ known }: RunSettings): Map<RowId, Label | null> {
  const labels = new Map<RowId, Label | null>();
  for (const { id, label } of known.toSorted((a, b) => compareIds(a.id, b.id))) {
    if (labels.has(id) && labels.get(id) !== label) {
      throw new InputError(`Row ${id} has two known labels: ${labels.get(id)} and ${label}.`);
    }
    labels.set(id, label);
  }
  return labels;
}

/**
 * Known rows, settings and the class may stem from a run with this very seed, so the draws must differ from that
 * run's. Budgets are left out, so that a run can go on from `earlierBudgets`.
 */
export function keySeedFor(settings: RunSettings, ruleClass: unknown): Promise<KeySeed> {
  const { seed, epsilon, delta, tolerance, lookahead, method, constants, halving } = settings;
  const loss = [settings.weightColumn, settings.falsePositiveCost, settings.falseNegativeCost];
  const goal = [epsilon, delta, tolerance, lookahead, method, constants, halving];
  return deriveKeySeed([seed, ruleClass, loss, goal, [...knownLabels(settings).keys()]]);
}
