import { z } from 'zod';
import { startInBackground } from '#background';
import { InputError, OptionError } from '../base/errors.js';
import type { LabelNames } from '../base/label.js';
import { type Given, parseOptions } from '../base/options.js';
import { checkedGoalOf, goalOf } from '../goals/index.js';
import { EMBEDDING_OPTIONS } from '../oracle/embeddings.js';
import { type Answer, answerAmong, toLabel } from '../run/answer.js';
import {
  type AnswerClasses,
  classCountOf,
  classesWithoutColumn,
  LABEL_OPTIONS,
  type LabelOptions,
  oneClassOf,
} from '../run/classes.js';
import { Driver, type Run, type RunSpec } from '../run/driver.js';
import type { Guesser } from '../run/guide-inputs.js';
import { type GoalOptions, LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from '../run/options.js';
import { EXAMPLE_OPTIONS } from '../run/shipped-model.js';
import type { RunResult, RunStatus } from '../run/statement.js';
import { checkMinLeaf, checkScoreColumn } from '../run/tree-class.js';
import type { Dataset, DatasetRoles } from '../source/dataset.js';
import type { GuideReader } from '../source/guide-reader.js';
import { MemorySource, type Source, type SourceInput, toSource } from '../source/source.js';
import type { ColumnReport } from '../table/features.js';
import { GrowingIndex } from '../table/text/word-index.js';
import { hasAsk, type Rule } from '../tree/rule.js';
import { type Tree, treeFromRule } from '../tree/tree.js';
import { auditInputOf, withAuditedCosts } from './audited-rule.js';
import { type FilledBatch, filledRowsOf } from './filled-rows.js';
import { checkGuideInputs, type Guiding, hasGuideInputs, openGuideInputs, reportForGuessing } from './guide-inputs.js';
import { type Presented, Presenter, type Presenting } from './presenter.js';
import { type Scatter, scatterOf } from './scatter.js';

export interface Status extends RunStatus {
  /** It predicts as the result's tree does on every row, but its splits are not merged or rounded. */
  tree: Tree;
}

export interface LearnResult extends RunResult, Presented {}

export interface Learner extends Run<Status, LearnResult> {
  /** What each column was taken to be. */
  readonly columns: readonly ColumnReport[];
  /** Up to `count` random rows, the same at each call, and which of them are still open. */
  scatter(count: number): Promise<Scatter>;
}

/** What `fill` has in place of a rule. No function is ever stored, so a logged result lacks `filled`. */
export interface Filled {
  labelNames: string[];
  /** Every row's label. `more` are answers that the run did not ask for, in the oracle's classes. */
  filled(more?: readonly Answer[]): AsyncIterable<FilledBatch>;
}

/** What a result holds beside the run's statements. */
export type Output = Partial<Presented & Filled>;

export type AnyStatus = RunStatus & Partial<Pick<Status, 'tree'>>;
export type AnyResult = RunResult & Output;

/** A run of any goal, as a front end holds it. */
export type SteeredLearner = Driver<Rule | Guesser | undefined, Partial<Pick<Status, 'tree'>>, Output> &
  Pick<Learner, 'columns' | 'scatter'>;

const OPTIONS = { ...LEARNER_OPTIONS, ...LABEL_OPTIONS, ...EXAMPLE_OPTIONS, ...EMBEDDING_OPTIONS };

/** A run that the caller drives with `ask` and `tell`. */
export async function createLearner(
  input: SourceInput,
  options: LearnerOptions & LabelOptions & Given<typeof EXAMPLE_OPTIONS & typeof EMBEDDING_OPTIONS> = {},
): Promise<Learner> {
  const settings = parseOptions(OPTIONS, withAuditedCosts(options));
  return startLearner(toSource(input), settings, {
    ...frontEndOf(settings),
    ...classesWithoutColumn(settings),
  }) as Promise<Learner>;
}

/** What a front end knows of a run beside its settings. */
export interface FrontEnd extends Presenting, Guiding {
  /** Whether the strategy gets a thread of its own. The run is the same either way. */
  inBackground?: boolean;
  onColumns?: (columns: ColumnReport[]) => void;
}

/** The part of the library's options that is no setting of the run. */
export function frontEndOf(options: Omit<FrontEnd, 'teach'> & GoalOptions): FrontEnd {
  const { signal, onColumns, onNote, examples, embedUrl, onEmbedding, teach } = options;
  if (typeof teach === 'string') throw new OptionError('teach', 'must be a table, such as one from readTable');
  return { signal, onColumns, onNote, examples, embedUrl, onEmbedding, teach };
}

/** From this size on, a solve or scan would keep a slow oracle waiting. */
const ROWS_FOR_A_THREAD = 100_000;

/** The one way into a run, for the library, the command and projects. */
export async function startLearner(
  source: Source,
  given: LearnerSettings,
  frontEnd: FrontEnd = {},
): Promise<SteeredLearner> {
  const { labelColumn, signal, onColumns } = frontEnd;
  const { inBackground = labelColumn === undefined && source.rowCount >= ROWS_FOR_A_THREAD } = frontEnd;
  const { settings, labelNames, answers } = inRuleClasses(
    // A model records its settings, and holds no table.
    {
      ...given,
      laterLookaheads: [...given.laterLookaheads],
      teach: typeof given.teach === 'object' ? 'a table' : given.teach,
    },
    frontEnd,
  );
  const goal = checkedGoalOf(settings, !(source instanceof MemorySource));
  checkGuideInputs(settings, frontEnd, source.columnNames);
  const own = given.check ?? given.audit;
  const savedRule = own && auditInputOf(own, labelColumn, source.columnNames);
  const dataset = await datasetFor(source, settings, { labelColumn, ...savedRule?.roles });
  dataset.labelNames = labelNames ?? dataset.labelNames;
  const { pool, bins, report } = dataset;
  onColumns?.(report);
  const features = pool.features.length - (savedRule?.roles.extra?.columns.length ?? 0);
  const saved = savedRule?.ruleOn(pool.features, dataset.labelNames);
  if (given.audit && hasAsk(saved as Rule))
    throw new InputError(
      'A rule that defers cannot be audited, as the trees of the class do not. Measure it with check.',
    );
  checkMinLeaf(settings, pool.size.rows, pool.size.rows * features);
  if (settings.method === 'algorithm1' || settings.class === 'thresholds')
    checkScoreColumn(pool.features.slice(0, features));
  const inspection = await goal.inspect?.(dataset, settings, source.columnNames);
  const rest = await restOf(source, frontEnd);
  const presenter = new Presenter(source, dataset, settings, { ...frontEnd, rest }, inspection);
  const guided =
    goal.makes || settings.check || hasGuideInputs(settings)
      ? await openGuideInputs(source, dataset, settings, frontEnd)
      : undefined;
  const inputs = guided?.inputs;
  const job = { settings, features, saved, ...(inputs && { inputs }) };
  // Inputs, and the words of a database's rows, are read from the cells, which only this thread has.
  const readsCells = inputs || pool.features.some(({ index }) => index instanceof GrowingIndex);
  const start = inBackground && goal.takes.includes('database') && !readsCells ? startInBackground : goal.start;
  const filledBy = (guesser: Guesser, result: RunResult): Filled => ({
    labelNames: [...dataset.labelNames],
    async *filled(more = []) {
      const others = more.map(({ id, label }) => ({ id, label: answers?.labelOf(toLabel(label)) ?? label }));
      yield* filledRowsOf(source, inputs as GuideReader, guesser, [...others, ...settings.known, ...result.answers]);
      await pool.confirm?.();
    },
  });
  const spec: RunSpec<Rule | Guesser | undefined, Partial<Pick<Status, 'tree'>>, Output> = {
    source: bins.apply(pool),
    settings,
    subject: [
      pool.features.map(({ name, kind, categories, hasMissing }) => [name, kind, categories, hasMissing]),
      saved,
      await (pool.digest?.() ?? source.fingerprint()),
      // A database's fingerprint is of its cells as stored, whatever stands for a missing value.
      pool.digest ? [] : dataset.missing,
      classCountOf(settings),
      ...(guided ? [guided.subject] : []),
    ],
    start: (context) => start({ ...context, ...job }, dataset),
    isMet: (statement) => goal.isMet(statement, settings),
    notes: inspection?.notes,
    answers,
    confirm: pool.confirm?.bind(pool),
    show: (output) => (isRule(output) ? { tree: treeFromRule(bins.onTrueValues(output), pool.features) } : {}),
    async present(output, answered, checked) {
      if (isRule(output)) return presenter.present(bins.onTrueValues(output), answered, checked);
      return (result) => (output ? filledBy(output, result) : { labelNames: [...dataset.labelNames] });
    },
  };
  const run = await Driver.start(spec, signal);
  return Object.assign(run, { columns: report, scatter: scatterOf(dataset, features, run) });
}

/** Without a rule, the pool needs no features: the guide reads the cells itself. */
export async function datasetFor(source: Source, settings: LearnerSettings, roles: DatasetRoles): Promise<Dataset> {
  const { makes, columnsOf } = goalOf(settings);
  if (!makes) return source.dataset(settings, roles);
  const columns = columnsOf?.(settings).map((name) => ({ name, kind: 'category' }) as const);
  const extra = columns?.length ? { columns, missing: [] } : undefined;
  const report = await reportForGuessing(source, settings, roles);
  return {
    ...(await source.dataset({ ...settings, features: [], ignore: undefined, text: undefined }, { ...roles, extra })),
    report,
  };
}

function isRule(output: Rule | Guesser | undefined): output is Rule {
  return typeof output === 'number' || (output !== undefined && 'split' in output);
}

/** A run's settings and answers, in terms of the classes that its rule tells apart. */
export function inRuleClasses(
  given: LearnerSettings,
  { labelNames, positiveClass }: AnswerClasses,
): Pick<RunSpec<Rule, unknown, unknown>, 'answers'> & { settings: LearnerSettings; labelNames?: LabelNames } {
  const classCount = labelNames?.length ?? 2;
  if (!labelNames || positiveClass === undefined)
    return { settings: { ...given, ...(classCount > 2 && { classCount }) }, labelNames };
  const { labelOf, labelNames: names } = oneClassOf(labelNames, positiveClass);
  const shape = { known: z.array(answerAmong(classCount), 'a list of answers') };
  const converted = (known: LearnerSettings['known']): LearnerSettings['known'] =>
    parseOptions(shape, { known }).known.map(({ id, label }) => ({ id, label: labelOf(label) }));
  const { known, earlierKnown } = given;
  const settings = { ...given, known: converted(known), earlierKnown: earlierKnown && converted(earlierKnown) };
  return { settings, labelNames: names, answers: { classCount, labelOf } };
}

async function restOf(source: Source, { labelColumn, labelNames = [] }: FrontEnd): Promise<string[] | undefined> {
  const [no, positive] = labelNames;
  if (labelColumn === undefined || no !== `not ${positive}`) return undefined;
  const classes = await source.labels(labelColumn, { positive }).catch(() => undefined);
  return classes?.rest;
}
