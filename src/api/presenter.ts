import { sum } from '../base/doubles.js';
import { DatabaseError } from '../base/errors.js';
import {
  futureErrorFrom,
  givesUnseenClass,
  obstacleToBound,
  sizeOfTree,
  sizeOfTypedTree,
  type TreeSize,
} from '../compression/future-error.js';
import type { Inspection } from '../goals/goal.js';
import { goalOf } from '../goals/index.js';
import type { RowId } from '../pool/pool.js';
import { type ColumnProfile, measureLeaves, profileOf } from '../pool/profile.js';
import { contains, leavesOf } from '../pool/region.js';
import { tidy } from '../pool/tidy.js';
import { type AnswerClasses, unseenClassesOf } from '../run/classes.js';
import type { Answered } from '../run/labels.js';
import { LEARNER_OPTIONS, type LearnerSettings } from '../run/options.js';
import type { Learned } from '../run/origin.js';
import { shipped } from '../run/shipped-model.js';
import type { Details, RunResult, Statement } from '../run/statement.js';
import { LEARNER_VERSION } from '../run/version.js';
import { type Dataset, modelOf, recordOf } from '../source/dataset.js';
import { examplesOf } from '../source/examples.js';
import { MemorySource, type Source } from '../source/source.js';
import { FUTURE_SHARE } from '../stats/shares.js';
import type { Model } from '../tree/model.js';
import { ASK, countsAgainst, hasAsk, labelsOf, type Rule } from '../tree/rule.js';
import type { Tree } from '../tree/tree.js';

/** What a result says of its tree, beside the run's own statements. */
export interface Presented extends Details, Pick<Statement, 'deferredRows'> {
  tree: Tree;
  model: Model;
}

export interface Presenting extends AnswerClasses {
  /** The values of a label column that the positive one was set against. */
  rest?: string[];
  /** Whether the model holds the example rows too, and not only the result. */
  examples?: boolean;
  /** The columns that example rows may show. By default, any. */
  exampleColumns?: readonly string[];
}

/** All that the table has to say of a rule without a label. */
interface Profiled extends Pick<Details, 'leafRows' | 'examples'> {
  rule: Rule;
  profile?: ColumnProfile[];
  size?: TreeSize | null;
}

/** Makes a model of a run's rule. The table is read once for each rule, however often the result is asked for. */
export class Presenter {
  private latest: { key: string; described: Profiled } | undefined;

  constructor(
    private readonly source: Source,
    private readonly dataset: Dataset,
    private readonly settings: LearnerSettings,
    private readonly context: Presenting,
    private readonly inspection: Inspection | undefined,
  ) {}

  async present(
    rule: Rule,
    answered: readonly Answered[],
    checked: readonly RowId[],
  ): Promise<(result: RunResult) => Presented> {
    const { dataset, settings } = this;
    const { rule: tidied, leafRows, examples, profile, size } = await this.describe(rule);
    const leafChecks =
      leafRows && checked.length > 0
        ? await this.checksByLeaf(tidied, leafRows, answered, new Set(checked))
        : undefined;
    // A failure's text comes from the oracle, and may hold what should not be passed around with a model.
    return ({ failure: _, answers, ...result }) => {
      const seen = new Set([...settings.known, ...answers].map(({ label }) => label));
      const details = {
        leafRows,
        ...(leafChecks && { leafChecks }),
        examples,
        ...(leafRows && hasAsk(tidied) && { deferredRows: deferredAmong(tidied, leafRows) }),
        ...unseenClassesOf(dataset.labelNames, seen),
        ...this.inspection?.detailsOf?.({ ...result, answers }, seen),
        ...this.futureOf(result, givesUnseenClass(modelOf(tidied, dataset), seen) ? null : size),
      };
      // The certificate holds δ, and `audit` is the result's word for the finding.
      const { delta: __, audit: audited, known, ...record } = recordOf(dataset, LEARNER_OPTIONS, settings);
      const origin: Partial<Learned> = {
        command: 'learn',
        ...record,
        audited,
        engine: LEARNER_VERSION,
        ...result,
        ...details,
        profile,
        known,
        answers,
      };
      const { labelNames: classes, positiveClass, rest, examples: hasExamples } = this.context;
      const oneClass = positiveClass !== undefined && { classes, positive: classes?.[positiveClass] };
      const model = shipped(modelOf(tidied, dataset, { ...origin, ...oneClass, ...(rest && { rest }) }), hasExamples);
      return { tree: model.tree, model, ...details };
    };
  }

