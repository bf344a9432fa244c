import { type AnswerLabel, FAILED, type Label, type LabelNames } from '../base/label.js';
import { optionsAmong, parseOptions } from '../base/options.js';
import { isSameName } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import { oneClassOf } from '../run/classes.js';
import { LEARNER_OPTIONS, type LearnerSettings } from '../run/options.js';
import { LEARNER_VERSION } from '../run/version.js';
import type { EventOf, ProjectEvent } from './events.js';
import type { Logged } from './log.js';

export interface Opinion {
  label: AnswerLabel;
  by: string;
  at: string;
  seq: number;
}

/** All that was said about one row. */
export interface Entry {
  id: RowId;
  check: string;
  first: Opinion;
  /** The answer that counts: the first, or its latest correction. */
  final: Opinion;
  /** Other people's answers. They measure agreement, and never reach the learner. */
  seconds: Opinion[];
  /** Whether the log itself says that a second person is to be asked. */
  isForTwo: boolean;
  /** The event at which someone last corrected the answer, or confirmed it. */
  reviewedAt?: number;
}

export interface StoredRun extends Logged<EventOf<'run'>> {
  /** From 1. */
  number: number;
  /** False once the table has changed, even if it has changed back: the answers' ids have moved on. */
  isOnThisTable: boolean;
  /** The answers that there were when it began. A row that the oracle failed on is none, so that it can be asked again. */
  inherited: { id: RowId; label: Label | null }[];
  changes: Logged<EventOf<'budget' | 'lookahead'>>[];
  /** How many were given while it was the current run. */
  answers: number;
  /** How many of those were taken back. */
  undone: number;
}

export type Wording = Omit<EventOf<'wording'>, 'type'>;

/** What a project's events add up to. */
export class ProjectState {
  table: EventOf<'table'> | undefined;
  place: EventOf<'place'> | undefined;
  wording: Wording = { labelNames: ['0', '1'], hidden: [] };
  readonly runs: StoredRun[] = [];
  /** The current run. */
  run: StoredRun | undefined;
  /** In the order of their first answers. */
  entries = new Map<RowId, Entry>();
  /** The rows that went out in a batch. */
  readonly sent = new Map<RowId, { by: string; check: string }>();
  corrections = 0;
  /** Everyone who has answered or was sent rows. */
  private readonly names = new Set<string>();
  /** The last event after which the run may ask about other rows than before. */
  basis = 0;
  /** The same, but for changes of the budget, which only move the run's end. */
  basisBeforeBudgets = 0;
  /** Answers before this event are known rows of some run, so they can be corrected but not undone. */
  lastStart = 0;
  /** Second opinions on rows whose first answer was undone. */
  private readonly orphans = new Map<RowId, Opinion[]>();

  constructor(events: readonly Logged<ProjectEvent>[]) {
    for (const event of events) this.apply(event);
  }

  labelOf(id: RowId): AnswerLabel | undefined {
    return this.entries.get(id)?.final.label;
  }

  /** How a name was first written here, or by one of `others`. */
  spellingOf(name: string, others: readonly string[] = []): string {
    return this.names.has(name) ? name : ([...this.names, ...others].find((own) => isSameName(own, name)) ?? name);
  }

  /** A correction to the same label only settles a dispute. */
  isConfirmation(event: ProjectEvent): boolean {
    return event.type === 'correction' && event.label === this.labelOf(event.id);
  }

  /** A run that got no answer and had no random sample made no draw. It spent no δ, and is forgotten when another takes over. */
  get spentRuns(): StoredRun[] {
    return this.runs.filter((run) => run.answers > 0 || run.settings.knownRandom);
  }

  /** What replays a run as it stood after `stage` of its changes. */
  settingsOf(run: StoredRun, stage: number = run.changes.length): LearnerSettings {
    const changes = run.changes.slice(0, stage);
    const budgets = [run, ...changes].flatMap((event) => ('budget' in event ? [leftOf(event.budget, run)] : []));
    const known = new Map(run.imported.map(({ id, label }) => [id, label]));
    for (const { id } of run.inherited) known.set(id, this.labelOf(id) as Label | null);
    const corrected = run.inherited.filter(({ id, label }) => known.get(id) !== label);
    const laterLookaheads = changes.flatMap((event) =>
      event.type === 'lookahead' ? [{ from: event.from, lookahead: event.lookahead }] : [],
    );
    return parseOptions(LEARNER_OPTIONS, {
      ...optionsAmong(LEARNER_OPTIONS, run.settings),
      seed: run.seed,
      randomKnown: run.settings.knownRandom ? run.imported.length : undefined,
      earlierKnown: corrected.length > 0 ? corrected : undefined,
      known: Array.from(known, ([id, label]) => ({ id, label })),
      budget: budgets.at(-1) ?? undefined,
      earlierBudgets: budgets.slice(0, -1).map((budget) => budget ?? Number.MAX_SAFE_INTEGER),
      lookahead: run.lookahead,
      laterLookaheads,
    });
  }

  apply(event: Logged<ProjectEvent>): void {
    if ('by' in event) this.names.add(event.by);
    if (!['answer', 'second', 'batch', 'place', 'wording'].includes(event.type) && !this.isConfirmation(event))
      this.basis = event.seq;
    if (this.basis === event.seq && event.type !== 'budget') this.basisBeforeBudgets = event.seq;
    switch (event.type) {
      case 'table':
        this.changeTable(event);
        break;
      case 'reread':
        this.reread(event);
        break;
      case 'place':
        this.place = event;
        break;
      case 'wording':
        this.reword(event);
        break;
      case 'run':
        this.startRun(event);
        break;
      case 'return':
        this.forgetUnspentRun();
        this.run = this.runs[event.run - 1];
        break;
      case 'budget':
      case 'lookahead':
        this.run?.changes.push(event);
        break;
      case 'batch':
        for (const { id, check } of event.rows) this.sent.set(id, { by: event.by, check });
        break;
      case 'undo':
        this.undo(event);
        break;
      default:
        this.takeOpinion(event);
    }
  }

