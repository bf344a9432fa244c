import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, OptionError } from '../base/errors.js';
import { quote } from '../base/text.js';
import { fileProblem } from '../node/files.js';
import type { Connection } from './connection.js';
import { DuckDbConnection } from './engines/duckdb.js';
import { PostgresConnection } from './engines/postgres.js';
import { withoutBareUser } from './engines/postgres-options.js';
import { TrinoConnection } from './engines/trino.js';
import { kindOf } from './kind.js';

export interface Address {
  connection: Connection;
  /** The path or URL, without its secrets. */
  location: string;
  /** Takes the secrets out of a message. */
  redact(text: string): string;
}

const SECRET_PARAMETER = /pass|pwd|token|secret/i;

export async function addressOf(location: string): Promise<Address> {
  const kind = await kindOf(location);
  if (kind === 'url') return serverAddress(withoutBareUser(location));
  if (kind) {
    const path = resolve(location);
    const connection = new DuckDbConnection(path, kind !== 'duckdb');
    return { connection, location: path, redact: (text) => text };
  }
  if (/password\s*=|:.*@/i.test(location))
    throw new InputError('A server is named by a URL, such as postgres://user@host/database.');
  const problem = await stat(location).then(() => 'it is neither a DuckDB file nor Parquet', fileProblem);
  throw new InputError(`Cannot open ${JSON.stringify(location)} as a database: ${problem}.`);
}

/** No message here repeats the URL: if it cannot be parsed, its password cannot be found. */
function serverAddress(location: string): Address {
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // A password with a bare slash or question mark would pass for a port, a path or a parameter.
  if (!url || url.hash || `${url.pathname}${url.search}`.includes('@') || !isEncoded(url.href)) {
    throw new InputError(
      'The URL is not of the form scheme://user:password@host:port/database. ' +
        'Within a part, write @ as %40, / as %2F, ? as %3F, # as %23 and % as %25.',
    );
  }
  const isPostgres = ['postgres:', 'postgresql:'].includes(url.protocol);
  if (!isPostgres && url.protocol !== 'trino:')
    throw new InputError(`A table's URL must begin with postgres:// or trino://, got ${quote(`${url.protocol}//`)}`);
  // To libpq a + is itself, and no space.
  if (isPostgres) url.search = url.search.replaceAll('+', '%2B');
  const shown = new URL(url);
  const { PGPASSWORD, TRINO_PASSWORD, TRINO_ACCESS_TOKEN } = process.env;
  const secrets = [url.password, decodeURIComponent(url.password), PGPASSWORD, TRINO_PASSWORD, TRINO_ACCESS_TOKEN];
  shown.password = '';
  for (const [name, value] of url.searchParams) {
    if (!SECRET_PARAMETER.test(name)) continue;
    secrets.push(value);
    shown.searchParams.delete(name);
  }
  shown.search = shown.search.replaceAll('+', '%20');
  return {
    connection: isPostgres ? new PostgresConnection(url) : new TrinoConnection(url),
    location: shown.href,
    redact: (text) => secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '***') : rest), text),
  };
}

function isEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** Splits schema.table at its dots. A part in double quotes may hold dots, and "" for a quote. */
export function nameParts(name: string): string[] {
  const part = '"(?:[^"]|"")+"|[^."][^.]*';
  if (!new RegExp(`^(?:${part})(?:\\.(?:${part}))*$`).test(name))
    throw new OptionError('table', `must be a name such as sales or shop.sales, got ${quote(name)}`);
  return Array.from(name.matchAll(new RegExp(part, 'g')), ([text]) =>
    text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text,
  );
}
