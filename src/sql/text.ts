import { casePairsOf } from '../table/text/case.js';

// LOWER, LIKE and regular expressions differ between engines, locales and collations. So a test for a word changes the
// case of that word's own letters, pair by pair, and then compares code points.

/** How an engine looks inside a text. Each gives NULL for NULL. */
interface TextFunctions {
  /** A column of any type as text, untrimmed, for the functions below. */
  whole(column: string): string;
  /** `word` has been folded. */
  contains(text: string, word: string): string;
  /** In code points. */
  length(text: string): string;
  /** How many of its characters are among these ASCII ones. */
  count(text: string, characters: string): string;
  /** Holds for a text that the functions above would misread. */
  isUnreadable?(text: string): string;
}

type Quote = (text: string) => string;

/** Takes the engine's way to write a string. */
export type WordsDialect = (string: Quote) => TextFunctions;

/** SQLite's parser may hold as few as 30 nested calls. */
const MOST_NESTED = 10;
/** These mean more to LIKE, and in SQLite's patterns the last three are all one. */
const NOT_IN_A_PATTERN = /[%_\\\ufffd-\uffff]/;

function replacingCapitals(text: string, pairs: ReturnType<typeof casePairsOf>, string: Quote): string {
  return pairs.reduce((inner, { capital, small }) => `REPLACE(${inner}, ${string(capital)}, ${string(small)})`, text);
}

function countByReplacing(text: string, characters: string, length = 'LENGTH'): string {
  const groups = characters.match(new RegExp(`.{1,${MOST_NESTED}}`, 'g')) ?? [];
  const rest = (group: string): string => [...group].reduce((inner, c) => `REPLACE(${inner}, '${c}', '')`, text);
  return groups.map((group) => `${length}(${text}) - ${length}(${rest(group)})`).join(' + ');
}

function countByTranslating(text: string, characters: string): string {
  return `LENGTH(${text}) - LENGTH(TRANSLATE(${text}, '${characters}', ''))`;
}

export const standardWords: WordsDialect = (string) => ({
  whole: (column) => `CAST(${column} AS VARCHAR)`,
  contains: (text, word) => {
    const folded = replacingCapitals(text, casePairsOf(word), string);
    if (!NOT_IN_A_PATTERN.test(word)) return `${folded} LIKE ${string(`%${word}%`)}`;
    return `LENGTH(REPLACE(${folded}, ${string(word)}, '')) < LENGTH(${text})`;
  },
  length: (text) => `LENGTH(${text})`,
  count: countByReplacing,
});

export const sqliteWords: WordsDialect = (string) => ({
  ...standardWords(string),
  whole: (column) => `CAST(${column} AS TEXT)`,
  contains: (text, word) => {
    if (NOT_IN_A_PATTERN.test(word)) return standardWords(string).contains(text, word);
    const pattern = [...word].map((c) => {
      const capital = casePairsOf(c)[0]?.capital ?? '';
      return capital || '*?['.includes(c) ? `[${capital}${c}]` : c;
    });
    return `${text} GLOB ${string(`*${pattern.join('')}*`)}`;
  },
  // GLOB and LENGTH stop at a NUL.
  isUnreadable: (text) => `INSTR(${text}, CHAR(0)) > 0`,
});

export const postgresqlWords: WordsDialect = (string) => ({
  whole: (column) => `CAST(${column} AS TEXT) COLLATE "C"`,
  contains: (text, word) => {
    // Under "C", LOWER changes A to Z alone. In a SQL_ASCII database, TRANSLATE would take the others apart into bytes.
    const others = casePairsOf(word).filter(({ small }) => small > 'z');
    return `STRPOS(${replacingCapitals(`LOWER(${text})`, others, string)}, ${string(word)}) > 0`;
  },
  length: (text) => `LENGTH(CONVERT_TO(${text}, 'UTF8'), 'UTF8')`,
  count: countByTranslating,
});

/** For engines with TRANSLATE. `position` is above 0 where a text has a word. */
export function translatingWords(
  whole: Quote,
  position = (text: string, word: string): string => `STRPOS(${text}, ${word})`,
): WordsDialect {
  return (string) => ({
    whole,
    contains: (text, word) => {
      const pairs = casePairsOf(word);
      const [from, to] = (['capital', 'small'] as const).map((side) =>
        string(pairs.map((pair) => pair[side]).join('')),
      );
      return `${position(pairs.length > 0 ? `TRANSLATE(${text}, ${from}, ${to})` : text, string(word))} > 0`;
    },
    length: (text) => `LENGTH(${text})`,
    count: countByTranslating,
  });
}

/** REPLACE ignores the collation. One UTF-8 text is part of another just if its bytes are. */
export const mysqlWords: WordsDialect = (string) => ({
  whole: (column) => `CONVERT(${column} USING utf8mb4)`,
  contains: (text, word) =>
    `INSTR(CAST(${replacingCapitals(text, casePairsOf(word), string)} AS BINARY), CAST(${string(word)} AS BINARY)) > 0`,
  length: (text) => `CHAR_LENGTH(${text})`,
  count: countByReplacing,
});

/** LEN leaves out spaces at the end, and counts code points only under an SC collation. */
export function sqlServerWords(whole: Quote): WordsDialect {
  return (string) => ({
    ...translatingWords(whole, (text, word) => `CHARINDEX(${word}, ${text})`)(string),
    length: (text) => `LEN((${text} + N'.') COLLATE Latin1_General_100_CS_AS_SC) - 1`,
    count: (text, characters) => `(${countByReplacing(text, characters, 'DATALENGTH')}) / 2`,
  });
}
