import { InputError } from '../errors.js';
import { quote, quoteList } from '../text.js';
import type { Label } from '../tree/rule.js';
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
  const { type, values } = table.readAs({ name, kind: 'category' });
  const texts = type.categories ?? [];
  const meaningOf = (text: string): string => String(parseYesNo(text) ?? text.toLowerCase());
  const spellings = new Map(texts.map((text) => [meaningOf(text), text]));
  const meanings = [...spellings.keys()].sort();
  const found = quoteList([...spellings.values()].sort());
  const isYesNo = texts.every((text) => parseYesNo(text) !== undefined);
  if (positive === undefined && meanings.length > 2) {
    throw new InputError(
      `Column ${quote(name)} must hold two label values, but has ${meanings.length}: ${found}. ` +
        'To set one against all the others, add --positive VALUE.',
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
