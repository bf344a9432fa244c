import { InputError, OptionError } from '../base/errors.js';
import { type Label, type LabelNames, MOST_CLASSES } from '../base/label.js';
import { quote, quoteList } from '../base/text.js';
import { labelNamed, labelOfTruth, plainSpelling } from './class-names.js';
import type { Table } from './table.js';
import { parseYesNo } from './words.js';

const NO_LABEL = /^(?:-1|-?9+|[-?.]|none|unknown|unlabell?ed|unsure|skip(?:ped)?)$/;

export interface LabelColumn {
  /** A row's label, or null where the cell is blank. */
  labelOf(id: number): Label | null;
  /** What the column calls each class. */
  names: LabelNames;
  /** The values that mean 0, if `positive` was set against several. */
  rest?: string[];
}

/** How a column's values become classes. By default there are two. */
export interface LabelReading {
  /** The value that means 1. Every other value means 0. */
  positive?: string;
  /** Each value is a class, in alphabetical order. */
  multiclass?: boolean;
  /** The classes, in order. Of more than two, each value must be one. */
  labelNames?: readonly string[];
}

export function readLabels(table: Table, name: string, reading: LabelReading = {}): LabelColumn {
  const { positive, multiclass, labelNames } = reading;
  const { type, values, problem } = table.readAs({ name, kind: 'category' });
  if (problem) throw new InputError(problem);
  const column = { table, name, values, texts: type.categories ?? [] };
  const classes = positive === undefined ? (labelNames ?? (multiclass ? classesIn(column) : [])) : [];
  // Two names that the column does not use only rename its 0 and 1.
  const isSpelt = (text: string): boolean => classes.some((name) => plainSpelling(name) === plainSpelling(text));
  const isNamed = classes.length > 2 || (classes === labelNames && column.texts.every(isSpelt));
  const { labels, names, rest } = isNamed ? readClasses(column, classes) : readYesNo(column, positive);
  if (labelNames?.length !== 2) return { labelOf: (id) => labels[values[id]] ?? null, names, rest };
  const isSwapped = !isNamed && areSwapped(names, labelNames);
  if (isSwapped && positive !== undefined)
    throw new OptionError(
      'labelNames',
      `must be in the order ${quoteList(labelNames.toReversed())}, as ${quote(positive)} means 1`,
    );
  const own = isSwapped ? labels.map((label) => 1 - label) : labels;
  return { labelOf: (id) => own[values[id]] ?? null, names: [...labelNames] };
}

/** A value goes with the class of its name, and yes with the class that is called so. */
function areSwapped(own: readonly string[], given: readonly string[]): boolean {
  const isCrossed = own.some((name, label) => plainSpelling(name) === plainSpelling(given[1 - label]));
  return isCrossed || (parseYesNo(own[1]) === 1 && labelOfTruth(1, given) === 0);
}

/** A column's cells, as positions in `texts`. */
interface LabelCells {
  table: Table;
  name: string;
  values: Float64Array;
  texts: string[];
}

/** The label of each text. */
type Meanings = { labels: Label[] } & Omit<LabelColumn, 'labelOf'>;

/** Whole numbers go by size, so that 10 follows 9. The order is the same in every locale. */
function classesIn({ name, texts }: LabelCells): LabelNames {
  const spellings = new Map(texts.map((text) => [plainSpelling(text), text]));
  const plain = [...spellings.keys()].sort();
  if (plain.every((text) => /^-?\d+$/.test(text))) plain.sort((a, b) => Number(a) - Number(b));
  const names = plain.map((text) => spellings.get(text) as string);
  if (names.length >= 2 && names.length <= MOST_CLASSES) return names;
  throw new InputError(
    `Column ${quote(name)} must hold from 2 to ${MOST_CLASSES} classes, but has ${names.length}${names.length > 0 ? `: ${quoteList(names)}` : ''}.`,
  );
}

function readClasses(cells: LabelCells, names: readonly string[]): Meanings {
  const { table, name, values, texts } = cells;
  const labels = texts.map((text, value) => {
    const label = labelNamed(text, names);
    if (label !== undefined) return label;
    throw new InputError(
      `Column ${quote(name)} has ${quote(text)} on ${table.source(name).locate(values.indexOf(value))}, which is none of the classes ${quoteList(names, MOST_CLASSES)}. ` +
        `Add it to --label-names, or add ${flagForMissing(cells, text)} if it means "no label".`,
    );
  });
  return { labels, names: [...names] };
}

/** Other columns may hold the same text as a value. */
function flagForMissing({ table, name }: LabelCells, text: string): string {
  return table.columnNames.length > 1 ? `--missing-in ${quote(`${name}=${text}`)}` : `--missing ${quote(text)}`;
}

