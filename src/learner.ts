import { classOf, datasetOf, type MemoryDataset, modelOf } from './dataset.js';
import { certifiedMethod, treeHypotheses } from './learn/set-up.js';
import { parseOptions } from './options.js';
import { checkMethodOptions, checkScoreColumn } from './published/algorithms/check-options.js';
import { numberedTrees } from './published/algorithms/on-trees.js';
import { Interview, type Plan } from './run/interview.js';
import type { MethodStarter } from './run/method.js';
import type { Run, RunResult, RunStatus } from './run/results.js';
import { LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from './run/settings.js';
import type { ColumnReport } from './table/features.js';
import { type TableInput, toTable } from './table/objects.js';
import type { Table } from './table/table.js';
import type { Model } from './tree/model.js';
import type { Rule } from './tree/rule.js';
import { type Tree, treeFromRule } from './tree/tree.js';

export interface Status extends RunStatus {
  /** The tree of which the most is proven. Its splits are not yet merged or rounded. */
  tree: Tree;
}

export interface LearnResult extends RunResult {
  tree: Tree;
  model: Model;
}

export interface Learner extends Run<Status, LearnResult> {
  /** What each column was taken to be. */
  readonly columns: readonly ColumnReport[];
}

/** A run that the caller drives with `ask` and `tell`. */
export async function createLearner(input: TableInput, options: LearnerOptions = {}): Promise<Learner> {
  const settings = parseOptions(LEARNER_OPTIONS, options);
  const table = toTable(input);
  const dataset = await datasetOf(table, settings);
  return Object.assign(await Interview.start(treePlan(table, dataset, settings)), { columns: dataset.report });
}

type TreePlan<H> = Plan<H, Pick<Status, 'tree'>, Pick<LearnResult, 'tree' | 'model'>>;

/** Picks the method. Its way of naming rules stays hidden in the plan. */
export function treePlan(table: Table, dataset: MemoryDataset, settings: LearnerSettings): TreePlan<unknown> {
  checkMethodOptions(settings);
  if (settings.method === 'algorithm1' || settings.class === 'thresholds') checkScoreColumn(dataset.columns, settings);
  if (settings.method === 'default' && ['trees', 'thresholds'].includes(settings.class ?? 'trees')) {
    const source = dataset.bins.apply(dataset.pool);
    return planOf(
      certifiedMethod(source, treeHypotheses(source, settings), settings),
      (rule) => rule,
      dataset,
      settings,
    );
  }
  const { start, ruleOf } = numberedTrees(table, dataset, settings);
  return planOf(start, ruleOf, dataset, settings);
}

function planOf<H>(
  start: MethodStarter<H>,
  ruleOf: (rule: H) => Rule,
  dataset: MemoryDataset,
  settings: LearnerSettings,
): TreePlan<H> {
  const { pool, bins } = dataset;
  const { seed, budget, method, constants, halving, epsilon, tolerance, lookahead, known } = settings;
  const goal = {
    method,
    constants,
    halving,
    class: settings.class,
    ...classOf(dataset, settings),
    epsilon,
    tolerance,
    lookahead,
  };
  return {
    rows: pool.size.rows,
    seed,
    budget,
    start,
    show: (rule) => ({ tree: treeFromRule(bins.onTrueValues(ruleOf(rule)), pool.features) }),
    // A failure's text comes from the oracle, and may hold what should not be passed around with a model.
    present: async (rule, { failure: _, answers, ...result }) => {
      const model = await modelOf(ruleOf(rule), dataset, { command: 'learn', ...goal, ...result, known, answers });
      return { tree: model.tree, model };
    },
  };
}
