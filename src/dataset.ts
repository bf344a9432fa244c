import { Bins } from './pool/bins.js';
import { MemoryPool } from './pool/memory-pool.js';
import type { Pool } from './pool/pool.js';
import type { TreeSettings } from './run/settings.js';
import type { Column } from './table/column.js';
import { type ColumnReport, chooseFeatures } from './table/features.js';
import type { Table } from './table/table.js';
import { readWeights } from './table/weights.js';
import { createModel, type Model } from './tree/model.js';
import type { Rule } from './tree/rule.js';
import { tidy } from './tree/tidy.js';

/** What a learner needs of a table, wherever the table lives. */
export interface Dataset {
  pool: Pool;
  bins: Bins;
  report: ColumnReport[];
  missing: string[];
  labelNames: [string, string];
}

export interface MemoryDataset extends Dataset {
  columns: Column[];
  weights: Float64Array | undefined;
}

export async function datasetOf(table: Table, settings: TreeSettings, labelColumn?: string): Promise<MemoryDataset> {
  const { weightColumn } = settings;
  const reserved = new Map<string, ColumnReport['role']>();
  if (labelColumn !== undefined) reserved.set(labelColumn, 'label');
  if (weightColumn !== undefined) reserved.set(weightColumn, 'weight');
  const weights = weightColumn === undefined ? undefined : readWeights(table, weightColumn);
  const { columns, report } = chooseFeatures(table, settings, reserved);
  const pool = new MemoryPool(table, columns, weights);
  const bins = await Bins.of(pool, settings.bins);
  return { pool, bins, report, columns, weights, missing: table.options.missing ?? [], labelNames: ['0', '1'] };
}

/** The model of a rule that was found on binned values. */
export async function modelOf(rule: Rule, dataset: Dataset, origin: Model['origin']): Promise<Model> {
  const { pool, bins, missing, labelNames } = dataset;
  return createModel(await tidy(bins.onTrueValues(rule), pool), pool.features, { missing, labelNames, origin });
}

/** The class of trees and the measure of loss, as a model records them. */
export function classOf({ pool }: Dataset, settings: TreeSettings): Record<string, unknown> {
  const { depth, distinctFeatures, bins, weightColumn, falsePositiveCost, falseNegativeCost } = settings;
  const features = pool.features.map(({ name }) => name);
  return { depth, distinctFeatures, bins, features, weightColumn, falsePositiveCost, falseNegativeCost };
}
