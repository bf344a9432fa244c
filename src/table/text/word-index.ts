import { type Bits, bitsOf, hasBit } from '../../base/bits.js';
import { InputError } from '../../base/errors.js';
import { count, quote } from '../../base/text.js';
import type { ColumnSource } from '../cells.js';
import { foldCase, SMALL } from './case.js';

/** A word's position takes 16 bits. */
export const MOST_WORDS = 50_000;
/** Two bytes each. */
const MOST_ENTRIES = 500_000_000;
const REMEMBERED_BYTES = 64_000_000;

/** Which words each row of one table contains. */
export interface WordIndex {
  /** Row r's words are the entries from `starts[r]` up to `starts[r + 1]`. */
  starts: Uint32Array;
  /** Positions in the list of words, ascending within a row. */
  entries: Uint16Array;
}

/** An index that texts are added to. Each gets the next row. */
export class GrowingIndex implements WordIndex {
  starts: Uint32Array;
  entries: Uint16Array;
  private rows = 0;
  private readonly finder: WordFinder;

  constructor(
    private readonly name: string,
    private readonly words: readonly string[],
    expectedRows = 0,
  ) {
    this.finder = new WordFinder(words);
    this.starts = new Uint32Array(expectedRows + 1);
    this.entries = new Uint16Array(2 * words.length);
  }

  add(text: string): number {
    const size = this.starts[this.rows];
    if (size > MOST_ENTRIES)
      throw new InputError(
        `The rows of column ${quote(this.name)} contain more than ${count(MOST_ENTRIES, 'word')} of its vocabulary in all, which is the limit. Give a smaller --vocabulary.`,
      );
    if (size + this.words.length > this.entries.length) this.entries = lengthened(this.entries, Uint16Array);
    if (this.rows + 1 === this.starts.length) this.starts = lengthened(this.starts, Uint32Array);
    const found = this.entries.subarray(size);
    this.starts[this.rows + 1] = size + found.subarray(0, this.finder.find(text, found)).sort().length;
    return this.rows++;
  }
}

function lengthened<T extends Uint16Array | Uint32Array>(array: T, Kind: new (length: number) => T): T {
  const longer = new Kind(Math.ceil(1.5 * array.length));
  longer.set(array);
  return longer;
}

export function indexWords({ name, cells }: ColumnSource, words: readonly string[]): WordIndex {
  const index = new GrowingIndex(name, words, cells.length);
  for (let row = 0; row < cells.length; row++) index.add(cells.get(row));
  return { starts: index.starts, entries: index.entries.slice(0, index.starts[cells.length]) };
}

export function wordsOf({ starts, entries }: WordIndex, row: number): Uint16Array {
  return entries.subarray(starts[row], starts[row + 1]);
}

/** The rows that contain a word. Those of an index that grows cannot be listed, and are looked up. */
export type Holders = Bits | GrowingHolders;

export class GrowingHolders {
  // Private to the language, so that a rule's JSON has the word alone.
  readonly #index: WordIndex;

  constructor(
    index: WordIndex,
    readonly word: number,
  ) {
    this.#index = index;
  }

  has(row: number): boolean {
    return hasWord(this.#index, row, this.word);
  }
}

export function isHolder(holders: Holders, row: number): boolean {
  return typeof holders === 'string' ? hasBit(holders, row) : holders.has(row);
}

function hasWord({ starts, entries }: WordIndex, row: number, word: number): boolean {
  let [low, high] = [starts[row], starts[row + 1]];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (entries[middle] < word) low = middle + 1;
    else high = middle;
  }
  return low < starts[row + 1] && entries[low] === word;
}

const remembered = new WeakMap<WordIndex, Map<number, Holders>>();

/** Listing them takes a pass over the table, so the latest are kept. */
export function holdersOf(index: WordIndex, word: number): Holders {
  const known = remembered.get(index) ?? new Map<number, Holders>();
  remembered.set(index, known);
  const holders =
    known.get(word) ??
    (index instanceof GrowingIndex
      ? new GrowingHolders(index, word)
      : bitsOf(index.starts.length - 1, (row) => hasWord(index, row, word)));
  known.delete(word);
  known.set(word, holders);
  if (typeof holders === 'string' && known.size * holders.length > REMEMBERED_BYTES)
    known.delete(known.keys().next().value as number);
  return holders;
}

/** Finds all the words that a text contains in one pass over it (Aho and Corasick, 1975). */
export class WordFinder {
  /** By state: where each UTF-16 unit leads. A state is the longest end of the text so far that starts some word. */
  private readonly steps: Map<number, number>[] = [new Map()];
  /** By state: the state of its longest proper suffix. */
  private readonly fallbacks: number[] = [0];
  /** By state: the words that end there. */
  private readonly endings: number[][] = [[]];
  /** By word: the last call that found it. */
  private readonly foundIn: Uint32Array;
  private calls = 0;

  constructor(words: readonly string[]) {
    const { steps, fallbacks, endings } = this;
    this.foundIn = new Uint32Array(words.length);
    for (const [position, word] of words.map(foldCase).entries()) {
      let state = 0;
      for (let i = 0; i < word.length; i++) {
        const unit = word.charCodeAt(i);
        if (!steps[state].has(unit)) {
          steps[state].set(unit, steps.push(new Map()) - 1);
          fallbacks.push(0);
          endings.push([]);
        }
        state = steps[state].get(unit) as number;
      }
      endings[state].push(position);
    }
    const byLength = [...steps[0].values()];
    for (const state of byLength) {
      for (const [unit, next] of steps[state]) {
        fallbacks[next] = this.step(fallbacks[state], unit);
        endings[next].push(...endings[fallbacks[next]]);
        byLength.push(next);
      }
    }
  }

  /** Writes the positions of the text's words to `found`, each once, and counts them. */
  find(text: string, found: Uint16Array): number {
    const { endings, foundIn } = this;
    const call = ++this.calls;
    let size = 0;
    for (let i = 0, state = 0; i < text.length; i++) {
      state = this.step(state, SMALL[text.charCodeAt(i)]);
      const words = endings[state];
      for (let k = 0; k < words.length; k++) {
        if (foundIn[words[k]] === call) continue;
        foundIn[words[k]] = call;
        found[size++] = words[k];
      }
    }
    return size;
  }

  private step(from: number, unit: number): number {
    for (let state = from; ; state = this.fallbacks[state]) {
      const next = this.steps[state].get(unit);
      if (next !== undefined || state === 0) return next ?? 0;
    }
  }
}
