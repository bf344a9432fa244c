import { sum } from '../base/doubles.js';
import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { isOfText } from '../table/column.js';
import type { Table } from '../table/table.js';
import type { Model } from '../tree/model.js';
import { applyRule, splitsOf } from '../tree/rule.js';
import { ruleFromTree, type Tree } from '../tree/tree.js';
import { compressionBound } from './bound.js';
import { decode, decodeClasses, encodeClasses } from './message.js';
import { CELL_FORMATS, decodeTree, IS_MISSING, keptRow, SPLIT } from './tree-decoder.js';
import { encodeTree, ruleOn } from './tree-encoder.js';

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

/** What it takes to rebuild a tree. */
export interface TreeSize {
  keptRows: number;
  bits: number;
}

type Loss = { weightColumn?: string; falsePositiveCost: number; falseNegativeCost: number };

/** The bound counts plain mistakes on independent rows. */
export function obstacleToBound(loss: Loss): string | null {
  if (loss.weightColumn !== undefined) return 'the rows are weighted';
  return loss.falsePositiveCost === loss.falseNegativeCost ? null : 'the two kinds of mistake have unequal costs';
}

/**
 * For a model that was tidied on this table. Null if it cannot be rebuilt. With more than two classes, the table must
 * have a row of each class that the tree gives. Those rows count in `keptRows`, but are not in `kept`.
 */
export function sizeOfTree(model: Model, table: Table): (TreeSize & { kept: number[] }) | null {
  const { marked, ...ofClasses } = sizeOfClasses(model);
  const splits = { ...model, tree: marked };
  const { kept, message } = encodeTree(splits, table);
  const bits = bitsToRebuild(splits, table, kept, message);
  return bits === null ? null : { kept, keptRows: kept.length + ofClasses.keptRows, bits: bits + ofClasses.bits };
}

/** What the leaves take beyond a 0 or 1 each, and the tree that has only those. */
function sizeOfClasses({ tree, labelNames }: Model): TreeSize & { marked: Tree } {
  if (labelNames.length === 2) return { marked: tree, keptRows: 0, bits: 0 };
  const { marked, classes, message } = encodeClasses(tree);
  const { bits } = decode(message, (read) => decodeClasses(marked, classes, read));
  return { marked, keptRows: classes.length, bits };
}

/**
 * For a tidied model on a database's typed cells, which leave no reading to get wrong: the same decoder, told each
 * split's column among all `columns` and its reading.
 */
export function sizeOfTypedTree(model: Model, columns: number): TreeSize | null {
  // The scheme has no way to name a word or a count.
  if (model.columns.some(isOfText)) return null;
  const splits = splitsOf(ruleFromTree(model.tree, model.columns));
  const ofClasses = sizeOfClasses(model);
  const bitsPerSplit = Math.log2(columns * CELL_FORMATS.length * (IS_MISSING + 1));
  const thresholds = splits.filter(({ ordered, at }) => ordered && at > -Infinity).length;
  // Each category of a set takes a row, and a bit that says whether another follows.
  const sets = splits.flatMap(({ among }) => among?.length ?? []);
  return {
    keptRows: ofClasses.keptRows + splits.length + thresholds + sum(sets) - sets.length,
    bits: ofClasses.bits + (2 * splits.length + 1) * Math.log2(SPLIT + 1) + splits.length * bitsPerSplit + sum(sets),
  };
}

/** `mistakes` is at least the tree's mistakes on the rows that are not kept. */
export function futureErrorFrom(size: TreeSize, rows: number, mistakes: number, delta: number): FutureError {
  const { keptRows, bits } = size;
  const errorRate = compressionBound({ examples: rows, kept: keptRows, mistakes, bits, delta });
  return { errorRate, delta, assumption: ASSUMPTION, keptRows, bits };
}

/** The compression bound for a model that was tidied on this fully labelled table. Null if it cannot be rebuilt. */
export function futureErrorOf(
  model: Model,
  table: Table,
  labelOf: (id: number) => Label | null,
  delta: number,
): FutureError | null {
  const size = sizeOfTree(model, table);
  if (!size) return null;
  const { rule, values } = ruleOn(model, table);
  const isWrong = (id: number): boolean => applyRule(rule, values, id) !== labelOf(id);
  let mistakes = 0;
  const seen = new Set<Label | null>();
  for (let id = 0; id < table.rowCount; id++) {
    if (isWrong(id)) mistakes++;
    seen.add(labelOf(id));
  }
  if (givesUnseenClass(model, seen)) return null;
  return futureErrorFrom(size, table.rowCount, mistakes - [...new Set(size.kept)].filter(isWrong).length, delta);
}

/** No row is then known from which a decoder could read that class. */
export function givesUnseenClass({ tree, labelNames }: Model, seen: ReadonlySet<unknown>): boolean {
  return labelNames.length > 2 && encodeClasses(tree).classes.some((label) => !seen.has(label));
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
