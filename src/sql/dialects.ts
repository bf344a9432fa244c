import { type Dialect, hexOf, plainString, quoted, stringWith, trimming, UNSAFE, withExponent } from './dialect.js';
import { withCommonTables, withJsonTables, withLambdas } from './graphs.js';
import { sqliteDouble } from './sqlite-double.js';
import { standard } from './standard.js';
import * as textSql from './text.js';
import { bigquery, snowflake, spark, sqlserver } from './warehouses.js';

const sqlite: Dialect = {
  // In double quotes, the name of a column that the table lacks would pass for a string.
  identifier: quoted('`'),
  string: stringWith('CHAR'),
  double: sqliteDouble,
  number: (column) => `CAST(${column} AS REAL)`,
  // The comparison converts its right side only if that is a well-formed number.
  isNumber: (column) => `CAST(${column} AS NUMERIC) = ${column}`,
  // JULIANDAY rounds to the nearest millisecond. The GLOB is 1 where that was upwards.
  milliseconds: (column) =>
    `(ROUND((JULIANDAY(${column}) - 2440587.5) * 86400000) - (${column} GLOB '*:??.[0-9][0-9][0-9][5-9]*'))`,
  // A function's result does not inherit the column's collation.
  ...trimming((column) => `TRIM(${column}, CHAR(9, 10, 13, 32, 160))`),
  words: textSql.sqliteWords,
  graph: withCommonTables('LIMIT 1 OFFSET 0'),
};

const postgresql: Dialect = {
  identifier: quoted('"'),
  string: stringWith('CHR'),
  category: (text) => {
    // A LATIN1 database refuses a statement with a combining accent, but takes any bytes.
    const literal =
      text === text.normalize('NFC') ? postgresql.string(text) : `E'${hexOf(text).replace(/../g, '\\x$&')}'`;
    // A SQL_ASCII database trims bytes, and the last one of à is that of a no-break space. So both sides lose it.
    return hexOf(text).endsWith('a0') ? `RTRIM(${literal}, CHR(160))` : literal;
  },
  double: String,
  number: (column) => `CAST(${column} AS DOUBLE PRECISION)`,
  isNaN: (double) => `${double} = 'NaN'`,
  milliseconds: (column) => `FLOOR(EXTRACT(EPOCH FROM ${column}) * 1000)`,
  ...trimming((column) => `BTRIM(CAST(${column} AS TEXT), E' \\t\\n\\r' || CHR(160))`, ' COLLATE "C"'),
  words: textSql.postgresqlWords,
  graph: withCommonTables('OFFSET 0'),
};

const duckdb: Dialect = {
  identifier: quoted('"'),
  string: stringWith('CHR'),
  number: (column) => `CAST(${column} AS DOUBLE)`,
  double: withExponent,
  isNaN: (double) => `ISNAN(${double})`,
  milliseconds: (column) => {
    // EPOCH_MS alone would round towards 1970, and DATE_TRUNC rounds nanoseconds first, or refuses them.
    const truncated = (type: string): string => `EPOCH_MS(DATE_TRUNC('millisecond', CAST(${column} AS ${type})))`;
    const finite =
      `CASE WHEN TYPEOF(${column}) LIKE '%NS' ` +
      `THEN EPOCH_NS(${column}) // 1000000 - CAST(EPOCH_NS(${column}) % 1000000 < 0 AS INTEGER) ` +
      `WHEN TYPEOF(${column}) LIKE '%ZONE' THEN ${truncated('TIMESTAMPTZ')} ELSE ${truncated('TIMESTAMP')} END`;
    return `COALESCE(${finite}, CAST(CAST(${column} AS VARCHAR) AS DOUBLE))`;
  },
  ...trimming((column) => `TRIM(CAST(${column} AS VARCHAR), E' \\t\\n\\r' || CHR(160))`, ' COLLATE "C"'),
  words: textSql.translatingWords((column) => `CAST(${column} AS VARCHAR) COLLATE "C"`),
  graph: withLambdas({ transform: 'LIST_TRANSFORM', lambda: (name) => `lambda ${name}:`, brackets: '[]', first: 1 }),
};

const trino: Dialect = {
  identifier: quoted('"'),
  string: stringWith('CHR'),
  number: (column) => `CAST(${column} AS DOUBLE)`,
  double: withExponent,
  isNaN: (double) => `IS_NAN(${double})`,
  milliseconds: (column) => {
    const zoned = `CAST(${column} AS TIMESTAMP(9) WITH TIME ZONE)`;
    const unzoned = `WITH_TIMEZONE(CAST(${column} AS TIMESTAMP(9)), 'UTC')`;
    return `ROUND(1000 * TO_UNIXTIME(DATE_TRUNC('millisecond', IF(TYPEOF(${column}) LIKE '%zone', ${zoned}, ${unzoned}))))`;
  },
  ...trimming((column) => `TRIM(CAST(${column} AS VARCHAR), U&' \\0009\\000A\\000D\\00A0')`),
  words: textSql.translatingWords((column) => `CAST(${column} AS VARCHAR)`),
  graph: withLambdas({ transform: 'TRANSFORM', lambda: (name) => `${name} ->`, brackets: '[]', first: 1 }),
};

/** A BIT(1) would turn into a control character. */
const mysqlText = (column: string): string =>
  `CASE CAST(${column} AS BINARY) WHEN X'00' THEN '0' WHEN X'01' THEN '1' ELSE CONVERT(${column} USING utf8mb4) END`;
const mysqlTrim = (column: string): string => `REGEXP_REPLACE(${mysqlText(column)}, '^[[:space:]]+|[[:space:]]+$', '')`;

const mysql: Dialect = {
  identifier: quoted('`'),
  string: (text) => {
    if (!UNSAFE.test(text)) return /[^ -~]/.test(text) ? `_utf8mb4${plainString(text)}` : plainString(text);
    return `_utf8mb4 X'${hexOf(text)}'`;
  },
  double: withExponent,
  number: (column) => `CAST(${column} AS DOUBLE)`,
  // The second test is for a BIT, whose text is its bytes. HEX takes a number by its value, and a text by its bytes.
  isNumber: (column) =>
    `(${column} REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$' ` +
    `OR CHARSET(${column}) = 'binary' AND HEX(${column}) = HEX(${column} + 0))`,
  milliseconds: (column) => {
    // A TIMESTAMP is shown in the session's zone. Only its JSON type tells it from a DATETIME, and not in MariaDB.
    const isInstant = `JSON_TYPE(JSON_EXTRACT(JSON_ARRAY(${column}), '$[0]')) = 'TIMESTAMP'`;
    const note = '/* in MariaDB, a TIMESTAMP needs time_zone +00:00 */';
    // `/` would round to a few decimals first, how many being a setting.
    const asUtc = `TIMESTAMPDIFF(MICROSECOND, '1970-01-01', ${column}) * 0.001`;
    return `FLOOR(IF(${isInstant} ${note}, NULLIF(UNIX_TIMESTAMP(${column}), 0) * 1000, ${asUtc}))`;
  },
  text: (column) => `CAST(${mysqlTrim(column)} AS BINARY)`,
  lowerText: (column) => `CAST(LOWER(${mysqlTrim(column)}) AS BINARY)`,
  words: textSql.mysqlWords,
  graph: withJsonTables,
};

export const DIALECTS = { standard, sqlite, postgresql, duckdb, trino, mysql, spark, bigquery, snowflake, sqlserver };
export type DialectName = keyof typeof DIALECTS;
export const DIALECT_NAMES = Object.keys(DIALECTS) as DialectName[];
