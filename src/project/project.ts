import { isDeepStrictEqual } from 'node:util';
import { checkGuideInputs, guideColumnsOf, labelsToTeach, reportForGuide } from '../api/guide-inputs.js';
import { datasetFor, inRuleClasses } from '../api/learner.js';
import { InputError } from '../base/errors.js';
import { FAILED } from '../base/label.js';
import { type Parsed, parseOptions } from '../base/options.js';
import { count } from '../base/text.js';
import { checkedGoalOf } from '../goals/index.js';
import type { EMBEDDING_OPTIONS } from '../oracle/embeddings.js';
import { checkHidden, isHidden } from '../oracle/hidden.js';
import { positiveClassOf } from '../run/classes.js';
import { type GoalOptions, LEARNER_OPTIONS, type LearnerOptions, type LearnerSettings } from '../run/options.js';
import { MemorySource, type Source } from '../source/source.js';
import type { TableOptions } from '../table/table.js';
import type { EventOf, ProjectEvent } from './events.js';
import { keepTaught, type TaughtFile } from './guiding.js';
import { EventLog } from './log.js';
import { LEARN_LOG } from './migration.js';
import { fingerprintOfRow } from './rows.js';
import { asStored, chooseRun, follow, type RunRequest } from './runs.js';
import { changeOf, checkOrder, checkSameQuestion } from './same-question.js';
import { type LoggedResult, loadResult } from './standing-log.js';
import { budgetOf, ProjectState, type StoredRun, type Wording } from './state.js';
import { tableChange } from './table-change.js';

export interface ProjectRequest extends Pick<RunRequest, 'options' | 'labelColumn' | 'positive' | 'isRandomKept'> {
  /** The run whose imported labels are this one's too. */
  knownAsIn?: number;
  /** What is left out stays as it was. */
  wording?: Partial<Wording>;
  /** How the source reads its cells. */
  reading?: TableOptions;
  /** What opens the source again, beside its location. */
  flags?: Record<string, unknown>;
  /** Accepts a table other than the project's, and keeps the answers whose rows it still has. */
  tableChanged?: boolean;
  /** Lets the stored answers count under another question, language model or names. */
  sameQuestion?: boolean;
  /** Asks again about the rows that the oracle failed on. So does another question or language model. */
  retryFailed?: boolean;
  /** The table that `options.teach` names. */
  taught?: TaughtFile;
  /** How texts get vectors that the project lacks. A URL may hold a secret, so it is not stored. */
  embedding?: Parsed<typeof EMBEDDING_OPTIONS>;
}

/** The part of a table's options that changes what a cell means. */
export function readingOf({ types, missing, missingIn, decimal, dateOrder }: TableOptions): Record<string, unknown> {
  return { types, missing, missingIn, decimal, dateOrder };
}

/** A table, and the durable log of the runs on it. */
export class Project {
  /** What opening it found or changed, for the user. */
  readonly notes: string[] = [];
  readonly state: ProjectState;

  private constructor(
    readonly log: EventLog<ProjectEvent>,
    readonly source: Source,
    readonly embedding: ProjectRequest['embedding'],
  ) {
    this.state = new ProjectState(log.events);
  }

  /** Makes the project, or brings it in line with the request. With no folder it lives in memory. */
  static async open(folder: string | undefined, source: Source, request: ProjectRequest): Promise<Project> {
    const log = await EventLog.open(folder, LEARN_LOG);
    try {
      const project = new Project(log, source, request.embedding);
      await project.reconcile(request);
      return project;
    } catch (error) {
      if (log.events.length === 0) log.discard();
      log.close();
      throw error;
    }
  }

  get folder(): string | undefined {
    return this.log.folder;
  }

  get run(): StoredRun {
    return this.state.run as StoredRun;
  }

  get settings(): LearnerSettings {
    return this.state.settingsOf(this.run);
  }

