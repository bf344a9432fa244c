import { type AnswerLabel, FAILED, type Label } from '../base/label.js';
import type { ColumnType } from '../table/column.js';
import { type Holders, holdersOf, isHolder, type WordIndex } from '../table/text/word-index.js';

/** Sends a row left if `x <= at` (ordered) or `x === at` (category). With `at` = −∞ it asks "is x missing?". */
export interface Split {
  feature: number;
  ordered: boolean;
  at: number;
  missingLeft: boolean;
  /** Two or more categories, ascending, that all go left. `at` is the first. */
  among?: number[];
  /** Text: the rows that contain word number `at`, and go left. They are rows of the table that the feature was read from. */
  holders?: Holders;
}

export interface Branch {
  split: Split;
  left: Rule;
  right: Rule;
}

/** A tree over numbered features, as the solver and learner see it. `Tree` is its public, named form. */
export type Rule = Label | Branch;

/** A leaf that leaves its rows to the oracle. It is no class's position, and fits the bytes that `predict` returns. */
export const ASK = 255 as Label;

/** One array for each feature, one entry for each row. NaN is a missing value. */
export type FeatureValues = readonly ArrayLike<number>[];

export function goesLeft({ ordered, at, missingLeft, among, holders }: Split, x: number): boolean {
  if (Number.isNaN(x)) return missingLeft;
  if (ordered) return x <= at;
  return holders !== undefined ? isHolder(holders, x) : among ? among.includes(x) : x === at;
}

/** The split that sends these categories left, in its one form. */
export function splitOnCategories(feature: number, categories: readonly number[], missingLeft: boolean): Split {
  const among = [...new Set(categories)].sort((a, b) => a - b);
  return { feature, ordered: false, at: among[0] ?? -Infinity, missingLeft, ...(among.length > 1 && { among }) };
}

export function splitOnWord(feature: number, word: number, index: WordIndex): Split {
  return { feature, ordered: false, at: word, missingLeft: false, holders: holdersOf(index, word) };
}

/** Gives each split on a word the table's rows that contain it. That takes a pass over the table, so searches leave it to the end. */
export function withHolders(rule: Rule, types: readonly ColumnType[]): Rule {
  if (typeof rule === 'number') return rule;
  const { feature, at } = rule.split;
  const { index } = types[feature];
  return {
    split: index ? splitOnWord(feature, at, index) : rule.split,
    left: withHolders(rule.left, types),
    right: withHolders(rule.right, types),
  };
}

export function applyRule(rule: Rule, values: FeatureValues, row: number): Label {
  let node = rule;
  while (typeof node !== 'number')
    node = goesLeft(node.split, values[node.split.feature][row]) ? node.left : node.right;
  return node;
}

export function predictionFor(rule: Rule, row: { values: readonly number[] }): Label {
  if (typeof rule === 'number') return rule;
  return predictionFor(goesLeft(rule.split, row.values[rule.split.feature]) ? rule.left : rule.right, row);
}

/** Whether an answer makes a prediction a mistake. A failed row always does, and a skip never. */
export function countsAgainst(call: Label, label: AnswerLabel): boolean {
  return label === FAILED || (label !== null && label !== call && call !== ASK);
}

export function isSameRule(a: Rule, b: Rule): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function leafCount(rule: Rule): number {
  return typeof rule === 'number' ? 1 : leafCount(rule.left) + leafCount(rule.right);
}

/** What each leaf predicts, left before right. */
export function labelsOf(rule: Rule): Label[] {
  return typeof rule === 'number' ? [rule] : [...labelsOf(rule.left), ...labelsOf(rule.right)];
}

export function hasAsk(rule: Rule): boolean {
  return labelsOf(rule).includes(ASK);
}

/** The splits, each before those below it, left before right. */
export function splitsOf(rule: Rule): Split[] {
  return typeof rule === 'number' ? [] : [rule.split, ...splitsOf(rule.left), ...splitsOf(rule.right)];
}
