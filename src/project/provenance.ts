import type { LearnResult } from '../api/learner.js';
import type { Provenance } from '../contract/provenance.js';
import type { ProjectState, StoredRun } from './state.js';

/** Takes down the project as it is now, for a result that may still be being worked out. */
export function provenanceOf(state: ProjectState, run: StoredRun, isCutShort: boolean): Provenance {
  return {
    table: state.table?.fingerprint ?? '',
    reading: run.reading,
    labelColumn: run.labelColumn,
    positive: run.positive,
    run: run.number,
    runs: state.runs.length,
    stage: run.changes.length,
    corrections: state.corrections,
    ...(isCutShort && { cutShort: true }),
  };
}

export function stamped(result: LearnResult, project: Provenance): LearnResult {
  return { ...result, model: { ...result.model, origin: { ...result.model.origin, project } } };
}
