import { sum } from '../doubles.js';
import type { RowSource } from '../pool/bins.js';
import { deriveKeySeed } from '../pool/keys.js';
import type { KeySeed } from '../pool/pool.js';
import { WHOLE_TABLE } from '../pool/region.js';
import { keySeedFor, knownLabels } from '../run/known.js';
import type { MethodStarter } from '../run/method.js';
import type { LearnerSettings, RunSettings } from '../run/settings.js';
import { isOrdered } from '../table/column.js';
import { applyRule, type FeatureValues, type Label, type Rule } from '../tree/rule.js';
import { Engine } from './engine.js';
import { ForestGuide, SAMPLE_SIZE } from './guide/forest-guide.js';
import type { Guide } from './guide/guide.js';
import { LabelledRows } from './labelled-rows.js';
import { Schedule } from './schedule.js';
import type { Space } from './space.js';
import { allBlocks, thresholdBlocks } from './survivors/block.js';
import { Survivors } from './survivors/survivors.js';
import { WholeClass } from './tree-space.js';

/** What the certified learner needs to know of a class. */
export interface Hypotheses<H> {
  /** Tells this class from others, as JSON. */
  identity: unknown;
  predict(rule: H, values: FeatureValues, row: number): Label;
  /** `seed` is unrelated to the draws. */
  open(rows: LabelledRows<H>, seed: KeySeed): Promise<{ space: Space<H>; guide?: Guide<H> }>;
}

/** Survivors of depth 2 take memory in the square of the number of features and categories. */
const MOST_ROOTS = 1000;

export function treeHypotheses(source: RowSource, settings: LearnerSettings): Hypotheses<Rule> {
  const { features } = source;
  const { distinctFeatures, bins } = settings;
  const isThreshold = settings.class === 'thresholds';
  const depth = isThreshold ? 1 : settings.depth;
  const roots = sum(features.map(({ categories }) => categories?.length ?? 1));
  const canShrink = depth === 1 || (depth === 2 && roots <= MOST_ROOTS);
  return {
    identity: [
      isThreshold ? 0 : depth,
      distinctFeatures,
      bins,
      features.map((f) => [f.name, f.kind, f.categories?.length, f.hasMissing]),
    ],
    predict: applyRule,
    open: async (rows, seed) => {
      const ordered = features.map(isOrdered);
      const space = canShrink
        ? new Survivors(rows, features, isThreshold ? thresholdBlocks() : allBlocks(features, settings))
        : new WholeClass(rows, ordered, settings);
      // At depth 1 the region closes so fast that probes would only slow it.
      if (depth === 1 || features.length === 0) return { space };
      const sample = await source.sample(seed, SAMPLE_SIZE);
      return { space, guide: new ForestGuide(sample, ordered, rows, space, await deriveKeySeed(seed)) };
    },
  };
}

export function certifiedMethod<H>(
  source: RowSource,
  hypotheses: Hypotheses<H>,
  settings: RunSettings,
): MethodStarter<H> {
  return async (shouldStop) => {
    const known = knownLabels(settings);
    const knownIds = [...known.keys()];
    const penalties = [settings.falsePositiveCost, settings.falseNegativeCost] as const;
    const rows = new LabelledRows(source.features.length, hypotheses.predict, penalties);
    for (const row of await source.rowsById(knownIds)) rows.add(row, known.get(row.id) ?? null);
    const seed = await keySeedFor(settings, hypotheses.identity);
    const { space, guide } = await hypotheses.open(rows, await deriveKeySeed([seed, 'guide']));
    const schedule = new Schedule(source.drawOrder(seed, knownIds), source.drawOrder(seed, knownIds));
    await schedule.restrict(WHOLE_TABLE);
    const engine = new Engine(source, rows, space, guide, schedule, settings, shouldStop);
    await engine.start();
    return engine;
  };
}
