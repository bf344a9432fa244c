import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { quote, quoteList } from '../base/text.js';
import type { Table } from './table.js';
import { parseYesNo } from './words.js';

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
    const row = rarestRow(values, texts.map(meaningOf));
    const rarest = quote(texts[values[row]]);
    const { locate, remedy } = table.source(name);
    throw new InputError(
      `Column ${quote(name)} must hold two label values, but has ${meanings.length}: ${found}. ` +
        'To set one against all the others, add --positive VALUE. ' +
        `The rarest is ${rarest}, first on ${locate(row)}; add --missing ${rarest} if it means "no label". ${remedy?.(row) ?? ''}`.trim(),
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
