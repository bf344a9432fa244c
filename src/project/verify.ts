import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type LearnResult, startLearner } from '../api/learner.js';
import { count } from '../base/text.js';
import { ANSWER } from '../contract/answer.js';
import { oneClassOf } from '../contract/classes.js';
import { LATEST_LEARNER } from '../contract/options.js';
import { type Labelling, PROVENANCE, type Provenance } from '../contract/provenance.js';
import type { Source } from '../source/source.js';
import type { Model } from '../tree/model.js';
import type { ProjectEvent } from './events.js';
import { labellingOf } from './labelling.js';
import type { Logged } from './log.js';
import { QuestionQueue } from './question-queue.js';
import { asStored } from './runs.js';
import { ProjectState, ruleNamesOf, type StoredRun } from './state.js';

const ORIGIN = z.object({ project: PROVENANCE, answers: z.array(ANSWER), stopped: z.string() });

/** The model, the table and the answers do not belong together. */
export class Mismatch extends Error {}

/** Replays a model's run on the project's answers, and returns its result if that is the model in every part. */
export async function verify(
  model: Model,
  source: Source,
  events: readonly Logged<ProjectEvent>[],
): Promise<LearnResult> {
  const { data: origin } = ORIGIN.safeParse(model.origin);
  if (!origin) throw new Mismatch('The model does not come from a project, or its origin is damaged.');
  const { project } = origin;
  const state = new ProjectState(events);
  const run = runOf(state, project);
  if ((await source.fingerprint()) !== project.table) {
    const reason = source.whyIncomparable(project.table);
    throw new Mismatch(
      reason
        ? `The model's run cannot be repeated: ${reason}.`
        : 'The table is not the one that the model was learned on.',
    );
  }
  const labelNames = [['0', '1'], ...events.flatMap((event) => (event.type === 'wording' ? [event.labelNames] : []))]
    .filter(({ length }) => length === (run.classCount ?? 2))
    .find((names) => isDeepStrictEqual(ruleNamesOf(names, run), model.labelNames));
  if (!labelNames) throw new Mismatch("The model differs in labelNames: the project's run never had these.");
  const { positiveClass } = run;
  const oneClass = positiveClass === undefined ? undefined : oneClassOf(labelNames, positiveClass);
  const differing = origin.answers.filter(({ id, label }) => {
    const stored = state.labelOf(id);
    return stored === undefined || (oneClass?.labelOf(stored) ?? stored) !== label;
  });
  if (differing.length > 0) {
    throw new Mismatch(
      `The project lacks or contradicts ${count(differing.length, 'answer')} of the model, such as that for row ${JSON.stringify(differing[0].id)}.`,
    );
  }
  if (project.labelling && !wasEver(project.labelling, events))
    throw new Mismatch("The model's record of the question, the labellers and their agreement is not the project's.");
  const answers = new Map(origin.answers.map(({ id }) => [id, state.labelOf(id)]));
  const learner = await startLearner(source, state.settingsOf(run, project.stage), {
    labelColumn: run.labelColumn,
    labelNames,
    positiveClass,
    inBackground: false,
  });
  await new QuestionQueue((id) => answers.get(id)).replay(learner);
  // The first release recorded no version of reading, in a run or in a model.
  const unrecorded =
    (run.reading.readingVersion ?? model.origin.readingVersion) === undefined ? ['readingVersion'] : [];
  // Example rows state nothing, and show whichever columns were not hidden at the time.
  const differencesFrom = ({ model: replayed }: LearnResult): string[] => [
    ...differencesOf(model, replayed, ['origin']),
    ...differencesOf(model.origin, replayed.origin, ['project', 'examples', ...unrecorded]),
  ];
  // Learner 1 works on at its end, so a model from along the way is another than that of a finished run.
  const soFar = await learner.result();
  const result = await learner.finish(origin.stopped === 'failed' ? 'The oracle failed.' : undefined);
  if (differencesFrom(soFar).length === 0) return soFar;
  const parts = differencesFrom(result);
  if (parts.length === 0) return result;
  const excuse = project.cutShort
    ? ' Its run was cut short in the middle of a solve, which no replay repeats. Resume it, and save it again.'
    : '';
  throw new Mismatch(`The answers lead to another result: the model differs in ${parts.join(', ')}.${excuse}`);
}

/** The project may have gone on since the model was saved. */
function wasEver(labelling: Labelling, events: readonly Logged<ProjectEvent>[]): boolean {
  const state = new ProjectState([]);
  return events.some((event) => {
    state.apply(event);
    return (
      state.entries.size === labelling.answers && isDeepStrictEqual(asStored(labellingOf(state)), asStored(labelling))
    );
  });
}

function runOf(state: ProjectState, project: Provenance): StoredRun {
  const run = state.runs[project.run - 1];
  if (state.table?.fingerprint !== project.table || !run?.isOnThisTable)
    throw new Mismatch(`The project has no run ${project.run} on the model's table.`);
  if (run.engine > LATEST_LEARNER)
    throw new Mismatch(
      `The run used version ${run.engine} of the learner, and this asktree knows up to ${LATEST_LEARNER}. Upgrade it.`,
    );
  return run;
}

function differencesOf(one: object, other: object, except: readonly string[]): string[] {
  const [a, b] = [one, other].map((value) => asStored(value) as Record<string, unknown>);
  return Object.keys({ ...a, ...b }).filter((key) => !except.includes(key) && !isDeepStrictEqual(a[key], b[key]));
}
