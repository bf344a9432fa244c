import { ENGINE_VERSION } from '../learn/version.js';
import type { Status } from '../learner.js';
import type { RowId } from '../pool/pool.js';
import type { ColumnReport } from '../table/features.js';
import type { ProjectEvent } from './events.js';
import type { EventLog } from './log.js';
import type { ProjectState } from './state.js';

/** Snapshots can be worked out again, so a new shape needs only a new name. */
const NOTE = `snapshot-1-engine-${ENGINE_VERSION}`;

export interface CoursePoint {
  labels: number;
  factor: number | null;
  excessRate: number;
}

/** Where a run last stood. It serves `status`, and the first questions of a resumed run, with no replay. */
export interface Snapshot {
  basis: number;
  status: Status;
  course: CoursePoint[];
  columns: readonly ColumnReport[];
  /** How many questions the learner has asked, and the places among them of those that wait for an answer. */
  planned: number;
  waiting: [RowId, number][];
}

export function loadSnapshot(log: EventLog<ProjectEvent>, state: ProjectState): Snapshot | undefined {
  const snapshot = log.note(NOTE) as Snapshot | undefined;
  return snapshot?.basis === state.basis ? snapshot : undefined;
}

export function saveSnapshot(log: EventLog<ProjectEvent>, snapshot: Snapshot): void {
  try {
    log.setNote(NOTE, snapshot);
  } catch {
    // A full disk is reported when it refuses an answer.
  }
}
