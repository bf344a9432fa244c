import type { LearnResult, Status } from '../api/learner.js';
import type { Question } from '../contract/method.js';
import type { Project } from './project.js';
import { Session } from './session.js';
import { lookaheadOf } from './state.js';

/** Where a project's run stands with the stored answers, and the rows that it waits for. */
export function catchUp(project: Project, lookahead?: number): Promise<{ status: Status; waiting: Question[] }> {
  return replay(project, lookahead, async (session) => {
    await session.idle();
    return { status: session.status as Status, waiting: session.questions() };
  });
}

export function resultSoFar(project: Project): Promise<LearnResult> {
  return replay(project, undefined, (session) => session.result());
}

function replay<T>(
  project: Project,
  lookahead: number | undefined,
  read: (session: Session) => Promise<T>,
): Promise<T> {
  const session = new Session(project, { lookahead: lookahead ?? lookaheadOf(project.run), inBackground: false });
  return read(session).finally(() => session.close());
}
