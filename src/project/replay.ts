import type { LearnResult, Status } from '../api/learner.js';
import type { Question } from '../contract/method.js';
import type { Project } from './project.js';
import { Replayer, type ReplayerOptions } from './replayer.js';
import { lookaheadOf } from './state.js';

/** Where a project's run stands with the stored answers, and the rows that it waits for. */
export function catchUp(
  project: Project,
  lookahead?: number,
  onNote?: (note: string) => void,
): Promise<{ status: Status; waiting: Question[] }> {
  return replay(project, { lookahead, onNote }, async (replayer) => {
    await replayer.tell();
    return { status: replayer.status() as Status, waiting: replayer.questions() };
  });
}

export function resultSoFar(project: Project): Promise<LearnResult> {
  return replay(project, {}, (replayer) => replayer.finish());
}

function replay<T>(
  project: Project,
  { lookahead = lookaheadOf(project.run), onNote }: Pick<ReplayerOptions, 'lookahead' | 'onNote'>,
  read: (replayer: Replayer) => Promise<T>,
): Promise<T> {
  const replayer = new Replayer(project, { lookahead, onNote, inBackground: false });
  return read(replayer).finally(() => replayer.close());
}