  /** The run's last standing, unless a changed answer has withdrawn it. */
  get loggedResult(): LoggedResult | undefined {
    return loadResult(this.log, this.state, this.run);
  }

  get wording(): Wording {
    return this.state.wording;
  }

  /** What a labeller may see: not the hidden columns, nor one that holds answers or a model's guesses. */
  get visibleColumns(): string[] {
    const { labelColumn, settings } = this.run;
    const secret = [
      labelColumn,
      (settings.audit as { column?: string } | undefined)?.column,
      guideColumnsOf(settings as GoalOptions),
    ].flatMap((name) => name ?? []);
    return this.source.columnNames.filter((name) => !isHidden(name, [...this.wording.hidden, ...secret]));
  }

  /** When this returns, all of the events are on disk. If it throws, none is. */
  record(events: readonly ProjectEvent[]): void {
    const spelled = events.map((event) => ('by' in event ? { ...event, by: this.state.spellingOf(event.by) } : event));
    if (events.length > 0) for (const event of this.log.append(spelled)) this.state.apply(event);
  }

  /** Goes on from a sealed run, and says so. */
  async unseal(): Promise<string[]> {
    const { events, notes } = await follow(this.state, this.run, budgetOf(this.run));
    this.record(events);
    return notes;
  }

  close(): void {
    this.log.close();
  }

  /** Logs nothing unless all of the request is accepted. */
  private async reconcile(request: ProjectRequest): Promise<void> {
    const { source, log } = this;
    const events = await this.tableEvents(await source.fingerprint(), request);
    const draft = this.stateAfter(events);
    const options = this.withKnown(draft, request);
    const reading = readingOf(request.reading ?? {});
    const wordingEvents = this.wordingEvents(request, draft);
    const classes = this.classesOf(wordingEvents[0] ?? this.wording, request);
    const choice = await chooseRun(draft, { ...request, ...classes, options, reading }, (run) =>
      loadResult(log, draft, run),
    );
    const start = choice.events.find((event) => event.type === 'run');
    if (start) {
      const classes = { labelNames: (wordingEvents[0] ?? this.wording).labelNames, positiveClass: start.positiveClass };
      const { settings, labelNames } = inRuleClasses(parseOptions(LEARNER_OPTIONS, options), classes);
      const goal = checkedGoalOf(settings, !(source instanceof MemorySource));
      const guiding = { ...classes, ...request.embedding, labelColumn: start.labelColumn };
      checkGuideInputs(settings, guiding, source.columnNames);
      // A misspelt column should not become the project's setting. In a database this check would cost a scan.
      const dataset = source instanceof MemorySource && (await datasetFor(source, settings, start));
      if (dataset && goal.makes)
        await goal.inspect?.(
          { ...dataset, labelNames: labelNames ?? dataset.labelNames },
          settings,
          source.columnNames,
        );
      if (dataset && request.taught)
        labelsToTeach(
          request.taught.table,
          await reportForGuide(source, dataset, settings, guiding),
          settings,
          guiding,
        );
    }
    if (request.taught) keepTaught(log.folder, request.taught);
    this.notes.push(...choice.notes);
    const isRetry = request.retryFailed || wordingEvents.some((after) => changeOf(this.wording, after));
    const settled = [...events, ...this.placeEvents(request), ...wordingEvents];
    this.record([...settled, ...(isRetry ? await this.withRetries(draft, settled, choice.events) : choice.events)]);
  }