  private reword({ question, labelNames, hidden, model, twice }: Wording): void {
    this.wording = { question, labelNames, hidden, model, twice };
  }

  private changeTable(event: EventOf<'table'>): void {
    const before = this.entries;
    this.table = event;
    this.entries = new Map(
      event.carried.map(({ from, id, check }) => [id, { ...(before.get(from) as Entry), id, check }]),
    );
    for (const run of this.runs) run.isOnThisTable = false;
    this.sent.clear();
    this.orphans.clear();
  }

  private reread({ fingerprint, columns, rows }: EventOf<'reread'>): void {
    this.table = { ...(this.table as EventOf<'table'>), fingerprint, columns, isOfFirstRelease: false };
    for (const { id, check } of rows) (this.entries.get(id) as Entry).check = check;
  }

  private startRun(event: Logged<EventOf<'run'>>): void {
    this.forgetUnspentRun();
    this.lastStart = event.seq;
    this.run = {
      ...event,
      number: this.runs.length + 1,
      isOnThisTable: true,
      inherited: [...this.entries.values()].flatMap(({ id, final: { label } }) =>
        label === FAILED ? [] : { id, label },
      ),
      changes: [],
      answers: 0,
      undone: 0,
    };
    this.runs.push(this.run);
  }

  private forgetUnspentRun(): void {
    if (this.run && !this.spentRuns.includes(this.run)) this.runs.pop();
  }

  private takeOpinion(event: Logged<EventOf<'answer' | 'second' | 'correction'>>): void {
    const { id, label, by, at, seq } = event;
    const opinion = { label, by, at, seq };
    if (event.type === 'answer') {
      const seconds = (this.orphans.get(id) ?? []).filter((second) => second.by !== by);
      const isForTwo = event.twice === true;
      this.entries.set(id, { id, check: event.check, first: opinion, final: opinion, seconds, isForTwo });
      if (this.run) this.run.answers++;
      return;
    }
    const entry = this.entries.get(id) as Entry;
    if (event.type === 'second') {
      entry.seconds = [...entry.seconds.filter((second) => second.by !== by), opinion];
      return;
    }
    entry.reviewedAt = seq;
    if (this.isConfirmation(event)) return;
    entry.final = opinion;
    this.corrections++;
  }

  private undo({ id, by }: EventOf<'undo'>): void {
    const entry = this.entries.get(id) as Entry;
    entry.seconds = entry.seconds.filter((second) => second.by !== by);
    if (entry.first.by !== by) return;
    if (this.run && entry.first.seq > this.run.seq) this.run.undone++;
    this.orphans.set(id, entry.seconds);
    this.entries.delete(id);
  }
}

/** Another learner would ask other questions, so such a run is shown as it stood, and never replayed. */
export function isSealed({ engine }: { engine: number }): boolean {
  return engine !== LEARNER_VERSION;
}

/** How much of its budget is gone. */
export function spentBy({ spent = 0, answers, undone }: StoredRun): number {
  return spent + answers - undone;
}

function leftOf(budget: number | null, { spent = 0 }: StoredRun): number | null {
  return budget && Math.max(0, budget - spent);
}

/** As the user gave it, with the part that went to sealed runs. */
export function budgetOf(run: StoredRun): number | null {
  return (run.changes.findLast((event) => event.type === 'budget') ?? run).budget;
}

export function lookaheadOf(run: StoredRun): number {
  return (run.changes.findLast((event) => event.type === 'lookahead') ?? run).lookahead;
}

/** The wording for a person, who should not be asked "0 or 1?". */
export function wordsOf({ question, labelNames }: Wording): { question: string; labelNames: LabelNames } {
  if (labelNames.length > 2) return { question: question ?? 'Which class is this?', labelNames };
  const [no, yes] = labelNames.map((name, label) => (name === String(label) ? ['No', 'Yes'][label] : name));
  return { question: question ?? `${yes} or ${no === 'No' ? 'no' : no}?`, labelNames: [no, yes] };
}

/** What the predictions of a run's rule are called. */
export function ruleNamesOf(labelNames: LabelNames, { positiveClass }: StoredRun): LabelNames {
  return positiveClass === undefined ? labelNames : oneClassOf(labelNames, positiveClass).labelNames;
}

export function nameOfLabel(label: AnswerLabel, wording: Wording): string {
  if (label === FAILED) return 'No answer';
  return label === null ? 'Skipped' : wordsOf(wording).labelNames[label];
}

/** Whether a second opinion differs from the answer that counts, and nobody has decided between them since. */
export function isDisputed({ final, seconds, reviewedAt = 0 }: Entry): boolean {
  return seconds.some(({ label, seq }) => label !== final.label && seq > reviewedAt);
}

/** The row's fingerprint is its lot, so a share that is set later reaches the earlier answers too. */
export function awaitsSecond({ isForTwo, seconds, check, final }: Entry, share = 0): boolean {
  const lot = Number.parseInt(check.slice(-8), 16) / 2 ** 32;
  return (isForTwo || lot < share) && seconds.length === 0 && final.label !== FAILED;
}

/** The answer or second opinion that `by` gave to a row. */
export function givenBy({ first, seconds }: Entry, by: string): Opinion | undefined {
  return first.by === by ? first : seconds.find((second) => second.by === by);
}

/** The same, or their correction if that stands. */
export function lastWordOf(entry: Entry, by: string): Opinion | undefined {
  return entry.final.by === by ? entry.final : givenBy(entry, by);
}
