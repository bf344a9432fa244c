// "Contains" ignores case by this table alone. Engines and languages each have their own idea of lower case, so an
// export spells out the pairs that its words need.

/** Latin, Greek, Cyrillic, Armenian and full-width letters. These blocks are complete, so no Unicode version adds a pair. */
const CASED_BLOCKS = [
  [0x41, 0x58f],
  [0x1e00, 0x1fff],
  [0xff21, 0xff5a],
];

function isCased(letter: string): boolean {
  const code = letter.charCodeAt(0);
  return letter.length === 1 && CASED_BLOCKS.some(([first, last]) => code >= first && code <= last);
}

/** For each UTF-16 unit, its small letter or itself. Only letters that are each other's case are paired: not ß, ı or ς. */
export const SMALL = new Uint16Array(0x10000).map((_, code) => code);
const CAPITAL = new Map<string, string>();
for (const [first, last] of CASED_BLOCKS) {
  for (let code = first; code <= last; code++) {
    const capital = String.fromCharCode(code);
    const small = capital.toLowerCase();
    if (small === capital || !isCased(small) || small.toUpperCase() !== capital) continue;
    SMALL[code] = small.charCodeAt(0);
    CAPITAL.set(small, capital);
  }
}

export function foldCase(text: string): string {
  return text.replace(/[A-Z\u00c0-\u058f\u1e00-\u1fff\uff21-\uff3a]/g, (c) =>
    String.fromCharCode(SMALL[c.charCodeAt(0)]),
  );
}

/** The letters of a folded word that have a capital, each once. No other letter's case can decide whether a text contains it. */
export function casePairsOf(word: string): { small: string; capital: string }[] {
  return [...new Set(word)].flatMap((small) => {
    const capital = CAPITAL.get(small);
    return capital ? { small, capital } : [];
  });
}
