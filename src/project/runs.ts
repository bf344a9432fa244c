import { createRequire } from 'node:module';
import { isDeepStrictEqual } from 'node:util';
import { InputError, OptionError } from '../base/errors.js';
import { flagOf } from '../base/flags.js';
import { FAILED } from '../base/label.js';
import { optionsAmong, parseOptions } from '../base/options.js';
import { count, quote } from '../base/text.js';
import { knownLabels } from '../run/answer.js';
import { LEARNER_OPTIONS, type LearnerOptions } from '../run/options.js';
import { LEARNER_VERSION } from '../run/version.js';
import { fingerprintOf } from '../table/fingerprint.js';
import type { Model } from '../tree/model.js';
import type { EventOf, ProjectEvent } from './events.js';
import type { LoggedResult } from './standing-log.js';
import { budgetOf, isSealed, type ProjectState, type StoredRun, spentBy } from './state.js';
import { describeSealed } from './unused.js';

/** The run that a caller wants. */
export interface RunRequest
  extends Pick<StoredRun, 'reading' | 'labelColumn' | 'positive' | 'classCount' | 'positiveClass'> {
  options: LearnerOptions;
  /** Whether `knownRandom` is only the project's last word, which no new run inherits. */
  isRandomKept?: boolean;
}

export interface RunChoice {
  events: ProjectEvent[];
  notes: string[];
}

type Identity = Pick<
  StoredRun,
  'isOnThisTable' | 'settings' | 'reading' | 'labelColumn' | 'classCount' | 'positiveClass' | 'imported'
>;

/** The settings that a command makes of its arguments. */
const WITHOUT_FLAGS: Record<string, string> = {
  audit: 'the rule to audit',
  check: 'the rule to check',
  fill: 'the command',
  estimateShares: 'the command',
};

const NOT_INHERITED =
  'The known labels have been used as evidence once, so here they only teach. Repeat --known-random to use them again, and allow for the sum of both δs.';

const { version: RELEASE } = createRequire(import.meta.url)('../../package.json');

/** What a log would give back: JSON drops undefined. */
export function asStored<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** Goes on with the run that matches the request, or starts one in which every answer so far is a known row. */
export async function chooseRun(
  state: ProjectState,
  request: RunRequest,
  resultOf: (run: StoredRun) => LoggedResult | undefined,
): Promise<RunChoice> {
  const parsed = parseOptions(LEARNER_OPTIONS, request.options);
  const { seed, budget = null, earlierBudgets, lookahead, laterLookaheads } = parsed;
  const settings = optionsAmong(LEARNER_OPTIONS, parsed, ({ scope }) => scope === undefined);
  if (earlierBudgets.length + laterLookaheads.length > 0 || parsed.earlierKnown)
    throw new InputError('A project keeps earlierBudgets, earlierKnown and laterLookaheads itself. Leave them out.');
  const { labelColumn, positive } = labelColumnOf(state, request);
  const imported = [...knownLabels(parsed)].flatMap(([id, label]) => (label === FAILED ? [] : { id, label }));
  const { reading, classCount, positiveClass } = request;
  const wanted: Identity = asStored({
    isOnThisTable: true,
    settings,
    reading,
    labelColumn,
    classCount,
    positiveClass,
    imported,
  });
  const givenSeed = request.options.seed;
  const differences = (run: StoredRun): string[] => [
    ...differencesOf(run, wanted),
    ...(givenSeed === undefined || [run.seed, run.baseSeed].includes(givenSeed) ? [] : ['the seed']),
  ];

  const current = state.run;
  const match = [...state.runs, ...(current ? [current] : [])].findLast((run) => differences(run).length === 0);
  if (match && !isSealed(match)) return goOn(match, match !== current, budget);
  if (match && !hasMoreToAsk(match, resultOf(match), budget)) {
    const { events, notes } = goOn(match, match !== current, budgetOf(match));
    return { events, notes: [...notes, `${describeSealed(match)} It has ended, and this is its result.`] };
  }
  if (match) return follow(state, match, budget);
  if (request.isRandomKept && settings.knownRandom) {
    const choice = await chooseRun(
      state,
      { ...request, options: { ...request.options, knownRandom: undefined } },
      resultOf,
    );
    return { ...choice, notes: [...choice.notes, NOT_INHERITED] };
  }

  for (const { id, label } of imported) {
    const stored = state.labelOf(id);
    if (stored !== undefined && stored !== FAILED && stored !== label)
      throw new InputError(`Row ${id} has the known label ${label}, but the project's answer is ${stored}.`);
  }
  const baseSeed = givenSeed ?? current?.baseSeed ?? seed;
  const start: EventOf<'run'> = {
    type: 'run',
    engine: LEARNER_VERSION,
    release: RELEASE,
    seed: await freshSeed(baseSeed, state.spentRuns),
    baseSeed,
    settings: wanted.settings,
    reading: wanted.reading,
    labelColumn,
    positive,
    classCount,
    positiveClass,
    imported,
    budget,
    lookahead,
  };
  if (!current || state.spentRuns.length === 0) return { events: [start], notes: [] };
  const isReversible = !isSealed(current) && current.isOnThisTable && current.answers > 0;
  const notes = [
    `This differs from the project's last run in ${differences(current).join(', ')}. So a new run starts, with a ` +
      `fresh seed and ${count(state.entries.size, 'earlier answer')} as known rows; its proof needs new ones.` +
      (isReversible ? ' The earlier settings would take up the earlier run again.' : ''),
  ];
  return { events: [start], notes };
}