  private async tableEvents(fingerprint: string, { tableChanged }: ProjectRequest): Promise<ProjectEvent[]> {
    const { source } = this;
    const { table, entries, sent } = this.state;
    if (table?.fingerprint === fingerprint) return [];
    const event = { type: 'table' as const, fingerprint, rows: source.rowCount, columns: [...source.columnNames] };
    if (!table || entries.size + sent.size === 0) return [{ ...event, carried: [] }];
    if (table.isOfFirstRelease && (await source.hasFingerprint(table.fingerprint))) {
      const rows = Array.from(entries.keys(), (id) => ({ id, check: fingerprintOfRow(source, { id, row: {} }) }));
      return [{ type: 'reread', fingerprint, columns: event.columns, rows }];
    }
    const { explanation, carried } = await tableChange(source, table, entries);
    const kept = `${carried.length.toLocaleString('en-US')} of the ${count(entries.size, 'answer')}`;
    if (!tableChanged) {
      throw new InputError(
        `The table is not the one that the project ${JSON.stringify(this.folder)} was made for: ${explanation} ` +
          `Put the old table back, or add --table-changed to start a new run on this one that keeps ${kept}.`,
      );
    }
    this.notes.push(`The table has changed: ${explanation} Keeping ${kept}; the log still holds them all.`);
    return [{ ...event, carried }];
  }

  private withKnown({ runs }: ProjectState, { options, knownAsIn }: ProjectRequest): LearnerOptions {
    const run = knownAsIn === undefined ? undefined : runs[knownAsIn - 1];
    if (!run?.imported.length) return options;
    if (run.isOnThisTable) return { ...options, known: run.imported };
    this.notes.push('The known labels that were imported name rows of the old table. Give them again to use them.');
    return options;
  }

  /** Among more than two classes, the answers keep theirs whichever is set against the rest. */
  private classesOf({ labelNames }: Wording, { positive }: ProjectRequest): Partial<RunRequest> {
    if (labelNames.length <= 2) return {};
    return { classCount: labelNames.length, positive: undefined, positiveClass: positiveClassOf(labelNames, positive) };
  }

  private placeEvents({ flags }: ProjectRequest): ProjectEvent[] {
    const { location } = this.source;
    const { place } = this.state;
    if (location === undefined && flags === undefined) return [];
    const stored = asStored(flags ?? {});
    const isSame = place && place.location === location && isDeepStrictEqual(place.flags, stored);
    return isSame ? [] : [{ type: 'place', location, flags: stored }];
  }

  private wordingEvents({ wording = {}, sameQuestion }: ProjectRequest, state: ProjectState): EventOf<'wording'>[] {
    const before = this.wording;
    checkHidden(wording.hidden?.filter((name) => !before.hidden.includes(name)) ?? [], this.source.columnNames);
    const after = { ...before, ...asStored(wording) };
    if (isDeepStrictEqual(asStored(after), asStored(before))) return [];
    const hasAnswers = [...state.entries.values()].some(({ final }) => final.label !== FAILED);
    const holder = `the project ${JSON.stringify(this.folder)}`;
    if (hasAnswers) checkSameQuestion(before, after, holder, sameQuestion);
    else if (state.run?.imported.length) checkOrder(before.labelNames, after.labelNames, holder);
    return [{ type: 'wording', ...after }];
  }

  /** Takes back the rows that the oracle failed on. Other answers lead a learner elsewhere, so that takes fresh keys. */
  private async withRetries(
    { entries }: ProjectState,
    earlier: readonly ProjectEvent[],
    choice: readonly ProjectEvent[],
  ): Promise<ProjectEvent[]> {
    const failed = [...entries.values()].filter(({ final }) => final.label === FAILED);
    const events = [...failed.map(({ id, first: { by } }) => ({ type: 'undo' as const, id, by })), ...choice];
    if (failed.length === 0) return events;
    const cause = `${count(failed.length, 'failed row')} may be asked about again.`;
    const state = this.stateAfter([...earlier, ...events]);
    const run = state.run as StoredRun;
    const next = run.answers > 0 && !run.settings.check ? await follow(state, run, budgetOf(run), cause) : undefined;
    this.notes.push(...(next?.notes ?? [cause]));
    return [...events, ...(next?.events ?? [])];
  }

  private stateAfter(events: readonly ProjectEvent[]): ProjectState {
    return new ProjectState([...this.log.events, ...events.map((event) => ({ ...event, seq: 0, at: '' }))]);
  }
}
