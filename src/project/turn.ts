import type { AnswerLabel } from '../base/label.js';
import type { RowId } from '../pool/pool.js';

// What a labeller is shown. These are also replies of the HTTP API, as docs/http-api.md describes them.

/** Which row someone means. An id is only a position, so without the ticket it may be taken for another row. */
export interface RowName {
  id: RowId;
  ticket?: string;
}

/** A row without its hidden columns. */
export interface VisibleRow extends Required<RowName> {
  /** Each cell as the table wrote it. */
  row: Record<string, string>;
}

export interface Card extends VisibleRow {
  /** Whether the labeller had put it off, and nothing else is left. */
  isBack: boolean;
  /** Who has had it for a while, so that the run was waiting for them. */
  heldBy?: string;
}

export interface Turn {
  /** Null while no row is free, and when none is needed. */
  card: Card | null;
  done: boolean;
  /** While no row is free: who holds the ones that are needed. */
  waitingFor: string[];
  /** While no row is free: how many of the needed ones this labeller has put off. */
  putOff: number;
  /** The receipt of the answer that an undo would take back. */
  lastReceipt: number | null;
}

export interface Receipt {
  /** The answer's place in the log. */
  receipt: number;
  /** Whether this name had given that answer already. */
  isRepeat: boolean;
}

export interface HistoryEntry extends VisibleRow {
  /** The answer that counts, and whose it is. */
  label: AnswerLabel;
  by: string;
  at: string;
  isChanged: boolean;
  /** Whether a second opinion differs, and nobody has changed or confirmed the answer since. */
  isDisputed: boolean;
  second?: { label: AnswerLabel; by: string };
  /** In one labeller's history: what they said themselves. */
  own?: { label: AnswerLabel; at: string };
}

export interface History {
  total: number;
  entries: HistoryEntry[];
}

/** A changed answer took the run back, and it has not yet come as far again. */
export interface Setback {
  id: RowId;
  by: string;
  /** The labels that the run used before, and the answers that it did not. */
  labels: number;
  unused: number;
  wasSettled: boolean;
}
