import { classOf, type Dataset } from '../dataset.js';
import { sum } from '../doubles.js';
import { InputError } from '../errors.js';
import { deriveKeySeed } from '../pool/keys.js';
import type { Feature, RowId } from '../pool/pool.js';
import { WHOLE_TABLE } from '../pool/region.js';
import { isOrdered } from '../table/column.js';
import type { Label } from '../tree/rule.js';
import { Engine } from './engine.js';
import { LabelledRows } from './labelled-rows.js';
import { Schedule } from './schedule.js';
import type { LearnerSettings } from './settings.js';
import { type TreeSpace, WholeClass } from './space.js';
import { Survivors } from './survivors/survivors.js';

/** Survivors of depth 2 take memory in the square of the number of features and categories. */
const MOST_ROOTS = 1000;

export async function setUp(
  dataset: Dataset,
  settings: LearnerSettings,
  shouldStop: () => boolean,
): Promise<{ engine: Engine; schedule: Schedule }> {
  const source = dataset.bins.apply(dataset.pool);
  const known = knownLabels(settings.known);
  const knownIds = [...known.keys()].sort((a, b) => a - b);
  const rows = new LabelledRows(source.features.length, [settings.falsePositiveCost, settings.falseNegativeCost]);
  for (const row of await source.rowsById(knownIds)) rows.add(row, known.get(row.id) ?? null);

  // Known rows or settings may stem from a run with this very seed, so the keys must differ from that run's. The
  // budget is left out: a larger one continues the same run.
  const { seed, epsilon, delta, tolerance, lookahead } = settings;
  const kinds = source.features.map(({ kind, categories, hasMissing }) => [kind, categories?.length, hasMissing]);
  const goal = [classOf(dataset, settings), kinds, epsilon, delta, tolerance, lookahead];
  const keySeed = await deriveKeySeed([seed, goal, knownIds]);
  const schedule = new Schedule(source.drawOrder(keySeed, knownIds), source.drawOrder(keySeed, knownIds));
  await schedule.restrict(WHOLE_TABLE);
  const space = spaceFor(rows, source.features, settings);
  return { engine: new Engine(source, rows, space, schedule, settings, shouldStop), schedule };
}

function knownLabels(answers: LearnerSettings['known']): Map<RowId, Label | null> {
  const labels = new Map<RowId, Label | null>();
  for (const { id, label } of answers) {
    if (labels.has(id) && labels.get(id) !== label) {
      throw new InputError(`Row ${id} has two known labels: ${labels.get(id)} and ${label}.`);
    }
    labels.set(id, label);
  }
  return labels;
}

function spaceFor(rows: LabelledRows, features: readonly Feature[], settings: LearnerSettings): TreeSpace {
  const roots = sum(features.map(({ categories }) => categories?.length ?? 1));
  const canShrink = settings.depth === 1 || (settings.depth === 2 && roots <= MOST_ROOTS);
  return canShrink ? new Survivors(rows, features, settings) : new WholeClass(rows, features.map(isOrdered), settings);
}
