import type { LearnResult, Status } from '../api/learner.js';
import type { Milestone } from '../contract/course.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import type { ProjectEvent } from './events.js';
import type { EventLog } from './log.js';
import type { ProjectState } from './state.js';
import type { Setback } from './turn.js';

/** Snapshots can be worked out again, so a new shape needs only a new name. */
const NOTE = 'snapshot-1-engine-1';
const ENDING_NOTE = 'ending-1-engine-1';

/** Where a run last stood. It serves `status`, and the first questions of a resumed run, with no replay. */
export interface Snapshot {
  basis: number;
  status: Status;
  course: Milestone[];
  columns: readonly ColumnReport[];
  /** How many questions the learner has asked, and the places among them of those that wait for an answer. */
  planned: number;
  waiting: [RowId, number][];
  setback?: Setback;
}

export function loadSnapshot(log: EventLog<ProjectEvent>, state: ProjectState): Snapshot | undefined {
  const snapshot = log.note(NOTE) as Snapshot | undefined;
  return snapshot?.basis === state.basis ? snapshot : undefined;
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
