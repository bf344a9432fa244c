import type { KeySeed } from '../pool/pool.js';
import type { Dialect } from '../sql/dialect.js';

/** A value as a client hands it over. Queries select only text and numbers, which `String` and `Number` read. */
export type Cell = string | number | bigint | null;

/** Column types that are treated alike. An `integer` fits a BIGINT, and a `single` is a 32-bit float. */
export type Family =
  'integer' | 'decimal' | 'single' | 'double' | 'date' | 'boolean' | 'text' | 'uuid' | 'nested' | 'other';

export interface StoredColumn {
  name: string;
  /** The engine's name for the type. */
  type: string;
  family: Family;
}

/** The SQL in which the engines differ, beyond what an exported rule needs. */
export interface Engine {
  name: string;
  dialect: Dialect;
  /** A cell as text, whole and in a binary collation. */
  text(column: StoredColumn): string;
  /** 52 well-mixed bits of the seed and a row's id, as a BIGINT. */
  randomBits(id: StoredColumn, seed: KeySeed): string;
  /** An aggregate that hashes every cell of every row, in whatever order the rows come. */
  digest(columns: readonly StoredColumn[]): string;
  /** A BIGINT as the number of a 32-bit word and one bit in it, with the aggregate that ORs such bits. */
  bitmap(integer: string): { word: string; bit: string; or: string };
  /** For an engine in which a long chain of ORs is slow. */
  anyOf?(tests: readonly string[]): string;
  /** For an engine that limits the values in a SELECT. `asJson` puts many in one, as a JSON list of texts. */
  width?: { most: number; asJson(values: readonly string[]): string };
  /** For an engine whose hashes may change between versions: some rows, and their digest and bits in the usual ones. */
  hashCheck?: { from: string; columns: StoredColumn[]; usual: string };
}

/** A table's name in parts, or a query. */
export type Target = { table: string[] } | { query: string };

export interface Located {
  /** What follows FROM. */
  from: string;
  columns: StoredColumn[];
  /** Whether the rows cannot change while the connection lasts, or else `wasTouched` misses no change. */
  isSteady: boolean;
  /** Columns in which the engine allows no value twice. */
  unique: string[];
}

/** A read-only line to an engine. It takes one call at a time. */
export interface Connection {
  /** It is final once the connection is open. */
  readonly engine: Engine;
  /** Connects, or connects again. */
  open(): Promise<void>;
  locate(target: Target | undefined, signal: AbortSignal): Promise<Located>;
  /** An abort cancels the query in the engine. */
  run(sql: string, signal: AbortSignal): Promise<Cell[][]>;
  /** Whether opening again and repeating the query may help. */
  isTransient(error: unknown): boolean;
  /** Lets the calls of `work` see the database at one moment. */
  inSnapshot?<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T>;
  /** Whether the table may have been written to since the last call. `run` is for a query that scans it. */
  wasTouched?(run: Run): Promise<boolean>;
  close(): Promise<void>;
}

/** The most for which a whole number plus one half is still exact as a double. */
export const RANDOM_BITS = 52;

export type Run = (sql: string) => Promise<Cell[][]>;
