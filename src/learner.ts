import { classOf, type Dataset, type MemoryDataset, modelOf } from './dataset.js';
import { InputError } from './errors.js';
import { certifiedMethod, treeHypotheses } from './learn/set-up.js';
import { parseOptions } from './options.js';
import { checkMethodOptions, checkScoreColumn } from './published/algorithms/check-options.js';
import { numberedTrees } from './published/algorithms/on-trees.js';
import { Interview, type Plan } from './run/interview.js';
import type { MethodStarter } from './run/method.js';
import type { Run, RunResult, RunStatus } from './run/results.js';
import { LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from './run/settings.js';
import { MemorySource, type Source, type SourceInput, toSource } from './source.js';
import type { ColumnReport } from './table/features.js';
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
export async function createLearner(input: SourceInput, options: LearnerOptions = {}): Promise<Learner> {
  const settings = parseOptions(LEARNER_OPTIONS, options);
  return startLearner(toSource(input), settings);
}

/** What a front end knows of a run beside its settings. */
export interface RunContext {
  labelColumn?: string;
  labelNames?: [string, string];
  /** Cuts the running solves short. No answer counts after it. */
  signal?: AbortSignal;
  onColumns?: (columns: ColumnReport[]) => void;
}

export async function startLearner(
  source: Source,
  settings: LearnerSettings,
  context: RunContext = {},
): Promise<Learner> {
  const { labelColumn, labelNames, signal, onColumns } = context;
  const dataset = await source.dataset(settings, { labelColumn });
  dataset.labelNames = labelNames ?? dataset.labelNames;
  onColumns?.(dataset.report);
  return Object.assign(await Interview.start(treePlan(source, dataset, settings), signal), { columns: dataset.report });
}

type TreePlan<H> = Plan<H, Pick<Status, 'tree'>, Pick<LearnResult, 'tree' | 'model'>>;

/** Picks the method. Its way of naming rules stays hidden in the plan. */
function treePlan(source: Source, dataset: Dataset, settings: LearnerSettings): TreePlan<unknown> {
  checkMethodOptions(settings);
  if (settings.method === 'algorithm1' || settings.class === 'thresholds')
    checkScoreColumn(dataset.pool.features, settings);
  if (settings.method === 'default' && ['trees', 'thresholds'].includes(settings.class ?? 'trees')) {
    const rows = dataset.bins.apply(dataset.pool);
    return planOf(certifiedMethod(rows, treeHypotheses(rows, settings), settings), (rule) => rule, dataset, settings);
  }
  if (!(source instanceof MemorySource))
    throw new InputError('A table in a database takes the default method, with the class trees or thresholds.');
  const { start, ruleOf } = numberedTrees(source.table, dataset as MemoryDataset, settings);
  return planOf(start, ruleOf, dataset, settings);
}

function planOf<H>(
  start: MethodStarter<H>,
  ruleOf: (rule: H) => Rule,
  dataset: Dataset,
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
