import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { Cells } from '../cells.js';
import type { Column } from '../column.js';
import type { Table } from '../table.js';
import { foldCase } from './case.js';
import { COUNT_NAMES, nameOfCount } from './counts.js';
import { MOST_WORDS, WordFinder } from './word-index.js';

export const USUAL_VOCABULARY = 5000;

/** Words are gathered from a part of a large table, and from the start of a long cell. */
export const SAMPLED = { rows: 20_000, characters: 2_000_000, ofOneCell: 1000 };
/** Its multiples' fractions fall into no cycle. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** Anything longer is an address or a code. */
export const LONGEST_WORD = 30;
/** A word that one row has says nothing of another. */
const LEAST_ROWS = 2;
/** Of the rows that contain a word, this share must have it as a word. A rule on "at" would be about "late" and "what". */
const LEAST_WHOLE = 0.25;

/** Scripts that put no space between words or, as Korean, none before an ending. */
export const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{Script=${script}}`)
  .concat('ー')
  .join('');
const UNSPACED_LETTER = `(?=\\p{L})[${UNSPACED}]\\p{M}*`;
const SPACED_WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}*)+`;
/** A run of unspaced letters, a word, or one sign such as £ or !. */
const TOKEN = new RegExp(`((?:${UNSPACED_LETTER})+)|(${SPACED_WORD}(?:['’]${SPACED_WORD})?)|[\\p{S}\\p{P}]`, 'gu');
const LETTER = /\P{M}\p{M}*/gu;
const LONGEST_RUN = 4;

/**
 * What a column's cells may be asked to contain, the commonest first: words, pairs of words, signs, and in scripts
 * without spaces every run of a few letters. It depends on no label and no seed, so the class is fixed before a run.
 */
export function vocabularyOf(cells: Cells, size: number): string[] {
  const rowsWith = new Map<string, number>();
  const texts = sampleOf(cells);
  for (const text of texts)
    for (const word of new Set(wordsIn(foldCase(text)))) rowsWith.set(word, (rowsWith.get(word) ?? 0) + 1);
  const commonest = [...rowsWith]
    .filter(([, rows]) => rows >= LEAST_ROWS)
    .sort(([a, rowsOfA], [b, rowsOfB]) => rowsOfB - rowsOfA || a.length - b.length || (a < b ? -1 : 1))
    .slice(0, Math.min(MOST_WORDS, size + USUAL_VOCABULARY))
    .map(([word]) => word);
  const containing = rowsContaining(commonest, texts);
  return commonest.filter((word, i) => (rowsWith.get(word) as number) >= LEAST_WHOLE * containing[i]).slice(0, size);
}

function rowsContaining(words: readonly string[], texts: readonly string[]): Uint32Array {
  const finder = new WordFinder(words);
  const found = new Uint16Array(words.length);
  const rows = new Uint32Array(words.length);
  for (const text of texts) for (const word of found.subarray(0, finder.find(text, found))) rows[word]++;
  return rows;
}

/** One row of each stretch, since files are often sorted. Its place there varies, since kinds of row may also take turns. */
function sampleOf(cells: Cells): string[] {
  const spread = (rows: number): string[] =>
    Array.from({ length: rows }, (_, i) => {
      const [first, end] = [i, i + 1].map((stretch) => Math.floor((stretch * cells.length) / rows));
      return cells.get(first + Math.floor(((i * GOLDEN_RATIO) % 1) * (end - first))).slice(0, SAMPLED.ofOneCell);
    });
  const texts = spread(Math.min(cells.length, SAMPLED.rows));
  const characters = texts.reduce((total, text) => total + text.length, 0);
  return characters > SAMPLED.characters ? spread(Math.floor((texts.length * SAMPLED.characters) / characters)) : texts;
}

function wordsIn(text: string): string[] {
  const words: string[] = [];
  let previous = { word: '', end: -2 };
  for (const { 0: token, 1: run, 2: word, index } of text.matchAll(TOKEN)) {
    if (run) {
      const letters = run.match(LETTER) ?? [];
      for (let first = 0; first < letters.length; first++)
        for (let end = first + 1; end <= Math.min(letters.length, first + LONGEST_RUN); end++)
          words.push(letters.slice(first, end).join(''));
    } else if (!word) words.push(token);
    else {
      // A lone letter is part of most texts.
      if (word.length > 1) words.push(word);
      if (index === previous.end + 1 && text[previous.end] === ' ') words.push(`${previous.word} ${word}`);
      previous = { word, end: index + word.length };
    }
  }
  return words.filter(({ length }) => length <= LONGEST_WORD);
}

/** A project starts its learner anew after each correction. */
const remembered = new WeakMap<Table, Map<string, Column[]>>();

/** A text column's features: its words, and then those of its counts that vary. */
export function textFeatures(table: Table, name: string, size = USUAL_VOCABULARY): Column[] {
  const known = remembered.get(table) ?? new Map<string, Column[]>();
  remembered.set(table, known);
  const key = JSON.stringify([name, size]);
  const columns = known.get(key) ?? [
    table.readAs({ name, kind: 'text', words: vocabularyOf(table.source(name).cells, size) }),
    ...countsOf(table, name).filter(({ values }) => values.some((x) => x !== values[0])),
  ];
  known.set(key, columns);
  return columns;
}

function countsOf(table: Table, of: string): Column[] {
  return COUNT_NAMES.map((what) => {
    const name = nameOfCount({ what, of });
    if (table.columnNames.includes(name))
      throw new InputError(
        `--text names one of its counts ${quote(name)}, but so is a column called. Rename that column.`,
      );
    return table.readAs({ name, kind: 'number', count: { what, of } });
  });
}