function hasMoreToAsk(run: StoredRun, logged: LoggedResult | undefined, budget: number | null): boolean {
  // Guesses are not stored, so only a run of this learner has labels to give.
  if (!logged || run.settings.fill) return true;
  if ((budget ?? Infinity) <= spentBy(run)) return false;
  const { stopped, promise } = logged.result;
  const isRaised = (budget ?? Infinity) > (budgetOf(run) ?? Infinity);
  return !logged.settled || (isRaised && (stopped === 'budget' || promise !== undefined));
}

/** Starts the run that goes on from one that cannot. It has fresh keys, and no part of that run's proof. */
export async function follow(
  state: ProjectState,
  run: StoredRun,
  budget: number | null,
  cause = describeSealed(run),
): Promise<RunChoice> {
  const { baseSeed, reading, labelColumn, positive, classCount, positiveClass, imported, lookahead } = run;
  const { knownRandom: _, ...settings } = run.settings;
  const spent = spentBy(run);
  const start: EventOf<'run'> = {
    ...{ type: 'run', engine: LEARNER_VERSION, release: RELEASE, seed: await freshSeed(baseSeed, state.spentRuns) },
    ...{ baseSeed, settings, reading, labelColumn, positive, classCount, positiveClass, imported },
    ...{ budget, spent, lookahead },
  };
  const left = budget === null ? '' : `, and the ${count(Math.max(0, budget - spent), 'label')} left of the budget`;
  const note =
    `${cause} So a new run starts, with ${count(state.entries.size, 'earlier answer')} as known rows${left}. ` +
    'No answer is paid for twice, but its proof needs new ones.';
  return { events: [start], notes: [note] };
}

function goOn(run: StoredRun, isReturn: boolean, budget: number | null): RunChoice {
  const choice: RunChoice = isReturn
    ? { events: [{ type: 'return', run: run.number }], notes: [`Back to run ${run.number}, which had these settings.`] }
    : { events: [], notes: [] };
  const before = budgetOf(run);
  if (budget === before) return choice;
  if (budget !== null && budget < Math.min(spentBy(run), before ?? Infinity))
    throw new OptionError(
      'budget',
      `must be at least the ${count(spentBy(run), 'answer')} that this run has, got ${budget}`,
    );
  const shown = (labels: number | null): string => labels?.toLocaleString('en-US') ?? 'none';
  choice.events.push({ type: 'budget', budget });
  choice.notes.push(`The budget changes from ${shown(before)} to ${shown(budget)}, and the run goes on.`);
  return choice;
}

/** A column that has held the answers stays hidden from the learner, and keeps its meaning. */
function labelColumnOf(
  { run, entries }: ProjectState,
  request: RunRequest,
): Pick<RunRequest, 'labelColumn' | 'positive'> {
  if (run?.labelColumn === undefined) return request;
  if (request.labelColumn === undefined) return run;
  if (entries.size === 0 || (request.labelColumn === run.labelColumn && request.positive === run.positive))
    return request;
  const meaning = run.positive === undefined ? 'with no positive value named' : `with ${quote(run.positive)} as 1`;
  throw new InputError(
    `The project's answers came from the column ${quote(run.labelColumn)}, ${meaning}. ` +
      'Answers to another question need another project.',
  );
}

function differencesOf(run: StoredRun, wanted: Identity): string[] {
  // A setting that was added since the run began has its default.
  const defaults = asStored<Record<string, unknown>>(parseOptions(LEARNER_OPTIONS, {}));
  const shown = (value: unknown): string => (value === undefined ? 'none' : JSON.stringify(value));
  const settings = Object.keys({ ...run.settings, ...wanted.settings }).flatMap((name) => {
    const [was, now] = [run.settings[name] ?? defaults[name], wanted.settings[name]];
    if (isDeepStrictEqual(ruleIn(was), ruleIn(now))) return [];
    if (Object.hasOwn(WITHOUT_FLAGS, name)) return [WITHOUT_FLAGS[name]];
    return [typeof (was ?? now) === 'object' ? flagOf(name) : `${flagOf(name)} (${shown(was)}, now ${shown(now)})`];
  });
  const others = {
    isOnThisTable: 'the table',
    reading: 'how cells are read',
    labelColumn: 'the label column',
    classCount: 'the classes',
    positiveClass: 'the class that is set against the rest',
    imported: 'the known labels',
  };
  return [
    ...new Set(settings),
    ...Object.entries(others).flatMap(([part, name]) =>
      isDeepStrictEqual(run[part as keyof Identity], wanted[part as keyof Identity]) ? [] : [name],
    ),
  ];
}

/** A saved rule is the same whatever else a version notes of it. */
function ruleIn(setting: unknown): unknown {
  const model = (setting as { model?: Partial<Model> } | undefined)?.model;
  return model?.format ? [model.tree, model.columns, model.missing, model.labelNames] : setting;
}

/** The earlier runs' keys chose the known rows, so their seeds must not come back. */
async function freshSeed(baseSeed: number, earlier: readonly StoredRun[]): Promise<number> {
  if (earlier.length === 0) return baseSeed;
  const used = earlier.map(({ seed }) => seed);
  let seed = used[0];
  while (used.includes(seed)) seed = Number.parseInt((await fingerprintOf([baseSeed, used, seed])).slice(0, 12), 16);
  return seed;
}
