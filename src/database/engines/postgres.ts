import type { Client } from 'pg';
import { messageOf } from '../../base/errors.js';
import { DIALECTS } from '../../sql/dialects.js';
import {
  type Cell,
  type Connection,
  cancellable,
  type Engine,
  familyOf,
  fromClause,
  isNetworkError,
  type Located,
  loadClient,
  RANDOM_MASK,
  seedLiteral,
  type Target,
} from '../connection.js';

const dialect = DIALECTS.postgresql;

const POSTGRES: Engine = {
  name: 'PostgreSQL',
  dialect,
  text: ({ name }) => `(CAST(${dialect.identifier(name)} AS text) COLLATE "C")`,
  // The hash of a BIGINT first folds it to 32 bits, so ids are hashed as text, and that hash again as a double.
  randomBits: (id, [high, low]) => {
    const first = `hashtextextended(${POSTGRES.text(id)}, ${seedLiteral([high, low])})`;
    return `(hashfloat8extended(CAST(${first} AS float8), ${seedLiteral([low, ~high])}) & ${RANDOM_MASK})`;
  },
  digest: (columns) =>
    `sum(hashtextextended(CAST(ROW(${columns.map(({ name }) => dialect.identifier(name))}) AS text) COLLATE "C", 0))`,
  bitmap: (x) => ({ word: `${x} >> 5`, bit: `CAST(1 AS BIGINT) << CAST(${x} & 31 AS integer)`, or: 'bit_or' }),
};

const FAMILIES = {
  nested: /\[\]$|^(?:jsonb?|bytea|xml|record)$/,
  integer: /^(?:smallint|integer|bigint)$/,
  decimal: /^numeric$/,
  single: /^real$/,
  double: /^double precision$/,
  date: /^(?:date$|timestamp )/,
  boolean: /^boolean$/,
  text: /^(?:text|character|character varying)$/,
  uuid: /^uuid$/,
};

/** One snapshot serves the whole run. The savepoint keeps it alive through a failed or cancelled query. */
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL TimeZone = 'UTC';
  SET LOCAL DateStyle = 'ISO';
  SET LOCAL extra_float_digits = 3;
  SET LOCAL work_mem = '64MB';
  SELECT pg_backend_pid();
  SAVEPOINT asktree`;

/** Lost connections, a server that is shutting down or starting, too many clients, conflicts on a standby, idling. */
const TRANSIENT_STATES = /^(?:08...|57P0[1235]|53300|40001|25P0[34])$/;
/** Long enough for a server that must wake first, and short enough to report a wrong host. */
const CONNECT_MILLISECONDS = 15_000;

export class PostgresConnection implements Connection {
  readonly engine = POSTGRES;
  private client: Client | undefined;
  private backend: Cell = null;
  // Private to the language, so that no dump of this object shows a password.
  readonly #url: string;

  constructor(url: URL) {
    this.#url = url.href;
  }

  async open(): Promise<void> {
    await this.close();
    this.client = await this.connect();
    const results = (await this.client.query({ text: BEGIN, rowMode: 'array' })) as unknown as { rows: Cell[][] }[];
    this.backend = results[results.length - 2].rows[0][0];
  }

  async locate(target: Target | undefined, signal: AbortSignal): Promise<Located> {
    const from = fromClause(target, POSTGRES);
    const { fields } = await this.query(`SELECT * FROM ${from} LIMIT 0`, signal);
    const ids = fields.map(({ dataTypeID }) => dataTypeID);
    const types = await this.run(
      `SELECT format_type(id, NULL) FROM unnest(CAST('{${ids}}' AS oid[])) WITH ORDINALITY AS t(id, n) ORDER BY n`,
      signal,
    );
    const columns = fields.map(({ name }, i) => {
      const type = String(types[i][0]);
      return { name, type, family: familyOf(type, FAMILIES) };
    });
    if (!target || 'query' in target) return { from, columns, isSteady: false, unique: [] };
    // No snapshot covers a foreign table or a view's functions, and no index covers the tables that inherit from one.
    const facts = await this.run(
      `SELECT CAST(c.relkind IN ('r', 'm') AND NOT c.relhassubclass AS integer), a.attname FROM pg_class c
       LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indnkeyatts = 1
         AND i.indpred IS NULL AND (c.relkind = 'p' OR NOT c.relhassubclass)
       LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
       WHERE c.oid = CAST(${dialect.string(from)} AS regclass)`,
      signal,
    );
    const unique = facts.flatMap(([, name]) => (name === null ? [] : [String(name)]));
    return { from, columns, isSteady: facts[0][0] === '1', unique };
  }

  async run(sql: string, signal: AbortSignal): Promise<Cell[][]> {
    return (await this.query(sql, signal)).rows;
  }

  isTransient(error: unknown): boolean {
    const { code = '' } = error as NodeJS.ErrnoException;
    // The client's own errors have no code.
    const isDropped = /^Connection terminated|is not queryable$|^timeout expired$/.test(messageOf(error));
    return isNetworkError(error) || TRANSIENT_STATES.test(code) || isDropped;
  }

  async close(): Promise<void> {
    await this.client?.end();
  }

  private async connect(): Promise<Client> {
    const { default: pg } = await loadClient('pg', () => import('pg'));
    const client = new pg.Client({
      connectionString: this.#url,
      fallback_application_name: 'asktree',
      connectionTimeoutMillis: CONNECT_MILLISECONDS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_MILLISECONDS,
      types: { getTypeParser: () => String },
    });
    // A connection that drops while idle fails the next query, which is then retried.
    client.on('error', () => {});
    try {
      await client.connect();
    } catch (error) {
      await client.end();
      if (/password must be a/.test(messageOf(error)))
        throw new Error('the server wants a password. Put it in PGPASSWORD, ~/.pgpass or the URL');
      throw error;
    }
    return client;
  }

  private async query(text: string, signal: AbortSignal) {
    const client = this.client as Client;
    // The extended protocol takes one statement only, so a user's query cannot end the read-only transaction.
    const config = { text, rowMode: 'array' as const, queryMode: 'extended' };
    try {
      return await cancellable(
        signal,
        () => client.query<Cell[]>(config),
        () => this.cancel().catch(() => client.end()),
      );
    } catch (error) {
      await client.query('ROLLBACK TO asktree').catch(() => {});
      throw error;
    }
  }

  private async cancel(): Promise<void> {
    const other = await this.connect();
    await other.query('SELECT pg_cancel_backend($1)', [this.backend]).finally(() => other.end());
  }
}
