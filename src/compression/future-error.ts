import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import type { Table } from '../table/table.js';
import type { Model } from '../tree/model.js';
import { applyRule } from '../tree/rule.js';
import { ruleFromTree } from '../tree/tree.js';
import { compressionBound } from './bound.js';
import { decode } from './message.js';
import { decodeTree, keptRow } from './tree-decoder.js';
import { encodeTree } from './tree-encoder.js';

export interface FutureError {
  /** With chance at least 1 − `delta`, the tree's error rate on future rows is at most this. */
  errorRate: number;
  delta: number;
  /** What must be true of the table. asktree cannot check it. */
  assumption: string;
  /** The tree is rebuilt from this many rows, a row counting each time that it is used, and `bits` more bits. */
  keptRows: number;
  bits: number;
}

const ASSUMPTION = "the table's rows and future rows are independent draws from one distribution";

/** The compression bound for a model that was tidied on this fully labelled table. Null if it cannot be rebuilt. */
export function futureErrorOf(
  model: Model,
  table: Table,
  labelOf: (id: number) => Label | null,
  delta: number,
): FutureError | null {
  const { kept, message } = encodeTree(model, table);
  const bits = bitsToRebuild(model, table, kept, message);
  if (bits === null) return null;
  const rule = ruleFromTree(model.tree, model.columns);
  const values = model.columns.map(({ name }) => table.column(name).values);
  const isWrong = (id: number): boolean => applyRule(rule, values, id) !== labelOf(id);
  let mistakes = 0;
  for (let id = 0; id < table.rowCount; id++) if (isWrong(id)) mistakes++;
  mistakes -= [...new Set(kept)].filter(isWrong).length;
  const errorRate = compressionBound({ examples: table.rowCount, kept: kept.length, mistakes, bits, delta });
  return { errorRate, delta, assumption: ASSUMPTION, keptRows: kept.length, bits };
}

function bitsToRebuild(model: Model, table: Table, kept: readonly number[], message: readonly number[]): number | null {
  const rows = kept.map((id) => keptRow(table, id));
  try {
    const { value, bits } = decode(message, (read) => decodeTree(rows, read, model.missing));
    // Agreeing on the table is not enough: the thresholds decide future rows that fall in a gap.
    return JSON.stringify(value.tree) === JSON.stringify(model.tree) ? bits : null;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
