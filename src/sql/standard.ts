// SQL for an engine that is not named. It must be right, give NULL or fail, wherever it is run.

import { InputError } from '../base/errors.js';
import { isOfText, sourceNameOf } from '../table/column.js';
import { type Dialect, plainString, quoted, trimming, withExponent } from './dialect.js';
import { standardWords } from './text.js';

/** MySQL, Spark and BigQuery take double quotes for a string, and SQL Server, which cuts a VARCHAR short, has no LENGTH. */
const NEEDS_A_DIALECT = `LENGTH(CAST('' AS "varchar")) > 0 /* if this fails, export with --dialect */`;
/** Redshift keeps 256 characters. */
const CUTS_TEXT = `LENGTH(CAST(REPLACE(REPLACE('xxxxxxxx', 'x', 'xxxxxxxx'), 'x', 'xxxxxxxx') AS VARCHAR)) < 512`;

const textOf = (column: string): string => `CAST(${column} AS VARCHAR)`;

export const standard: Dialect = {
  identifier: quoted('"'),
  string: plainString,
  double: withExponent,
  number: (column) => `CAST(${column} AS DOUBLE PRECISION)`,
  isNaN: (double) => `LOWER(${textOf(double)}) IN ('nan', '-nan')`,
  milliseconds: () => {
    throw new InputError('Engines differ on dates, so this rule needs a dialect, such as postgresql.');
  },
  ...trimming((column) => `TRIM(${textOf(column)})`),
  words: standardWords,
  guards(column) {
    if (!column) return [NEEDS_A_DIALECT];
    const { sql, type } = column;
    const [text, name] = [textOf(sql), sourceNameOf(type)];
    // SQLite makes some number of any text.
    if (type.kind === 'number' && !type.count)
      return [
        `ABS(${standard.number(sql)}) < 1e308 AND (LTRIM(${text}, ' +-.0123456789eE') <> '' OR LTRIM(${text}, ' +-.') = '')`,
      ];
    // It also takes the name of a column that it lacks for a string.
    const isAbsent = type.categories?.includes(name) ? [] : [`${text} = ${plainString(name)}`];
    const ignoresCase = `SUBSTR(${text}, 1, 0) || 'a' = 'A'`;
    if (isOfText(type)) return [CUTS_TEXT, [...isAbsent, ignoresCase].join(' OR ')];
    // TRIM takes only spaces.
    const value = standard.text(sql);
    const padded = ['1', `LENGTH(${value})`].map((at) => `SUBSTR(${value}, ${at}, 1)`);
    const isPadded = `${value} <> '' AND (${padded.map((end) => `${end} < ' ' OR ${end} = '\u00a0'`).join(' OR ')})`;
    return [[...isAbsent, ...(type.kind === 'category' ? [ignoresCase] : [])].join(' OR '), isPadded].filter(Boolean);
  },
};
