import { InputError } from '../base/errors.js';
import { show } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import type { Question } from '../run/driver.js';
import { MemorySource } from '../source/source.js';
import type { EventOf } from './events.js';
import type { Project } from './project.js';
import { cellsOf, findRows, fingerprintOfRow } from './rows.js';
import type { RowName, VisibleRow } from './turn.js';

/** An action that was meant for a state of the project which has passed. Nothing was changed. */
export class Conflict extends InputError {}

export const TICKET = /^(r[0-9a-f]{16})\.(\d{1,15})$/;

/** Shows rows, each with a ticket: its fingerprint, and the length of the log when it was shown. */
export class Tickets {
  /** Kept only if the table has just changed, as a caller's ids may then be those of the old one. */
  private readonly shown: Set<RowId> | undefined;

  constructor(private readonly project: Project) {
    const { events } = project.log;
    const last = events.findLastIndex(({ type }) => type === 'table' || type === 'answer');
    if (last > 0 && events[last].type === 'table') this.shown = new Set();
  }

  show(question: Question): VisibleRow {
    const { source, log, visibleColumns: names } = this.project;
    const texts = cellsOf(source, question, names);
    this.shown?.add(question.id);
    return {
      id: question.id,
      ticket: `${fingerprintOfRow(source, question)}.${log.events.length}`,
      row: Object.fromEntries(names.map((name, i) => [name, texts[i]])),
    };
  }

  /** The row that was shown, wherever it is now. `atHand` is the row at that id, if it needs no query. */
  async find({ id, ticket }: RowName, atHand?: Question): Promise<Question & { shownAt?: number }> {
    const { source } = this.project;
    const atId = atHand ?? (await findRows(source, [id])).at(0);
    const [, check, shownAt] = TICKET.exec(ticket ?? '') ?? [];
    if (check === undefined) {
      if (!atId) throw new InputError(`The table has no row ${show(id)}.`);
      if (this.shown?.has(id) !== false) return atId;
      throw new Conflict(`The table has changed, so ${show(id)} may now be another row. Ask for a row again.`);
    }
    const tables = this.project.log.events.slice(Number(shownAt)).filter((event) => event.type === 'table');
    const isAsShown = tables.length === 0 && atId && fingerprintOfRow(source, atId) === check;
    const question = isAsShown ? atId : await this.moved(id, check, tables);
    if (!question) throw new Conflict('The table has changed, and no longer has the row that you saw.');
    return { ...question, shownAt: Number(shownAt) };
  }

  /**
   * Rows may be equal in every cell. One that had an answer is traced through the changes. Any other is among the
   * rows that came into the table without one, and a repeated request finds the same.
   */
  private async moved(shown: RowId, check: string, tables: readonly EventOf<'table'>[]): Promise<Question | undefined> {
    const { source } = this.project;
    const traced = tables.reduce<RowId | undefined>(
      (id, { carried }) => carried.find(({ from }) => from === id)?.id,
      tables.length > 0 ? shown : undefined,
    );
    if (traced !== undefined) return (await findRows(source, [traced]))[0];
    const answered = new Set(tables.at(-1)?.carried.map(({ id }) => id));
    const fits = (question: Question): boolean =>
      !answered.has(question.id) && fingerprintOfRow(source, question) === check;
    const [inPlace] = await findRows(source, [shown]);
    if (inPlace && fits(inPlace)) return inPlace;
    // A database's ids stay, so only a file is searched.
    for (let id = 0; source instanceof MemorySource && id < source.rowCount; id++)
      if (fits({ id, row: {} })) return (await findRows(source, [id]))[0];
    return undefined;
  }
}
