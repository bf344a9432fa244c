import type { Client, ClientConfig } from 'pg';
import { InputError, messageOf } from '../../base/errors.js';
import type { Cell, Connection, Located, Run, Target } from '../connection.js';
import { cancellable, fromClause, isNetworkError, loadClient, storedColumn } from './client.js';
import { postgresEngine } from './postgres-engine.js';
import { enforceLogin, type LoginRules, loginRules } from './postgres-login.js';
import { postgresAttempts, postgresParameters } from './postgres-options.js';
import { WriteWatch } from './postgres-watch.js';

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

/**
 * Each query has a transaction of its own, so nothing is held while the oracle works, and a pooler may change the
 * backend in between. The chain keeps the backend, and leaves the snapshot yet to be taken. Compiling our long
 * expressions would take longer than running them.
 */
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SELECT pg_backend_pid();
  COMMIT AND CHAIN;
  SET LOCAL TimeZone = 'UTC';
  SET LOCAL DateStyle = 'ISO';
  SET LOCAL extra_float_digits = 3;
  SET LOCAL work_mem = '64MB';
  SET LOCAL jit = off`;

/** Lost connections, a server that is shutting down or starting, too many clients, conflicts on a standby, idling. */
const TRANSIENT_STATES = /^(?:08...|57P0[1235]|53300|40001|25P0[34])$/;
const INVALID_BYTES = '22021';
/** Long enough for a server that must wake first, and short enough to report a wrong host. */
const CONNECT_MILLISECONDS = 15_000;

export class PostgresConnection implements Connection {
  engine = postgresEngine('UTF8');
  private encoding = '';
  private client: Client | undefined;
  private backend: Cell = null;
  private watch: WriteWatch | undefined;
  // Private to the language, so that no dump of this object shows a password.
  readonly #url: URL;

  constructor(url: URL) {
    this.#url = url;
  }

  async open(): Promise<void> {
    await this.close();
    this.client = await this.connect();
    this.encoding = (await this.client.query('SHOW server_encoding')).rows[0].server_encoding;
    this.engine = postgresEngine(this.encoding);
  }

  async inSnapshot<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const client = this.client as Client;
    try {
      const results = (await client.query({ text: BEGIN, rowMode: 'array' })) as unknown as { rows: Cell[][] }[];
      this.backend = results[1].rows[0][0];
      if (this.watch?.lock) await this.run(this.watch.lock, signal);
      return await work();
    } finally {
      await client.query('ROLLBACK').catch(() => {});
    }
  }

  async wasTouched(run: Run): Promise<boolean> {
    const ask = async (text: string) => (await (this.client as Client).query<Cell[]>({ text, rowMode: 'array' })).rows;
    return (this.watch as WriteWatch).wasTouched(ask, run);
  }

  async locate(target: Target | undefined, signal: AbortSignal): Promise<Located> {
    const from = fromClause(target, this.engine);
    const { fields } = await this.query(`SELECT * FROM ${from} LIMIT 0`, signal);
    const ids = fields.map(({ dataTypeID }) => dataTypeID);
    const types = await this.run(
      `SELECT format_type(id, NULL) FROM unnest(CAST('{${ids}}' AS oid[])) WITH ORDINALITY AS t(id, n) ORDER BY n`,
      signal,
    );
    const columns = fields.map(({ name }, i) => storedColumn(name, String(types[i][0]), FAMILIES));
    const isNamed = target !== undefined && 'table' in target;
    this.watch = isNamed ? await WriteWatch.onTable(from, (sql) => this.run(sql, signal)) : new WriteWatch();
    const unique = isNamed ? await this.uniqueColumns(from, signal) : [];
    return { from, columns, isSteady: this.watch.missesNoChange, unique };
  }

  async run(sql: string, signal: AbortSignal): Promise<Cell[][]> {
    return (await this.query(sql, signal)).rows;
  }

  isTransient(error: unknown): boolean {
    const { code = '' } = error as NodeJS.ErrnoException;
    // The client's own errors have no code.
    const isDropped = /^Connection terminated|is not queryable$|^timeout expired$/.test(messageOf(error));
    // A server that is down has no socket.
    return isNetworkError(error) || code === 'ENOENT' || TRANSIENT_STATES.test(code) || isDropped;
  }

  async close(): Promise<void> {
    await this.client?.end();
  }

  /** No index covers the tables that inherit from one. */
  private async uniqueColumns(table: string, signal: AbortSignal): Promise<string[]> {
    const names = await this.run(
      `SELECT a.attname FROM pg_class c
       JOIN pg_index i ON i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indnkeyatts = 1
         AND i.indpred IS NULL AND (c.relkind = 'p' OR NOT c.relhassubclass)
       JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
       WHERE c.oid = CAST(${this.engine.dialect.string(table)} AS regclass)`,
      signal,
    );
    return names.map(String);
  }

  /** The first attempt that the server accepts. That it takes TLS only, or none, is the least telling refusal. */
  private async connect(): Promise<Client> {
    const parameters = postgresParameters(this.#url);
    const rules = loginRules(parameters);
    const refusals: unknown[] = [];
    for (const attempt of await postgresAttempts(parameters)) {
      try {
        return await this.connectAs(attempt, rules);
      } catch (error) {
        if (error instanceof InputError || (this.isTransient(error) && !attempt.host?.startsWith('/'))) throw error;
        refusals.push(error);
      }
    }
    throw refusals.find((error) => !/does not support SSL|no encryption$/.test(messageOf(error))) ?? refusals[0];
  }

  private async connectAs(attempt: ClientConfig, rules: LoginRules): Promise<Client> {
    const pg = await loadClient('pg', async () => (await import('pg')).default);
    const client = new pg.Client({
      ...attempt,
      fallback_application_name: 'asktree',
      connectionTimeoutMillis: CONNECT_MILLISECONDS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_MILLISECONDS,
      types: { getTypeParser: () => String },
    });
    // A connection that drops while idle fails the next query, which is then retried.
    client.on('error', () => {});
    enforceLogin(client, rules);
    try {
      await client.connect();
    } catch (error) {
      await client.end();
      throw error;
    }
    return client;
  }

  private async query(text: string, signal: AbortSignal) {
    const client = this.client as Client;
    // The extended protocol takes one statement only, so a user's query cannot end the read-only transaction.
    const config = { text, rowMode: 'array' as const, queryMode: 'extended' };
    const cancel = (): Promise<void> => this.cancel().catch(() => client.end());
    try {
      return await cancellable(signal, () => client.query<Cell[]>(config), cancel);
    } catch (error) {
      if (this.encoding !== 'SQL_ASCII' || (error as NodeJS.ErrnoException).code !== INVALID_BYTES) throw error;
      throw new Error(
        "the database's encoding is SQL_ASCII, and some text in it is not UTF-8. Convert that column in --query, " +
          "as with convert_from(convert(convert_to(name, 'SQL_ASCII'), 'LATIN1', 'UTF8'), 'SQL_ASCII')",
      );
    }
  }

  private async cancel(): Promise<void> {
    const other = await this.connect();
    await other.query('SELECT pg_cancel_backend($1)', [this.backend]).finally(() => other.end());
  }
}
