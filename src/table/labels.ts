import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { quote, quoteList } from '../base/text.js';
import type { Table } from './table.js';
import { parseYesNo } from './words.js';

const NO_LABEL = /^(?:-1|-?9+|[-?.]|none|unknown|unlabell?ed|unsure|skip(?:ped)?)$/;

export interface LabelColumn {
  /** A row's label, or null where the cell is blank. */
  labelOf(id: number): Label | null;
  /** What the column calls 0 and 1. */
  names: [string, string];
}

/** Reads yes/no labels. Of two other values the later in the alphabet is 1, unless `positive` says which is. */
export function readLabels(table: Table, name: string, positive?: string): LabelColumn {
  const { type, values, problem } = table.readAs({ name, kind: 'category' });
  if (problem) throw new InputError(problem);
  const texts = type.categories ?? [];
  const isYesNo = texts.every((text) => parseYesNo(text) !== undefined) && !areCodes(texts);
  const meaningOf = (text: string): string => {
    const isCode = !isYesNo && /^\p{L}$/u.test(text);
    return String((isCode ? undefined : parseYesNo(text)) ?? text.toLowerCase().replace(/^\+?(-?\d+)(?:\.0+)?$/, '$1'));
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
    // Other columns may hold the same text as a value.
    const option =
      table.columnNames.length > 1 ? `--missing-in ${quote(`${name}=${text}`)}` : `--missing ${quote(text)}`;
    const { locate, remedy } = table.source(name);
    throw new InputError(
      `Column ${quote(name)} must hold two label values, but has ${meanings.length}: ${found}. ` +
        'To set one against all the others, add --positive VALUE. ' +
        `The ${odd ? 'odd one' : 'rarest'} is ${quote(text)}, first on ${locate(row)}; add ${option} if it means "no label". ${remedy?.(row) ?? ''}`.trim(),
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
  return {
    labelOf: (id) => labels[values[id]] ?? null,
    names: [noName ?? (yesName === '1' && others.length === 0 ? '0' : `not ${yesName}`), yesName],
  };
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
