import { certifiedInBackground } from '#background';
import { DatabaseError, InputError } from '../base/errors.js';
import { parseOptions } from '../base/options.js';
import { checkLeafOptions } from '../contract/leaf-options.js';
import type { MethodStarter } from '../contract/method.js';
import { MethodRun, type RunSpec } from '../contract/method-run.js';
import { LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from '../contract/options.js';
import type { Learned } from '../contract/origin.js';
import { precisionAndRecall } from '../contract/precision.js';
import type { Run, RunResult, RunStatus } from '../contract/results.js';
import { certifiedOnTrees, type TreeJob } from '../engine/set-up.js';
import { ENGINE_VERSION } from '../engine/version.js';
import { measureLeaves } from '../pool/leaves.js';
import type { Pool } from '../pool/pool.js';
import { tidy } from '../pool/tidy.js';
import { checkMethodOptions, checkScoreColumn } from '../published/algorithms/check-options.js';
import { numberedTrees } from '../published/algorithms/on-trees.js';
import { type Dataset, type MemoryDataset, recordOf } from '../source/dataset.js';
import { MemorySource, type Source, type SourceInput, toSource } from '../source/source.js';
import type { ColumnReport } from '../table/features.js';
import { createModel, type Model } from '../tree/model.js';
import type { Rule } from '../tree/rule.js';
import { type Tree, treeFromRule } from '../tree/tree.js';
import { auditInputOf } from './audited-rule.js';
import { type Scatter, scatterOf } from './scatter.js';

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
  /** Up to `count` random rows, the same at each call, and which of them are still open. */
  scatter(count: number): Promise<Scatter>;
}

/** A learner as a project holds it. */
export interface SteeredLearner extends Learner {
  /** `from` must be the place of the first question whose answer has not been told. The run goes on as if its settings had listed this. */
  changeLookahead(change: LearnerSettings['laterLookaheads'][number]): Promise<void>;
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
  /** Whether the solves get a thread of their own. The run is the same either way. */
  inBackground?: boolean;
  onColumns?: (columns: ColumnReport[]) => void;
}

/** From this size on, a solve or scan would keep a slow oracle waiting. */
const ROWS_FOR_A_THREAD = 100_000;

export async function startLearner(
  source: Source,
  given: LearnerSettings,
  context: RunContext = {},
): Promise<SteeredLearner> {
  const settings = { ...given, laterLookaheads: [...given.laterLookaheads] };
  const { labelColumn, labelNames, signal, onColumns } = context;
  const { inBackground = labelColumn === undefined && source.rowCount >= ROWS_FOR_A_THREAD } = context;
  const audit = settings.audit && auditInputOf(settings.audit, labelColumn);
  const dataset = await source.dataset(settings, { labelColumn, ...audit?.roles });
  dataset.labelNames = labelNames ?? dataset.labelNames;
  onColumns?.(dataset.report);
  const features = dataset.report.filter(({ role }) => role === 'feature').length;
  const job = { settings, features, audited: audit?.ruleOn(dataset.pool.features, dataset.labelNames) };
  const run = await MethodRun.start(treeSpec(source, dataset, job, inBackground), signal);
  const scatter = scatterOf(dataset, features, run.openAmong.bind(run));
  const changeLookahead: SteeredLearner['changeLookahead'] = (change) => {
    // The model takes its record of the settings from here.
    settings.laterLookaheads.push(change);
    return run.lookAhead(change.lookahead);
  };
  return Object.assign(run, { columns: dataset.report, scatter, changeLookahead });
}

type TreeSpec<H> = RunSpec<H, Pick<Status, 'tree'>, Pick<LearnResult, 'tree' | 'model' | 'certificate'>>;

/** Picks the method. Its way of naming rules stays hidden in the spec. */
function treeSpec(source: Source, dataset: Dataset, job: TreeJob, inBackground: boolean): TreeSpec<unknown> {
  const { settings } = job;
  checkMethodOptions(settings);
  checkLeafOptions(settings, dataset.pool.size.rows, job.features);
  if (settings.method === 'algorithm1' || settings.class === 'thresholds')
    checkScoreColumn(dataset.pool.features.slice(0, job.features), settings);
  if (settings.method === 'default' && ['trees', 'thresholds'].includes(settings.class ?? 'trees')) {
    const start = (inBackground ? certifiedInBackground : certifiedOnTrees)(dataset.bins.apply(dataset.pool), job);
    return specOf(start, (rule) => rule, dataset, settings);
  }
  if (settings.audit || !(source instanceof MemorySource)) {
    const subject = settings.audit ? 'An audit' : 'A table in a database';
    throw new InputError(`${subject} takes the default method, with the class trees or thresholds.`);
  }
  const { start, ruleOf } = numberedTrees(source.table, dataset as MemoryDataset, settings);
  return specOf(start, ruleOf, dataset, settings);
}

function specOf<H>(
  start: MethodStarter<H>,
  ruleOf: (rule: H) => Rule,
  dataset: Dataset,
  settings: LearnerSettings,
): TreeSpec<H> {
  const { pool, bins } = dataset;
  const { seed, budget } = settings;
  return {
    rows: pool.size.rows,
    seed,
    budget,
    start,
    confirm: pool.confirm?.bind(pool),
    show: (rule) => ({ tree: treeFromRule(bins.onTrueValues(ruleOf(rule)), pool.features) }),
    // A failure's text comes from the oracle, and may hold what should not be passed around with a model.
    present: async (rule, { failure: _, answers, ...result }, totals) => {
      const { rule: tidied, leafRows, called } = await finished(bins.onTrueValues(ruleOf(rule)), pool);
      const certificate = result.certificate && {
        ...result.certificate,
        ...(totals && called && precisionAndRecall(totals, called)),
      };
      // The certificate holds δ, and `audit` is the result's word for the finding.
      const { delta: __, audit: audited, known, ...record } = recordOf(dataset, LEARNER_OPTIONS, settings);
      const origin: Partial<Learned> = {
        command: 'learn',
        ...record,
        audited,
        engine: ENGINE_VERSION,
        ...result,
        certificate,
        leafRows,
        known,
        answers,
      };
      const model = createModel(tidied, pool.features, {
        missing: dataset.missing,
        labelNames: dataset.labelNames,
        origin,
      });
      return { tree: model.tree, model, certificate };
    },
  };
}

/** If a database is gone by now, the rule stays as it is: it has been paid for. */
async function finished(rule: Rule, pool: Pool): Promise<{ rule: Rule; leafRows?: number[]; called?: number[] }> {
  try {
    const tidied = await tidy(rule, pool);
    const leaves = await measureLeaves(tidied, pool);
    await pool.confirm?.();
    return { rule: tidied, ...leaves };
  } catch (error) {
    if (error instanceof DatabaseError) return { rule };
    throw error;
  }
}
