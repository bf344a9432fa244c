import { foldCase, SMALL } from './case.js';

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
