import type { LearnResult, Status } from '../api/learner.js';

/** What a result adds to a status, without what grows with the answers or holds cells of the table. */
type Statements = Omit<LearnResult, keyof Status | 'model' | 'answers' | 'examples' | 'trace' | 'course'>;

/**
 * Where a run stands: the rule and the statements of its result, and how far it has come. Under learner 1 it may be a
 * bare status.
 */
export interface Standing extends Status, Partial<Statements> {}

/** Equal for two statuses of a run whose results state the same. */
export function statementKeyOf({ tree, certificate, audit, asOf, settled, failure, promise }: Status): string {
  return JSON.stringify([tree, certificate, audit, asOf, settled, failure, promise]);
}

/** `result` may be from an earlier moment with the same statement key. */
export function standingOf(status: Status, result: LearnResult | undefined): Standing {
  if (!result) return status;
  const { model, answers, examples, trace, course, ...statements } = result;
  const { done, settled, labels, openRows, forecast, failure, checks, rowsToAsk } = status;
  return { ...statements, done, settled, labels, openRows, forecast, failure, checks, rowsToAsk };
}
