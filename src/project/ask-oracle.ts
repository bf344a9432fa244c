import type { z } from 'zod';
import type { LearnResult, Status } from '../api/learner.js';
import type { Question } from '../contract/method.js';
import { drive, type Questioner } from '../oracle/drive.js';
import type { Oracle } from '../oracle/oracle.js';
import type { DRIVE_OPTIONS } from '../oracle/run-to-end.js';
import type { RowId } from '../pool/pool.js';
import type { Project } from './project.js';
import { checkOf } from './rows.js';
import { Session, type SessionOptions } from './session.js';
import { loadEnding, saveEnding } from './snapshot.js';

export type AskSettings = z.output<z.ZodObject<typeof DRIVE_OPTIONS>> & SessionOptions & { by: string };

/** Takes a project's run to its end with an oracle, which is asked only what the project has no answer for. */
export async function askOracle(project: Project, oracle: Oracle, settings: AskSettings): Promise<LearnResult> {
  const { by, signal, onNote, onAnswer, onProgress, onColumns, lookahead } = settings;
  const ending = loadEnding(project.log);
  if (ending) {
    onColumns?.([...ending.columns]);
    return ending.result;
  }
  let hasStarted = false;
  const session = new Session(project, {
    lookahead,
    signal,
    onColumns: (columns) => {
      if (!hasStarted) onColumns?.(columns);
      hasStarted = true;
    },
  });
  const asked = new Map<RowId, Question>();
  let hasNoted = false;
  session.onChange(() => {
    if (session.isCatchingUp || hasNoted) return;
    hasNoted = true;
    for (const note of session.notes) onNote?.(note);
  });
  const questioner: Questioner = {
    ask: async (count) => {
      for (;;) {
        const questions = session
          .questions()
          .filter(({ id }) => !asked.has(id))
          .slice(0, count);
        for (const question of questions) asked.set(question.id, question);
        if (questions.length > 0 || !session.isBusy || signal?.aborted) return questions;
        await nextChange(session, signal);
      }
    },
    // Saving an answer has passed it on already.
    tell: () => session.idle(),
    status: () => session.status as Status,
  };
  const save: AskSettings['onAnswer'] = ({ id, label }) => {
    try {
      const check = checkOf(project.source, asked.get(id) as Question);
      session.record([{ type: 'answer', id, label, by, check }]);
    } catch (error) {
      session.unsaved.set(id, label);
      throw error;
    } finally {
      onAnswer?.({ id, label });
    }
  };
  try {
    const progress: AskSettings['onProgress'] = (status) => status && onProgress?.(status);
    const result = await session.result(
      await drive(questioner, oracle, { ...settings, onAnswer: save, onProgress: progress }),
    );
    if (session.status?.done && !result.failure && !signal?.aborted)
      saveEnding(project.log, { result, columns: session.columns ?? [] });
    return result;
  } finally {
    await session.close();
  }
}

export function nextChange(source: Pick<Session, 'onChange'>, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      stop();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const stop = source.onChange(wake);
    signal?.addEventListener('abort', wake);
  });
}
