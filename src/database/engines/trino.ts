import { setTimeout } from 'node:timers/promises';
import type { QueryResult, Trino } from 'trino-client';
import { DIALECTS } from '../../sql/dialects.js';
import {
  type Cell,
  type Connection,
  type Engine,
  familyOf,
  fromClause,
  isNetworkError,
  type Located,
  loadClient,
  RANDOM_MASK,
  type StoredColumn,
  seedLiteral,
  type Target,
} from '../connection.js';
import { trinoOptions } from './trino-options.js';

const dialect = DIALECTS.trino;
/** Functions take at most 127 arguments. */
const MOST_ARGUMENTS = 100;
/** The SQL that goes into one Java method; see `anyOf`. Smaller methods are compiled sooner, and cost more calls a row. */
const PER_METHOD = { characters: 1000, calls: 4 };

const TRINO: Engine = {
  name: 'Trino',
  dialect,
  text: ({ name, type, family }) => {
    const column = dialect.identifier(name);
    if (type === 'varbinary') return `to_hex(${column})`;
    if (family === 'nested') return `json_format(CAST(${column} AS json))`;
    return `CAST(${column}${/^timestamp.* with time zone$/.test(type) ? " AT TIME ZONE 'UTC'" : ''} AS varchar)`;
  },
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

function bytesOf(column: StoredColumn): string {
  const name = dialect.identifier(column.name);
  if (column.family === 'integer') return `to_big_endian_64(CAST(${name} AS bigint))`;
  if (column.family === 'single' || column.family === 'double') return `to_ieee754_64(CAST(${name} AS double))`;
  return `to_utf8(${TRINO.text(column)})`;
}

function hashOf(parts: readonly string[]): string {
  const rest = parts.length > MOST_ARGUMENTS ? hashOf(parts.slice(MOST_ARGUMENTS)) : "X''";
  return `xxhash64(concat(${parts.slice(0, MOST_ARGUMENTS)}, ${rest}))`;
}

const FAMILIES = {
  nested: /^(?:array|map|row|json|varbinary)/,
  integer: /^(?:tinyint|smallint|integer|bigint)$/,
  decimal: /^decimal/,
  single: /^real$/,
  double: /^double$/,
  date: /^(?:date|timestamp)/,
  boolean: /^boolean$/,
  text: /^varchar/,
  uuid: /^uuid$/,
};

/** What Trino calls the loss of a worker, and a cluster that is not ready. */
const TRANSIENT_ERRORS =
  /^(?:REMOTE_(?:TASK_\w+|HOST_GONE)|PAGE_TRANSPORT_\w+|TOO_MANY_REQUESTS_FAILED|NO_NODES_AVAILABLE|SERVER_(?:STARTING_UP|SHUTTING_DOWN)|ABANDONED_\w+|CLUSTER_OUT_OF_MEMORY)$/;
/** A restarted coordinator does not know the query; the others come from a busy one or its gateway. */
const TRANSIENT_STATUSES = [404, 410, 429, 502, 503, 504];
/** Trino answers each poll within a second or so, but its client would wait for ever. */
const SILENCE_MILLISECONDS = 60_000;
/** How long Ctrl-C waits for a query's cancellation. After that the server abandons the query by itself. */
const CANCEL_MILLISECONDS = 2000;

type Pages = Awaited<ReturnType<Trino['query']>>;

export class TrinoConnection implements Connection {
  readonly engine = TRINO;
  // Private to the language, so that no dump of this object shows a password.
  readonly #url: URL;
  #client!: Trino;

  constructor(url: URL) {
    this.#url = url;
  }

  async open(): Promise<void> {
    const { Trino } = await loadClient('trino-client', () => import('trino-client'));
    this.#client = Trino.create(await trinoOptions(this.#url));
  }

  async locate(target: Target | undefined, signal: AbortSignal): Promise<Located> {
    const table = fromClause(target, TRINO);
    const snapshot = target && 'table' in target ? await this.snapshotOf(target.table, signal) : undefined;
    const from = snapshot ? `${table} FOR VERSION AS OF ${snapshot}` : table;
    const { columns } = await this.query(`SELECT * FROM ${from} LIMIT 0`, signal);
    return {
      from,
      columns: columns.map(({ name, type }) => ({ name, type, family: familyOf(type, FAMILIES) })),
      isSteady: snapshot !== undefined,
      unique: [],
    };
  }

  async run(sql: string, signal: AbortSignal): Promise<Cell[][]> {
    return (await this.query(sql, signal)).rows;
  }

  isTransient(error: unknown): boolean {
    const { code = '', status = 0 } = error as { code?: string; status?: number };
    return isNetworkError(error) || TRANSIENT_ERRORS.test(code) || TRANSIENT_STATUSES.includes(status);
  }

  async close(): Promise<void> {}

  /** Only an Iceberg table has these references. */
  private async snapshotOf(table: string[], signal: AbortSignal): Promise<string | undefined> {
    const references = fromClause({ table: table.with(-1, `${table.at(-1)}$refs`) }, TRINO);
    try {
      const rows = await this.run(`SELECT CAST(snapshot_id AS varchar) FROM ${references} WHERE name = 'main'`, signal);
      return /^-?\d+$/.exec(String(rows[0]?.[0]))?.[0];
    } catch (error) {
      if (signal.aborted || this.isTransient(error)) throw error;
      return undefined;
    }
  }

  private async query(sql: string, signal: AbortSignal) {
    signal.throwIfAborted();
    let pages: Pages | undefined;
    const read = async () => {
      pages = await this.#client.query(sql);
      const rows: Cell[][] = [];
      // A query that fails at once has only the page that comes with `done`. Any other last page comes twice.
      for (let last: QueryResult | undefined; ; ) {
        signal.throwIfAborted();
        const { value: page, done } = (await pages.next()) as { value: QueryResult; done?: boolean };
        if (page.error) throw Object.assign(new Error(page.error.message), { code: page.error.errorName });
        if (page !== last) for (const row of page.data ?? []) rows.push(row);
        if (done) return { rows, columns: page.columns ?? last?.columns ?? [] };
        last = page;
      }
    };
    const finished = new AbortController();
    try {
      return await Promise.race([read(), watch(() => latestPage(pages), signal, finished.signal)]);
    } catch (error) {
      const page = latestPage(pages);
      const patience = setTimeout(CANCEL_MILLISECONDS, undefined, { signal: finished.signal });
      await Promise.race([page?.nextUri && this.#client.cancel(page.id), patience]).catch(() => {});
      throw withoutRequest(error);
    } finally {
      finished.abort();
    }
  }
}

/** The client tells a query's id only with its first rows, which is too late to cancel it. */
function latestPage(pages: Pages | undefined): QueryResult | undefined {
  return (pages as { iter?: { queryResult?: QueryResult } } | undefined)?.iter?.queryResult;
}

/** Rejects after an abort, once there is a query to cancel, or when no new page has come for too long. */
async function watch(
  latest: () => QueryResult | undefined,
  signal: AbortSignal,
  finished: AbortSignal,
): Promise<never> {
  const tick = 100;
  for (let page = latest(), silence = 0; silence < SILENCE_MILLISECONDS; silence += tick) {
    await setTimeout(tick, undefined, { signal: finished });
    if (latest() !== page) [page, silence] = [latest(), 0];
    if (page || silence > CANCEL_MILLISECONDS) signal.throwIfAborted();
  }
  throw Object.assign(new Error('the server has stopped answering'), { code: 'ETIMEDOUT' });
}

/** The HTTP client's errors hold the request, and so the password. */
function withoutRequest(error: unknown): unknown {
  const { isAxiosError, message, code, response } = error as Error & {
    isAxiosError?: boolean;
    code?: string;
    response?: { status: number };
  };
  if (!isAxiosError) return error;
  const status = response?.status;
  const hint = status === 401 ? '. Check the user, and the password in TRINO_PASSWORD or the URL' : '';
  return Object.assign(new Error(`${message || code}${hint}`), { code, status });
}
