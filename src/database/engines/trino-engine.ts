import { DIALECTS } from '../../sql/dialects.js';
import { type Engine, RANDOM_MASK, type StoredColumn, seedLiteral } from '../connection.js';
import { asJson, asText, type TypeSignature } from './trino-json.js';

const dialect = DIALECTS.trino;
/** Functions take at most 127 arguments. */
const MOST_ARGUMENTS = 100;
/** The SQL that goes into one Java method; see `anyOf`. Smaller methods are compiled sooner, and cost more calls a row. */
const PER_METHOD = { characters: 1000, calls: 4 };

/** `typeOf` gives a column's type in full, by its name. */
export function trinoEngine(typeOf: (column: string) => TypeSignature): Engine {
  const text = ({ name, type, family }: StoredColumn): string => {
    const column = dialect.identifier(name);
    return family === 'nested' && type !== 'varbinary'
      ? `json_format(${asJson(column, typeOf(name))})`
      : asText(column, type);
  };
  const bytesOf = (column: StoredColumn): string => {
    const name = dialect.identifier(column.name);
    if (column.family === 'integer') return `to_big_endian_64(CAST(${name} AS bigint))`;
    if (column.family === 'single' || column.family === 'double') return `to_ieee754_64(CAST(${name} AS double))`;
    return `to_utf8(${text(column)})`;
  };
  return {
    name: 'Trino',
    dialect,
    text,
    randomBits: (id, seed) => {
      const hash = `xxhash64(concat(to_big_endian_64(${seedLiteral(seed)}), ${bytesOf(id)}))`;
      return `bitwise_and(from_big_endian_64(${hash}), ${RANDOM_MASK})`;
    },
    // The checksum of a whole row is linear in its cells, and would miss values that change places between rows.
    digest: (columns) =>
      `to_hex(checksum(${hashOf(columns.map((column) => `coalesce(xxhash64(${bytesOf(column)}), X'00')`))}))`,
    bitmap: (x) => ({
      word: `bitwise_right_shift_arithmetic(${x}, 5)`,
      bit: `bitwise_left_shift(BIGINT '1', CAST(bitwise_and(${x}, 31) AS integer))`,
      or: 'bitwise_or_agg',
    }),
    anyOf,
  };
}

/**
 * Trino makes one Java method of an expression, and the JVM leaves a long method uncompiled: 300 comparisons took nine
 * times as long. Each TRY gets a method of its own. It hides no error, as a scan has already read these values.
 */
function anyOf(tests: readonly string[]): string {
  const whole = tests.join(' OR ');
  if (tests.length < 2 || whole.length <= PER_METHOD.characters) return whole;
  const size = Math.ceil(tests.length / Math.min(PER_METHOD.calls, Math.ceil(whole.length / PER_METHOD.characters)));
  const parts = Array.from({ length: Math.ceil(tests.length / size) }, (_, i) => tests.slice(i * size, (i + 1) * size));
  return parts.map((part) => `TRY(${anyOf(part)})`).join(' OR ');
}

function hashOf(parts: readonly string[]): string {
  const rest = parts.length > MOST_ARGUMENTS ? hashOf(parts.slice(MOST_ARGUMENTS)) : "X''";
  return `xxhash64(concat(${parts.slice(0, MOST_ARGUMENTS)}, ${rest}))`;
}
