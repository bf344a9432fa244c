import type { Question } from '../run/driver.js';
import type { Project } from './project.js';
import { cellsOf } from './rows.js';
import { type Entry, givenBy, isDisputed, lastWordOf, nameOfLabel } from './state.js';
import type { Tickets } from './tickets.js';
import type { History } from './turn.js';

export interface HistoryQuery {
  /** Only the rows that this labeller answered. */
  by?: string;
  /** Words that must each be found, in any case: in a visible cell, or as the row's id, answer or labeller. */
  search?: string;
  /** Only the rows on which people differ. */
  disputed?: boolean;
  offset: number;
  limit: number;
}

/** The answered rows, newest first. */
export async function historyOf(project: Project, tickets: Tickets, query: HistoryQuery): Promise<History> {
  const { by, search = '', disputed, offset, limit } = query;
  const theirs = [...project.state.entries.values()].filter(
    (entry) => (by === undefined || givenBy(entry, by)) && (!disputed || isDisputed(entry)),
  );
  const all = (await matching(project, theirs, search)).reverse();
  const page = all.slice(offset, offset + limit);
  const rows = await rowsOf(project, page);
  const entries = page.map((entry, i) => {
    const { first, final, seconds } = entry;
    const second = seconds.find(({ label }) => label !== final.label) ?? seconds.at(0);
    const own = by === undefined ? undefined : lastWordOf(entry, by);
    return {
      ...tickets.show(rows[i]),
      label: final.label,
      by: final.by,
      at: final.at,
      isChanged: final !== first,
      isDisputed: isDisputed(entry),
      ...(second && { second: { label: second.label, by: second.by } }),
      ...(own && { own: { label: own.label, at: own.at } }),
    };
  });
  return { total: all.length, entries };
}

async function matching(project: Project, entries: Entry[], search: string): Promise<Entry[]> {
  const words = folded(search).match(/\S+/g);
  if (!words) return entries;
  const { source, visibleColumns, wording } = project;
  const rows = await rowsOf(project, entries);
  return entries.filter(({ id, final }, i) => {
    const about = [`row ${id}`, nameOfLabel(final.label, wording), final.by];
    const text = folded([...about, ...cellsOf(source, rows[i], visibleColumns)].join('\n'));
    return words.every((word) => text.includes(word));
  });
}

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

async function rowsOf({ source }: Project, entries: readonly Entry[]): Promise<Question[]> {
  const ids = entries.map(({ id }) => id);
  return ids.length === 0 ? [] : (await source.rows(ids)).map((row, i) => ({ id: ids[i], row }));
}
