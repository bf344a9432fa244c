// The library's functions, typed by how many classes their options allow. tree/public-types.ts says why.

import type * as answers from '../contract/answer.js';
import type * as audits from '../contract/audit.js';
import type * as certificates from '../contract/certificate.js';
import type { LabelOptions } from '../contract/classes.js';
import type * as courses from '../contract/course.js';
import type * as options from '../contract/options.js';
import * as http from '../oracle/http.js';
import * as llm from '../oracle/llm.js';
import type { OracleContext } from '../oracle/oracle.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnOracle } from '../source/column-oracle.js';
import type { SourceInput } from '../source/source.js';
import type { TableInput } from '../table/objects.js';
import type { Row } from '../table/table.js';
import * as models from '../tree/model.js';
import type { AnyModel, Label, Model, Tree } from '../tree/public-types.js';
import * as checking from './check.js';
import * as fitting from './fit.js';
import * as learning from './learn.js';
import * as learners from './learner.js';

export interface Certificate<Excess extends number | null = number> extends certificates.Certificate<Excess> {}

export interface Milestone<Excess extends number | null = number> extends courses.Milestone<Excess> {}

export interface Finding extends audits.Finding {
  certificate: Certificate;
}

/** A run that compares its rule with no other has null. Only the options of the wide types allow such a run. */
type ExcessOf<L> = number extends L ? number | null : number;

/** Options after which `excessRate` is null. */
type Uncompared = 'leaves' | 'minPrecision' | 'minRecall' | 'maxError' | 'defer';

export type LearnerOptions<L extends number = Label> = number extends L
  ? options.LearnerOptions
  : Omit<options.LearnerOptions, Uncompared> & { [Name in Uncompared]?: undefined };

type Answered<L> = { id: RowId; label: L | null };

export interface Answer<L extends number = Label> extends answers.Answer {
  label: L | boolean | null;
}

type Reply<L> = L | boolean | null;

/**
 * Labels one row, with a class's position or its name. `null` skips it: "cannot tell". To fail, throw; a failure is
 * never taken for a label.
 */
export type Oracle<L extends number | string = Label, R = Row> = (
  row: R,
  context: OracleContext,
) => Reply<L> | Promise<Reply<L>>;

export interface FitResult<L extends number = Label> extends Omit<fitting.FitResult, 'model'> {
  tree: Tree<L>;
  model: Model<L>;
}

export interface Status<L extends number = Label> extends learners.Status {
  certificate: Certificate<ExcessOf<L>> | null;
  audit?: Finding;
  tree: Tree<L>;
}

export interface LearnResult<L extends number = Label> extends Omit<learners.LearnResult, 'model'> {
  tree: Tree<L>;
  model: Model<L>;
  certificate: Certificate<ExcessOf<L>> | null;
  audit?: Finding;
  course: Milestone<ExcessOf<L>>[];
  answers: Answered<L>[];
}

export interface Learner<L extends number = Label> extends Omit<learners.Learner, 'result' | 'finish'> {
  readonly course: readonly Milestone<ExcessOf<L>>[];
  status(): Status<L>;
  /** The result as of now. It changes nothing, and the run goes on. Except under learner 1, `finish` gives the same. */
  result(): Promise<LearnResult<L>>;
  /** Ends the run, done or not, with the best rule so far and what is proven of it. `failure` says why answers gave out. */
  finish(failure?: string): Promise<LearnResult<L>>;
}

/** The options that allow more than two classes, only where the type of the labels does. */
type Classes<L> = number extends L
  ? LabelOptions
  : { positive?: string; multiclass?: false; labelNames?: readonly [string, string] };

export type FitOptions<L extends number = Label> = Omit<fitting.FitOptions, keyof LabelOptions> & Classes<L>;

export type LearnOptions<L extends number = Label> = Omit<
  learning.LearnOptions,
  keyof LabelOptions | Uncompared | 'onAnswer' | 'onProgress'
> &
  Pick<LearnerOptions<L>, Uncompared> &
  Classes<L> & {
    /** Called with each answer as it arrives: the place to save it. If this throws, the run stops as `failed`. */
    onAnswer?: (answer: Answered<L>) => void;
    onProgress?: (status: Status<L>) => void;
  };

export const fit = fitting.fit as {
  /** The tree with the fewest mistakes, or the lowest score, on a labelled table, over all thresholds. */
  (input: TableInput, options: FitOptions): Promise<FitResult>;
  /** The same for any number of classes. */
  (input: TableInput, options: FitOptions<number>): Promise<FitResult<number>>;
};

/** A table, or an array of rows of the type `R`, which the oracle then gets as they are. */
type Rows<R> = Exclude<SourceInput, readonly object[]> | readonly R[];

/** Any other name reads as `unknown`, so that an oracle may still look up a column by a variable. */
type OracleOn<L extends number | string, R> = Oracle<L, R & Row> | ColumnOracle;

export const learn = learning.learn as {
  /**
   * Asks the oracle about as few rows as it can, and returns a tree with a certificate. A budget stop, an abort and a
   * failing oracle all return too, with the best tree so far and every answer; only bad input throws.
   */
  <R extends object = Row>(input: Rows<R>, oracle: OracleOn<Label, R>, options?: LearnOptions): Promise<LearnResult>;
  /** The same for any number of classes, for an oracle that answers with names, for `leaves`, and for promises. */
  <R extends object = Row>(
    input: Rows<R>,
    oracle: OracleOn<number | string, R>,
    options: LearnOptions<number>,
  ): Promise<LearnResult<number>>;
};

/** Measures a saved rule on any table, from random rows. As with `learn`, only bad input throws. */
export const check = checking.check as <R extends object = Row>(
  model: Model<number> | Model,
  input: Rows<R>,
  oracle: OracleOn<number | string, R>,
  options?: checking.CheckOptions,
) => Promise<checking.CheckResult>;

export const createLearner = learners.createLearner as {
  /** A run that the caller drives with `ask` and `tell`. */
  (input: SourceInput, options?: LearnerOptions & Classes<Label>): Promise<Learner>;
  /** The same for any number of classes, for `leaves`, and for promises. */
  (input: SourceInput, options: LearnerOptions<number> & Classes<number>): Promise<Learner<number>>;
};

/** POSTs `{"id": 17, "row": {…}}` to a URL, which replies `{"label": 1}` or just the label. */
export const httpOracle = http.httpOracle as (url: string, options?: http.HttpOracleOptions) => Oracle;

/**
 * Asks a server that speaks OpenAI's chat completions API. If a reply is no answer it asks once more, and then skips
 * the row. `url` is the API's base, such as `http://localhost:8080/v1`.
 */
export const llmOracle = llm.llmOracle as (url: string, options: llm.LlmOracleOptions) => Oracle;

/** As `parseAnyModel`, where only a tree will do. */
export const parseModel = models.parseModel as <L extends number = Label>(json: unknown) => Model<L>;

/** Checks a model, given as JSON text or as the parsed object. If it may have more than two classes, `L` is `number`. */
export const parseAnyModel = models.parseAnyModel as <L extends number = Label>(json: unknown) => AnyModel<L>;
