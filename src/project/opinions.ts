import type { Label } from '../base/label.js';
import { quote } from '../base/text.js';
import type { RowId } from '../pool/pool.js';
import type { ProjectEvent } from './events.js';
import type { Project } from './project.js';
import { type Entry, givenBy, isDisputed, lastWordOf, nameOfLabel } from './state.js';
import { Conflict } from './tickets.js';

// What a person's action adds to the log: nothing if it was applied already, and a Conflict if it comes too late.

/** `shownAt` is the length of the log when they saw the row, if a ticket tells. */
export interface Said {
  id: RowId;
  label: Label | null;
  by: string;
  shownAt?: number;
}

/** A row without an answer may have had this very one, and a slow copy of the request must not bring it back. */
export function checkNotUndone({ log }: Project, { id, by, shownAt = Infinity }: Said): void {
  if (log.events.slice(shownAt).some((event) => event.type === 'undo' && event.id === id && event.by === by))
    throw new Conflict(`An answer to this row was taken back meanwhile, under the name ${quote(by)}.`);
}

/** Answering a row that has an answer. Only a caller without tickets replaces their own in this way. */
export function furtherAnswer({ wording }: Project, entry: Entry, { id, label, by, shownAt }: Said): ProjectEvent[] {
  const own = lastWordOf(entry, by);
  if (own?.label === label) return [];
  if (own && shownAt !== undefined) {
    throw new Conflict(
      `Row ${id} already has the answer ${quote(nameOfLabel(own.label, wording))} under the name ${quote(by)}, ` +
        'from another tab or another person. Change it in the history. Two people need two names.',
    );
  }
  if (entry.first.by !== by) return [{ type: 'second', id, label, by }];
  return label === entry.final.label ? [] : [{ type: 'correction', id, label, by }];
}

export function correction({ wording }: Project, entry: Entry, said: Said): ProjectEvent[] {
  const { final } = entry;
  const { id, label, by, shownAt = Infinity } = said;
  if (final.label === label) return isDisputed(entry) ? [{ type: 'correction', id, label, by }] : [];
  if (final.seq > shownAt)
    throw new Conflict(`${final.by} has made it ${quote(nameOfLabel(final.label, wording))} since you saw it.`);
  return [{ type: 'correction', id, label, by }];
}

/** Taking back the answer with this receipt, and the row that it was for. */
export function undoing({ log, state }: Project, by: string, receipt: number): { id: RowId; events: ProjectEvent[] } {
  const event = log.events.at(receipt - 1);
  if ((event?.type !== 'answer' && event?.type !== 'second') || event.by !== by)
    throw new Conflict(`That is no answer of ${quote(by)}.`);
  if (receipt < state.lastStart) throw new Conflict('That answer is from an earlier run. Change it in the history.');
  const { id } = event;
  const entry = state.entries.get(id);
  const given = entry && givenBy(entry, by);
  if (!entry || !given) return { id, events: [] };
  if (given.seq !== receipt) throw new Conflict(`Row ${id} was answered again meanwhile. Change it in the history.`);
  if (!isUndoable(entry, by)) throw new Conflict(`${entry.final.by} has changed the answer to row ${id} meanwhile.`);
  return { id, events: [{ type: 'undo', id, by }] };
}

/** The receipt of the last answer that `by` gave in this run, and can take back. */
export function lastReceiptOf({ state }: Project, by: string): number | null {
  let last = state.lastStart;
  for (const entry of state.entries.values())
    if (isUndoable(entry, by)) last = Math.max(last, givenBy(entry, by)?.seq ?? 0);
  return last > state.lastStart ? last : null;
}

/** Undoing a first answer must not take a colleague's correction with it. */
function isUndoable({ first, final }: Entry, by: string): boolean {
  return first.by !== by || final.by === by;
}
