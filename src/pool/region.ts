import { countAtMost } from '../base/doubles.js';
import type { Label } from '../base/label.js';
import { type Holders, isHolder } from '../table/text/word-index.js';
import { labelsOf, type Rule, type Split } from '../tree/rule.js';

/** Holds if `x <= atMost` or `x > above`. An infinite limit switches its half off, or on for every value. */
export interface Tails {
  feature: number;
  missing: boolean;
  atMost: number;
  above: number;
}

/** Holds if being among `categories` equals `among`. */
interface Membership {
  feature: number;
  missing: boolean;
  /** Whole numbers, ascending. */
  categories: number[];
  among: boolean;
}

/** Holds if a text's being among the `holders` of a word equals `among`. */
interface Containment {
  feature: number;
  missing: boolean;
  holders: Holders;
  among: boolean;
}

/** A test on one feature. `missing` is its outcome on a missing value. */
export type Condition = Tails | Membership | Containment;

/** The rows that pass every condition. */
export type Box = Condition[];

/** The rows that lie in some `yes` box and in some `no` box: those on which a set of trees may disagree. */
export interface Region {
  yes: Box[];
  no: Box[];
}

export const WHOLE_TABLE: Region = { yes: [[]], no: [[]] };

export function holds(condition: Condition, x: number): boolean {
  if (Number.isNaN(x)) return condition.missing;
  if ('categories' in condition) return admits(condition, x);
  if ('holders' in condition) return isHolder(condition.holders, x) === condition.among;
  return x <= condition.atMost || x > condition.above;
}

export function admits({ categories, among }: Pick<Membership, 'categories' | 'among'>, x: number): boolean {
  return (categories[countAtMost(categories, x) - 1] === x) === among;
}

/** For one row. `rowsInRegion` is faster for many. */
export function contains({ yes, no }: Region, values: readonly number[]): boolean {
  const isInside = (box: Box): boolean => box.every((condition) => holds(condition, values[condition.feature]));
  return yes.some(isInside) && no.some(isInside);
}

export function sideOf({ feature, ordered, at, missingLeft, among, holders }: Split, left: boolean): Condition {
  const missing = missingLeft === left;
  if (holders !== undefined) return { feature, missing, holders, among: left };
  if (!ordered) return { feature, missing, categories: among ?? (at === -Infinity ? [] : [at]), among: left };
  return { feature, missing, atMost: left ? at : -Infinity, above: left ? Infinity : at };
}

/** Left before right. */
export function leavesOf(rule: Rule, box: Box = []): { label: Label; box: Box }[] {
  if (typeof rule === 'number') return [{ label: rule, box }];
  const [left, right] = [true, false].map((isLeft) => [...box, sideOf(rule.split, isLeft)]);
  return [...leavesOf(rule.left, left), ...leavesOf(rule.right, right)];
}

/** The rows to which a rule gives a label. */
export function boxesOf(rule: Rule, label: Label): Box[] {
  return leavesOf(rule).flatMap((leaf) => (leaf.label === label ? [leaf.box] : []));
}

/** Widens a region to the rows on which these rules differ from each other, or from the region's own trees. */
export function disagreement(rules: readonly Rule[], { yes, no }: Region = { yes: [], no: [] }): Region {
  if (rules.flatMap(labelsOf).some((label) => label > 1)) {
    // A region's own trees say only yes or no, so these rules may differ from them anywhere.
    if (yes.length + no.length > 0) return WHOLE_TABLE;
    return { yes: rules.slice(1).flatMap((other) => boxesBetween(rules[0], other)), no: [[]] };
  }
  return {
    yes: [...yes, ...rules.flatMap((rule) => boxesOf(rule, 1))],
    no: [...no, ...rules.flatMap((rule) => boxesOf(rule, 0))],
  };
}

/** The rows on which two rules differ. Rules with the same split are followed in step, which keeps the boxes few. */
function boxesBetween(a: Rule, b: Rule): Box[] {
  if (a === b) return [];
  if (typeof a === 'number') return typeof b === 'number' ? [[]] : boxesBetween(b, a);
  const isInStep = typeof b !== 'number' && JSON.stringify(b.split) === JSON.stringify(a.split);
  return (['left', 'right'] as const).flatMap((side) =>
    boxesBetween(a[side], isInStep ? b[side] : b).map((box) => [sideOf(a.split, side === 'left'), ...box]),
  );
}