/** Reads yes/no labels. Of two other values the later in the alphabet is 1, unless `positive` says which is. */
function readYesNo(cells: LabelCells, positive: string | undefined): Meanings {
  const { table, name, values, texts } = cells;
  if (positive !== undefined) checkOneLabelEach(cells, positive);
  const isYesNo = texts.every((text) => parseYesNo(text) !== undefined) && !areCodes(texts);
  const meaningOf = (text: string): string => {
    const isCode = !isYesNo && /^\p{L}$/u.test(text);
    return String((isCode ? undefined : parseYesNo(text)) ?? plainSpelling(text));
  };
  const spellings = new Map(texts.map((text) => [meaningOf(text), text]));
  const meanings = [...spellings.keys()].sort();
  const found = quoteList([...spellings.values()].sort());
  if (positive === undefined && meanings.length > 2) {
    const odd = oddOneOut(meanings);
    const row = odd
      ? values.findIndex((value) => value >= 0 && meaningOf(texts[value]) === odd)
      : rarestRow(values, texts.map(meaningOf));
    const text = texts[values[row]];
    const { locate, remedy } = table.source(name);
    throw new InputError(
      `Column ${quote(name)} must hold two label values, but has ${meanings.length}: ${found}. ` +
        'To tell them all apart, add --multiclass. To set one against all the others, add --positive VALUE. ' +
        `The ${odd ? 'odd one' : 'rarest'} is ${quote(text)}, first on ${locate(row)}; add ${flagForMissing(cells, text)} if it means "no label". ${remedy?.(row) ?? ''}`.trim(),
    );
  }
  const yes =
    positive !== undefined ? meaningOf(positive.trim().normalize()) : isYesNo ? '1' : meanings[meanings.length - 1];
  if (positive !== undefined && meanings.length > 1 && !spellings.has(yes)) {
    throw new InputError(`Column ${quote(name)} has no value ${quote(positive)}. It holds ${found}.`);
  }
  const others = meanings.filter((meaning) => meaning !== yes);
  const yesName = spellings.get(yes) ?? positive ?? '1';
  const noName = others.length === 1 ? spellings.get(others[0]) : undefined;
  const labels = texts.map((text): Label => (meaningOf(text) === yes ? 1 : 0));
  const names = [noName ?? (yesName === '1' && others.length === 0 ? '0' : `not ${yesName}`), yesName];
  const isAgainstSeveral = others.length > 1 && others.length < MOST_CLASSES;
  const rest = isAgainstSeveral ? others.map((meaning) => spellings.get(meaning) as string) : undefined;
  return { labels, names, rest };
}

/** A cell such as "4,7" or ["a", "b"] would count as 0, though it has the positive value. */
function checkOneLabelEach({ table, name, values, texts }: LabelCells, positive: string): void {
  if (table.declaredKind(name)) return;
  const wanted = plainSpelling(positive);
  const separator = /^\d+$/.test(wanted) ? /[,;|\s]/ : /[,;|]/;
  const partsOf = (text: string): string[] =>
    text.split(separator).map((part) => plainSpelling(part.replace(/^[\s[{("']+|[\s\]})"']+$/g, '')));
  const value = texts.findIndex((text) => plainSpelling(text) !== wanted && partsOf(text).includes(wanted));
  if (value < 0) return;
  throw new InputError(
    `The cells of column ${quote(name)} seem to hold several labels: ${table.source(name).locate(values.indexOf(value))} has ${quote(texts[value])}. ` +
      `Make a column that says whether a row has ${quote(positive)}, or add --type ${quote(`${name}=category`)} to compare whole cells.`,
  );
}

/** Of three meanings, the one beside a yes and a no, or the one that is a customary way to say "no label". */
function oddOneOut(meanings: string[]): string | undefined {
  const others = meanings.filter((meaning) => meaning !== '0' && meaning !== '1');
  const odd = others.length === 1 ? others : others.filter((meaning) => NO_LABEL.test(meaning));
  return meanings.length === 3 && odd.length === 1 ? odd[0] : undefined;
}

/** Y and N are yes and no, as are T and F. Letters of both pairs, with no word to back them, name classes. */
function areCodes(texts: string[]): boolean {
  const letters = texts.join('');
  return texts.every((text) => /^[a-z]$/i.test(text)) && /[yn]/i.test(letters) && /[tf]/i.test(letters);
}

/** The first row with the rarest meaning, given the meaning of each category. */
function rarestRow(values: Float64Array, meanings: string[]): number {
  const counts = new Map<string, number>();
  for (const value of values) if (value >= 0) counts.set(meanings[value], (counts.get(meanings[value]) ?? 0) + 1);
  const [rarest] = [...counts].reduce((a, b) => (b[1] < a[1] ? b : a));
  return values.findIndex((value) => meanings[value] === rarest);
}
