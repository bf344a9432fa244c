import type { Dialect } from '../../sql/dialect.js';
import { DIALECTS } from '../../sql/dialects.js';
import type { Engine, StoredColumn } from '../connection.js';
import { RANDOM_MASK, seedLiteral } from './client.js';

const { identifier, string } = DIALECTS.postgresql;

const text = ({ name }: StoredColumn): string => `(CAST(${identifier(name)} AS text) COLLATE "C")`;

/** The encodings in which CHR(160) is a no-break space. Elsewhere it is a letter, a part of one, or an error. */
const HAS_NO_BREAK_SPACE = /^(?:UTF8|LATIN\d+|ISO_8859_\d|WIN(?:125\d|874))$/;

/** An exported rule does not know the database's encoding, but we do. */
function dialectIn(encoding: string): Dialect {
  if (encoding === 'UTF8') return DIALECTS.postgresql;
  const trim = (column: string): string => `BTRIM(CAST(${column} AS TEXT), E' \\t\\n\\r')`;
  return {
    ...DIALECTS.postgresql,
    // SQL_ASCII holds whatever bytes it is given. The others have no combining accents.
    category: (category) => string(encoding === 'SQL_ASCII' ? category : category.normalize('NFC')),
    ...(!HAS_NO_BREAK_SPACE.test(encoding) && {
      text: (column) => `${trim(column)} COLLATE "C"`,
      lowerText: (column) => `LOWER(${trim(column)})`,
    }),
  };
}

export function postgresEngine(encoding: string): Engine {
  return {
    name: 'PostgreSQL',
    dialect: dialectIn(encoding),
    text,
    // The hash of a BIGINT first folds it to 32 bits, so ids are hashed as text, and that hash again as a double.
    randomBits: (id, [high, low]) => {
      const first = `hashtextextended(${text(id)}, ${seedLiteral([high, low])})`;
      return `(hashfloat8extended(CAST(${first} AS float8), ${seedLiteral([low, ~high])}) & ${RANDOM_MASK})`;
    },
    digest: (columns) =>
      `sum(hashtextextended(CAST(ROW(${columns.map(({ name }) => identifier(name))}) AS text) COLLATE "C", 0))`,
    bitmap: (x) => ({ word: `${x} >> 5`, bit: `CAST(1 AS BIGINT) << CAST(${x} & 31 AS integer)`, or: 'bit_or' }),
    // The limit is 1,664.
    width: { most: 1600, asJson: (values) => `array_to_json(ARRAY[${values.map((x) => `CAST(${x} AS text)`)}])` },
  };
}
