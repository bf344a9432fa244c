import { readFile } from 'node:fs/promises';
import { InputError } from '../../base/errors.js';
import { fileProblem } from '../../node/files.js';
import { optionalPackage } from '../../oracle/optional-package.js';
import type { KeySeed } from '../../pool/pool.js';
import { type Engine, type Family, RANDOM_BITS, type StoredColumn, type Target } from '../connection.js';

/** The certificate or key that a URL's parameter names, if it names one. */
export async function readTlsFile(parameter: string, path: string | undefined): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  return readFile(path).catch((error) => {
    throw new InputError(`Cannot read the ${parameter} ${JSON.stringify(path)}: ${fileProblem(error)}.`);
  });
}

/** The clients are optional peer dependencies. */
export function loadClient<T>(name: string, load: () => Promise<T>): Promise<T> {
  return optionalPackage(name, load, 'This table');
}

/** The line breaks keep a query's closing comment from swallowing the bracket. */
export function fromClause(target: Target | undefined, { dialect }: Engine): string {
  if (!target) throw new InputError('Name the rows to use with --table NAME or --query SQL.');
  return 'table' in target
    ? target.table.map((part) => dialect.identifier(part)).join('.')
    : `(\n${target.query.replace(/[;\s]+$/, '')}\n) AS asked`;
}

/** Its family is the first whose pattern fits the type's name. */
export function storedColumn(name: string, type: string, patterns: Partial<Record<Family, RegExp>>): StoredColumn {
  const family = Object.entries(patterns).find(([, pattern]) => pattern.test(type))?.[0] ?? 'other';
  return { name, type, family: family as Family };
}

/** Both halves of a seed as one signed 64-bit integer. */
export function seedLiteral([high, low]: KeySeed): string {
  return `CAST('${BigInt.asIntN(64, (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0))}' AS BIGINT)`;
}

/** Runs `work`, and calls `cancel` if the signal aborts meanwhile. It ends only when both have. */
export async function cancellable<T>(
  signal: AbortSignal,
  work: () => Promise<T>,
  cancel: () => Promise<unknown>,
): Promise<T> {
  signal.throwIfAborted();
  let cancelling: Promise<unknown> | undefined;
  const onAbort = (): void => {
    cancelling = cancel().catch(() => {});
  };
  signal.addEventListener('abort', onAbort);
  try {
    return await work();
  } finally {
    signal.removeEventListener('abort', onAbort);
    await cancelling;
  }
}

export function isNetworkError(error: unknown): boolean {
  const { code = '' } = error as NodeJS.ErrnoException;
  return /^E(?:CONN(?:REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|AI_AGAIN|HOSTUNREACH|NET(?:UNREACH|DOWN))$/.test(code);
}

export const RANDOM_MASK = 2 ** RANDOM_BITS - 1;