  private async checksByLeaf(
    rule: Rule,
    leafRows: readonly number[],
    answered: readonly Answered[],
    checked: ReadonlySet<RowId>,
  ): Promise<Details['leafChecks']> {
    const { bins, weightColumn } = this.settings;
    // A run on bins has rounded values, and the tidied thresholds lie between true ones.
    const located = bins ? await this.dataset.pool.rowsById(answered.map(({ id }) => id)).catch(unlessGone) : answered;
    return (
      located &&
      leavesOf(rule).map(({ label: call, box }, leaf) => {
        const inside = answered.filter((_, i) => contains({ yes: [box], no: [[]] }, located[i].values));
        const mistakes = inside.filter(({ label }) => countsAgainst(call, label));
        const rows = inside.filter(({ id, label }) => checked.has(id) && label !== null).length;
        const othersWrong = mistakes.filter(({ id }) => !checked.has(id)).length;
        // No check is a row that had an answer. The count flatters if the checks could otherwise have met such a mistake.
        const isFlattering =
          othersWrong > 0 && (weightColumn !== undefined || rows * othersWrong >= leafRows[leaf] / 2);
        return { rows, wrong: mistakes.length - othersWrong, ...(isFlattering && { othersWrong }) };
      })
    );
  }

  /** If a database is gone by now, the rule stays as it is: it has been paid for. */
  private async describe(given: Rule): Promise<Profiled> {
    const { source, dataset, settings } = this;
    const key = JSON.stringify(given);
    if (this.latest?.key === key) return this.latest.described;
    try {
      // A saved rule is measured as it is.
      const rule = settings.check ? given : await tidy(given, dataset.pool);
      const { leafRows } = await measureLeaves(rule, dataset.pool);
      const described: Profiled = { rule, leafRows };
      const model = modelOf(rule, dataset);
      described.examples = await examplesOf(rule, source, dataset, this.context.exampleColumns, settings.check?.shown);
      described.profile = await profileOf(dataset.pool, model.columns);
      if (goalOf(settings).whyNoFutureError === undefined)
        described.size =
          source instanceof MemorySource
            ? sizeOfTree(model, source.table)
            : sizeOfTypedTree(model, source.columnNames.length);
      this.latest = { key, described };
      return described;
    } catch (error) {
      return unlessGone(error) ?? { rule: given };
    }
  }

  private futureOf(
    { certificate, rows, skips }: Omit<RunResult, 'answers'>,
    size: Profiled['size'],
  ): Pick<Presented, 'futureError' | 'whyNoFutureError'> {
    const { settings } = this;
    const hasSkips = skips > 0 || settings.known.some(({ label }) => label === null);
    const { whyNoFutureError } = goalOf(settings);
    if (whyNoFutureError === null) return {};
    const obstacle = whyNoFutureError ?? obstacleToBound(settings) ?? (hasSkips ? 'rows were skipped' : null);
    if (obstacle || !certificate || !size) {
      const lack = certificate ? 'the tree could not be rebuilt from its rows' : 'there is no certificate';
      return { futureError: null, whyNoFutureError: obstacle ?? lack };
    }
    // The bound holds for every such tree at once, so it takes the most mistakes that the certificate allows.
    const mistakes = Math.min(rows, Math.floor(certificate.errorRate[1] * rows + 1e-6));
    const bound = futureErrorFrom(size, rows, mistakes, settings.delta * FUTURE_SHARE);
    return { futureError: { ...bound, delta: settings.delta }, whyNoFutureError: null };
  }
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof DatabaseError)) throw error;
}

function deferredAmong(rule: Rule, leafRows: readonly number[]): number {
  return sum(labelsOf(rule).map((label, leaf) => (label === ASK ? leafRows[leaf] : 0)));
}
