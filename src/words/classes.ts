import { bound } from '../base/figures.js';
import { MOST_CLASSES } from '../base/label.js';
import { quoteList } from '../base/text.js';
import { type Measured, roughly } from './quality.js';

/** Texts for each front end to lay out. Each row starts with its name. */
export interface TextTable {
  caption: string;
  head: string[];
  rows: string[][];
}

const NO_VALUE = '–';

/** Each class's rates and the table of confusions. Nothing for two classes. */
export function classTablesOf({ certificate, estimate }: Measured, labelNames: readonly string[]): TextTable[] {
  if (!certificate.classes) return [];
  const confusion = estimate?.confusion;
  const rate = (range: readonly number[] | null, guess: number | null | undefined): string => {
    if (!range) return NO_VALUE;
    const [low, high] = [bound(100 * range[0], 'down'), bound(100 * range[1], 'up')];
    if (low === high) return `${low}%`;
    return typeof guess === 'number' ? `${roughly(guess)} (${low}–${high}%)` : `(${low}–${high}%)`;
  };
  const rates = {
    caption: 'Each class against the rest. The ranges in brackets are proven, and the estimates are not.',
    head: ['Class', 'Precision', 'Recall'],
    rows: certificate.classes.map(({ precision, recall }, label) => [
      labelNames[label],
      rate(precision, estimate?.classes?.[label].precision),
      rate(recall, estimate?.classes?.[label].recall),
    ]),
  };
  if (!confusion) return [rates];
  const given = [...labelNames.keys()].filter((label) => certificate.classes?.[label].precision);
  const confusions = {
    caption: 'Estimated shares of all rows, by their class (down) and what the rule gives (across).',
    head: ['Class', ...given.map((label) => labelNames[label])],
    rows: confusion.map((row, label) => [
      labelNames[label],
      ...given.map((called) => (row[called] > 0 ? roughly(row[called]) : NO_VALUE)),
    ]),
  };
  return [rates, confusions];
}

export function describeUnseen(names: readonly string[] = []): string[] {
  if (names.length === 0) return [];
  const [noun, pronoun] = names.length > 1 ? ['classes', 'them'] : ['class', 'it'];
  return [
    `The ${noun} ${quoteList(names, MOST_CLASSES)} never turned up. If you know rows of ${pronoun}, give a few with --known.`,
  ];
}

/** For the start of a run. */
export function describeFewLeaves(classCount: number, { depth, leaves }: { depth: number; leaves?: number }): string[] {
  const most = leaves ?? 2 ** depth;
  if (most >= classCount) return [];
  const enough = Math.ceil(Math.log2(classCount));
  const remedy = leaves === undefined && enough <= 4 ? `--depth ${enough}` : `--leaves ${classCount}`;
  return [
    `A tree of ${leaves === undefined ? `depth ${depth} has at most` : 'this size has'} ${most} leaves, so it can give only ${most} of the ${classCount} classes. ${remedy} has room for all.`,
  ];
}
