import type { LearnResult } from '../api/learner.js';
import { looksOf } from '../checks/set-up.js';
import type { Milestone } from '../contract/course.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import type { ProjectEvent } from './events.js';
import type { EventLog } from './log.js';
import type { Project } from './project.js';
import type { Standing } from './standing.js';
import type { ProjectState } from './state.js';
import type { Setback } from './turn.js';

/** Snapshots can be worked out again, so a new shape needs only a new name. */
const NOTE = 'snapshot-1-engine-1';
const ENDING_NOTE = 'ending-1-engine-1';

/** Where a run last stood. It serves `status`, and the first questions of a resumed run, with no replay. */
export interface Snapshot {
  basis: number;
  status: Standing;
  course: Milestone[];
  columns: readonly ColumnReport[];
  /** How many questions the learner has asked, and the places among them of those that wait for an answer. */
  planned: number;
  waiting: [RowId, number][];
  /** Once the budget is all planned: the rows that come first if it is raised. */
  upcoming?: RowId[];
  setback?: Setback;
}

type Resumption = Partial<Snapshot> & Pick<Snapshot, 'columns' | 'planned' | 'waiting'>;

export function loadSnapshot(log: EventLog<ProjectEvent>, state: ProjectState): Snapshot | undefined {
  const snapshot = log.note(NOTE) as Snapshot | undefined;
  return snapshot?.basis === state.basis ? snapshot : undefined;
}

/** The run's questions that have an answer by now. */
export function labelsInUse({ planned, waiting }: Snapshot, state: ProjectState): number {
  return planned - waiting.filter(([id]) => state.labelOf(id) === undefined).length;
}

/** What a resumed run can offer before its replay. Under another budget that is only rows, and no standing. */
export function resumptionOf({ log, state, settings, source }: Project): Resumption | undefined {
  const snapshot = log.note(NOTE) as Snapshot | undefined;
  if (!snapshot || snapshot.basis === state.basis) return snapshot;
  const { status, upcoming = [], planned, waiting, columns } = snapshot;
  if (snapshot.basis < state.basisBeforeBudgets || (status.settled && status.stopped !== 'budget')) return undefined;
  const { budget = Infinity } = settings;
  const looks = looksOf(settings, source.rowCount);
  const rows = waiting.filter(([, position]) => position < budget);
  // A row that the new budget does not reach would be paid for in vain.
  for (let slot = planned, next = 0; slot < budget && next < upcoming.length; slot++)
    if (!looks.isCheck(slot)) rows.push([upcoming[next++], slot]);
  return { columns, planned, waiting: rows };
}

export function saveSnapshot(log: EventLog<ProjectEvent>, snapshot: Snapshot): void {
  tryToNote(log, NOTE, snapshot);
}

/** The result of a run that came to its own end. It stands until anything is added to the log. */
export interface Ending {
  result: LearnResult;
  columns: readonly ColumnReport[];
}

export function loadEnding(log: EventLog<ProjectEvent>): Ending | undefined {
  const ending = log.note(ENDING_NOTE) as (Ending & { events: number }) | undefined;
  return ending?.events === log.events.length ? ending : undefined;
}

export function saveEnding(log: EventLog<ProjectEvent>, ending: Ending): void {
  tryToNote(log, ENDING_NOTE, { ...ending, events: log.events.length });
}

function tryToNote(log: EventLog<ProjectEvent>, name: string, value: unknown): void {
  try {
    log.setNote(name, value);
  } catch {
    // A full disk is reported when it refuses an answer.
  }
}
