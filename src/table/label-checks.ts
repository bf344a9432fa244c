import { sum } from '../base/doubles.js';
import { InputError } from '../base/errors.js';
import { MOST_CLASSES } from '../base/label.js';
import { count, quote, quoteList } from '../base/text.js';
import type { Column } from './column.js';
import { readCategories } from './read-column.js';
import type { Table } from './table.js';
import { parseYesNo } from './words.js';

/** In fewer rows, or with fewer of the rarer label, a column may agree with the labels by chance. */
const ROWS_TO_JUDGE = 20;
const LEAST_OF_RARER_LABEL = 5;
const MOST_JUDGED_CLASSES = 200;
/** A repeat may miss this share of the rows that the commonest label misses. */
const SLIPS = 0.05;

/** Refuses spellings of a missing value that leave the labels one class. */
export function checkClassesRemain(table: Table, name: string): void {
  const source = table.source(name);
  if (source.missing.size === 0) return;
  const { categories = [] } = readCategories({ ...source, missing: new Set() }).type;
  const classesOf = (texts: string[]): number =>
    new Set(texts.map((text) => parseYesNo(text) ?? text.toLowerCase())).size;
  const wiped = categories.filter((text) => source.missing.has(text));
  if (classesOf(categories) < 2 || classesOf(categories.filter((text) => !wiped.includes(text))) > 1) return;
  throw new InputError(
    `Reading ${quoteList(wiped)} as missing wipes out a class of the labels in column ${quote(name)}. ` +
      `If it means "no value" in another column, add --missing-in ${quote(`COLUMN=${wiped[0]}`)} instead.`,
  );
}

/** For a column, a warning if its values, or its blanks, repeat the labels or tell one class from the others. */
export function leakWarner(table: Table, name: string): (column: Column) => string | undefined {
  const { type, values: labels } = table.readAs({ name, kind: 'category' });
  const { categories: classes = [] } = type;
  if (classes.length > MOST_JUDGED_CLASSES || labels.length < ROWS_TO_JUDGE) return () => undefined;
  /** Each group's rows by class. Undefined if there are more groups than any labels would make. */
  const countsBy = (groupOf: (row: number) => number): number[][] | undefined => {
    const groups = new Map<number, number[]>();
    for (let row = 0; row < labels.length; row++) {
      if (!(labels[row] >= 0)) continue;
      const group = groupOf(row);
      if (
        !groups.has(group) &&
        groups.set(
          group,
          classes.map(() => 0),
        ).size > classes.length
      )
        return undefined;
      (groups.get(group) as number[])[labels[row]]++;
    }
    return [...groups.values()];
  };
  const readings = [
    ...(classes.length <= MOST_CLASSES ? [{ what: 'the labels', merge: (counts: number[]) => counts }] : []),
    ...(classes.length > 2 ? classes : []).map((text, own) => ({
      what: `which rows are ${quote(text)}`,
      merge: (counts: number[]) => [sum(counts) - counts[own], counts[own]],
    })),
  ];
  const whole = countsBy(() => 0) ?? [];
  return ({ type: own, values }) => {
    const groupings = {
      'it repeats': countsBy((row) => values[row]),
      'its blanks repeat': values.some(Number.isNaN) ? countsBy((row) => Number(Number.isNaN(values[row]))) : undefined,
    };
    for (const { what, merge } of readings) {
      const rarer = mistakesIn(whole.map(merge));
      for (const [how, groups] of Object.entries(groupings)) {
        const mistakes =
          groups && groups.length <= merge(groups[0] ?? []).length ? mistakesIn(groups.map(merge)) : Infinity;
        if (rarer < LEAST_OF_RARER_LABEL || mistakes > SLIPS * rarer) continue;
        return (
          `warning: ${how} ${what}${mistakes > 0 ? ` in all but ${count(mistakes, 'row')}` : ''}. ` +
          `If it is known only once the label is, add --ignore ${quote(own.name)}`
        );
      }
    }
    return undefined;
  };
}

/** In how many rows their group's commonest label is wrong. */
function mistakesIn(groups: readonly number[][]): number {
  return sum(groups.map((counts) => sum(counts) - Math.max(...counts)));
}
