// Engines that only exported rules run in.

import { type Dialect, plainString, quoted, stringWith, trimming, withExponent } from './dialect.js';
import { withLambdas, withLateralRows } from './graphs.js';
import { sqlServerWords, translatingWords } from './text.js';

const SPACES = ' \t\n\r\u00a0';
const spacesWith = (character: string, join: string): string =>
  Array.from(SPACES, (space) => `${character}(${space.charCodeAt(0)})`).join(` ${join} `);
/** A time with a zone, as text. */
const HAS_ZONE = "':.*[-+A-Z]'";

/** Through bytes, a text loses its collation in every version. */
const sparkText = (column: string): string => `CAST(CAST(CAST(${column} AS STRING) AS BINARY) AS STRING)`;

export const spark: Dialect = {
  identifier: quoted('`'),
  // Before 4.1 two quotes part two strings, and a ${name} is replaced even inside one.
  string: stringWith('CHR', { unsafe: /([\p{Cc}\\']|\$(?=\{))/u }),
  double: withExponent,
  // Whether CAST fails or gives NULL is a setting.
  number: (column) => `TRY_CAST(${column} AS DOUBLE)`,
  isNumber: (column) => `TRY_CAST(${column} AS DOUBLE) IS NOT NULL`,
  isNaN: (double) => `ISNAN(${double})`,
  milliseconds: (column) => {
    const text = `CAST(${column} AS STRING)`;
    const isInstant = `TYPEOF(${column}) = 'timestamp' OR ${text} RLIKE ${HAS_ZONE}`;
    const asUtc = `CAST(TRY_CAST(${text} AS TIMESTAMP_NTZ) AS STRING) || 'Z'`;
    return `UNIX_MILLIS(IF(${isInstant}, TRY_CAST(${column} AS TIMESTAMP_LTZ), TRY_CAST(${asUtc} AS TIMESTAMP_LTZ)))`;
  },
  ...trimming((column) => `BTRIM(${sparkText(column)}, ${spacesWith('CHR', '||')})`),
  words: translatingWords(sparkText, (text, word) => `INSTR(${text}, ${word})`),
  graph: withLambdas({ transform: 'TRANSFORM', lambda: (name) => `${name} ->`, brackets: '()', first: 0 }),
};

/** BigQuery has backslashes, and no doubled quotes. */
function escapedIn(mark: string): (text: string) => string {
  const escaped = (c: string): string =>
    c === mark || c === '\\' ? `\\${c}` : `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return (text) => mark + text.replace(new RegExp(`[\\p{Cc}\\\\${mark}]`, 'gu'), escaped) + mark;
}

const bigqueryText = (column: string): string => `COLLATE(CAST(${column} AS STRING), '')`;

export const bigquery: Dialect = {
  identifier: escapedIn('`'),
  string: escapedIn("'"),
  double: withExponent,
  number: (column) => `CAST(${column} AS FLOAT64)`,
  isNaN: (double) => `IS_NAN(${double})`,
  milliseconds: (column) => {
    // TIMESTAMP takes a zone only for a text that has none.
    const text = bigqueryText(column);
    return `UNIX_MILLIS(IF(REGEXP_CONTAINS(${text}, ${HAS_ZONE}), TIMESTAMP(${text}), TIMESTAMP(${text}, 'UTC')))`;
  },
  ...trimming((column) => `TRIM(${bigqueryText(column)}, ${spacesWith('CHR', '||')})`),
  words: translatingWords(bigqueryText),
  parity: (whole) => `MOD(${whole}, 2)`,
  graph: withLateralRows('CROSS JOIN', (values, names, table) => [
    'UNNEST([STRUCT(',
    values.map((value, node) => `${value} AS ${names[node]}`),
    `)]) AS ${table}`,
  ]),
};

const snowflakeText = (column: string): string => `COLLATE(CAST(${column} AS VARCHAR), '')`;

export const snowflake: Dialect = {
  // A name that was made without quotes is stored in capitals.
  identifier: (name) => quoted('"')(/^[a-z_][\w$]*$/i.test(name) ? name.toUpperCase() : name),
  string: stringWith('CHR'),
  // Even with an exponent, a literal is a fixed-point number.
  double: (x) => (Number.isSafeInteger(x) ? String(x) : `CAST('${x}' AS DOUBLE)`),
  number: (column) => `CAST(${column} AS DOUBLE)`,
  isNaN: (double) => `${double} = 'NaN'`,
  milliseconds: (column) => `FLOOR(DATE_PART(EPOCH_NANOSECOND, ${column}) / 1000000)`,
  ...trimming((column) => `TRIM(${snowflakeText(column)}, ${spacesWith('CHR', '||')})`),
  words: translatingWords(snowflakeText, (text, word) => `CHARINDEX(${word}, ${text})`),
};

/** Without a length, a cast keeps 30 characters. */
const sqlServerText = (column: string): string => `CAST(${column} AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2`;
/** A blank text would be cast to 0, or to the year 1900. */
const hasDigit = (column: string): string => `${sqlServerText(column)} LIKE '%[0-9]%'`;

export const sqlserver: Dialect = {
  identifier: (name) => `[${quoted(']')(name).slice(1)}`,
  string: stringWith('NCHAR', { plain: (text) => `N${plainString(text)}`, join: '+' }),
  double: withExponent,
  number: (column) => `TRY_CAST(${column} AS FLOAT)`,
  isNumber: (column) => `(TRY_CAST(${column} AS FLOAT) IS NOT NULL AND ${hasDigit(column)})`,
  milliseconds: (column) =>
    `CASE WHEN ${hasDigit(column)} THEN DATEDIFF_BIG(MILLISECOND, CAST('1970-01-01' AS DATETIMEOFFSET), CAST(${column} AS DATETIMEOFFSET)) END`,
  ...trimming((column) => `TRIM(${spacesWith('NCHAR', '+')} FROM ${sqlServerText(column)})`),
  words: sqlServerWords(sqlServerText),
  graph: withLateralRows('CROSS APPLY', (values, names, table) => [
    '(VALUES (',
    values,
    `)) AS ${table} (${names.join(', ')})`,
  ]),
};
