import { messageOf } from '../base/errors.js';
import type { Label } from '../base/label.js';
import type { Question } from '../contract/method.js';
import type { Run, RunResult, RunStatus } from '../contract/results.js';
import type { RowId } from '../pool/pool.js';
import { Caller, type CallPolicy } from './caller.js';
import type { Oracle } from './oracle.js';

export type Questioner = Pick<Run<RunStatus, RunResult>, 'ask' | 'tell' | 'status'>;

export interface DriveSettings extends CallPolicy {
  concurrency: number;
  /** How long a stopping run waits for the answers that are on their way. */
  graceSeconds: number;
  signal?: AbortSignal;
  onAnswer?: (answer: { id: RowId; label: Label | null }) => void;
  onProgress?: (status: RunStatus) => void;
}

/** Puts a learner's questions to an oracle until it is done or stopped. Returns why the oracle failed, if it did. */
export async function drive(learner: Questioner, oracle: Oracle, settings: DriveSettings): Promise<string | undefined> {
  const { concurrency, signal, onAnswer, onProgress } = settings;
  const answered = new Set<RowId>();
  const calls = new Set<Promise<void>>();
  let failure: string | undefined;
  let bug: { error: unknown } | undefined;
  let isOver = false;
  let wake = (): void => {};
  let grace: ReturnType<typeof setTimeout> | undefined;

  const stop = (): void => {
    caller.close();
    grace ??= setTimeout(() => caller.abandon(), 1000 * settings.graceSeconds);
    wake();
  };
  // The first answer stands. It goes to `onAnswer` before anything else can go wrong.
  const record = (id: RowId, label: Label | null): void => {
    if (answered.has(id) || isOver) return;
    answered.add(id);
    try {
      onAnswer?.({ id, label });
    } catch (error) {
      failure ??= `The answer for row ${id} could not be saved: ${messageOf(error)}`;
      stop();
    }
    learner
      .tell([{ id, label }])
      .then(() => isOver || onProgress?.(learner.status()))
      .catch((error) => {
        bug ??= { error };
        stop();
      });
  };
  const caller = new Caller(oracle, settings, record);
  const put = async (question: Question): Promise<void> => {
    try {
      const label = await caller.call(question, () => answered.has(question.id));
      if (label !== undefined) record(question.id, label);
    } catch (error) {
      if (answered.has(question.id)) return;
      failure ??= messageOf(error);
      stop();
    }
  };

  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    while (grace === undefined) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const wasIdle = calls.size === 0;
      const questions = calls.size < concurrency ? await learner.ask(concurrency - calls.size) : [];
      if (questions.length === 0 && wasIdle) break;
      for (const question of questions) {
        const call: Promise<void> = put(question).then(() => {
          calls.delete(call);
          wake();
        });
        calls.add(call);
      }
      if (questions.length === 0) await changed;
    }
  } finally {
    await Promise.all(calls);
    isOver = true;
    clearTimeout(grace);
    signal?.removeEventListener('abort', stop);
  }
  if (bug) throw bug.error;
  return failure;
}
