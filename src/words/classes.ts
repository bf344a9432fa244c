import { sum } from '../base/doubles.js';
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
/** A table of confusions with more columns than this fits no screen, and most of its cells are empty. */
const MOST_COLUMNS = 6;
const MISTAKES_IN_A_ROW = 3;
const DEEPEST = 4;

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
  if (given.length > MOST_COLUMNS) return [rates, listOfConfusions(confusion, labelNames)];
  const confusions = {
    caption: 'Estimated shares of all rows, by their class (down) and what the rule gives (across).',
    head: ['Class', ...given.map((label) => labelNames[label])],
    rows: confusion.map((row, label) => [labelNames[label], ...given.map((called) => shareOf(row[called]))]),
  };
  return [rates, confusions];
}

function listOfConfusions(confusion: readonly number[][], labelNames: readonly string[]): TextTable {
  const rows = confusion.map((row, label) => {
    const wrong = [...row.keys()]
      .filter((called) => called !== label && row[called] > 0)
      .sort((a, b) => row[b] - row[a]);
    const rest = sum(wrong.slice(MISTAKES_IN_A_ROW).map((called) => row[called]));
    const mistakes = [
      ...wrong.slice(0, MISTAKES_IN_A_ROW).map((called) => `${labelNames[called]} ${roughly(row[called])}`),
      ...(rest > 0 ? [`others ${roughly(rest)}`] : []),
    ];
    return [labelNames[label], shareOf(row[label]), mistakes.join(', ') || NO_VALUE];
  });
  return {
    caption: 'Estimated shares of all rows, by their class and what the rule gives.',
    head: ['Class', 'Right', 'Taken for'],
    rows,
  };
}

function shareOf(share: number): string {
  return share > 0 ? roughly(share) : NO_VALUE;
}

export function describeUnseen(names: readonly string[] = []): string[] {
  if (names.length === 0) return [];
  const [noun, pronoun] = names.length > 1 ? ['classes', 'them'] : ['class', 'it'];
  return [
    `The ${noun} ${quoteList(names, MOST_CLASSES)} never turned up. If you know rows of ${pronoun}, give a few with --known.`,
  ];
}

/** For the start of a run. `canGrow` if the command takes `--leaves`. */
export function describeFewLeaves(
  classCount: number,
  { depth, leaves, text = [] }: { depth: number; leaves?: number; text?: readonly string[] },
  canGrow = true,
): string[] {
  const most = leaves ?? 2 ** depth;
  if (most >= classCount) return [];
  const enough = Math.ceil(Math.log2(classCount));
  // An exact search on words is slow past depth 2.
  const deepest = canGrow && text.length > 0 ? 2 : DEEPEST;
  const larger = leaves === undefined && enough <= deepest ? `--depth ${enough}` : canGrow && `--leaves ${classCount}`;
  const remedy = larger ? ` ${larger} has room for all.` : '';
  return [
    `A tree of ${leaves === undefined ? `depth ${depth} has at most` : 'this size has'} ${most} leaves, so it can give only ${most} of the ${classCount} classes.${remedy}`,
  ];
}
