export { type CascadeOptions, type CascadeResult, type CascadeStatus, cascade } from './api/cascade.js';
export type { CheckOptions, CheckResult } from './api/check.js';
export {
  type Answer,
  type Certificate,
  check,
  createLearner,
  type Finding,
  type FitOptions,
  type FitResult,
  fit,
  httpOracle,
  type Learner,
  type LearnerOptions,
  type LearnOptions,
  type LearnResult,
  learn,
  llmOracle,
  type Milestone,
  type Oracle,
  parseAnyModel,
  parseModel,
  type Status,
} from './api/public-types.js';
export type { Scatter } from './api/scatter.js';
export { InputError, OracleError, type OracleErrorOptions } from './base/errors.js';
export type { FutureError } from './compression/future-error.js';
export type { AuditedRule } from './contract/audit.js';
export type { Baseline, Estimate } from './contract/estimate.js';
export type { Question } from './contract/method.js';
export type { PromiseStatus } from './contract/promise.js';
export type { HttpOracleOptions } from './oracle/http.js';
export type { LlmOracleOptions, LlmReply } from './oracle/llm.js';
export type { ColumnOracle } from './source/column-oracle.js';
export { type ArrowTable, tableFromArrow } from './table/arrow.js';
export { type Columns, tableFromColumns } from './table/columns.js';
export { type CsvOptions, tableFromCsv } from './table/csv.js';
export type { ColumnReport } from './table/features.js';
export { tableFromRows } from './table/objects.js';
export type { Row, Table, TableOptions } from './table/table.js';
export { formatTree } from './tree/format.js';
export { type PredictOptions, predict, type Unseen } from './tree/predict.js';
export type { AnyModel, Label, Model, Tree, TreeLeaf, TreeSplit } from './tree/public-types.js';
export { ASK } from './tree/rule.js';
export { asks } from './tree/tree.js';
