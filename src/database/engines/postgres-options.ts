import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { readTlsFile } from './tls-file.js';

/** For each sslmode, whether each attempt in turn takes TLS. The last is the client's own name for an unchecked one. */
const SSL_MODES: Record<string, boolean[]> = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  'verify-ca': [true],
  'verify-full': [true],
  'no-verify': [true],
};

/** Where Linux distributions, and PostgreSQL's own build, keep the socket. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];
/** The client ignores these, and would reach another server than was meant. */
const UNSUPPORTED = ['service', 'hostaddr'];

/**
 * The ways to connect, to be tried in turn. They follow libpq,
 * so that a URL that serves psql serves here. The client's own parser verifies under `require` and `prefer`, takes no
 * TLS by default, and knows no default socket.
 */
export async function postgresAttempts(url: URL): Promise<ClientConfig[]> {
  const given = Object.fromEntries(url.searchParams);
  const unsupported = UNSUPPORTED.find((name) => name in given);
  if (unsupported) throw new InputError(`A PostgreSQL URL cannot take ${unsupported} here. Name the host instead.`);
  const setting = (name: string, inUrl = ''): string | undefined =>
    given[name] || decodeURIComponent(inUrl) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const host = setting('host', url.hostname.replace(/^\[(.*)\]$/, '$1'));
  const portText = setting('port', url.port) ?? '5432';
  if (`${host}${portText}`.includes(',')) throw new InputError('A PostgreSQL URL may name only one host here.');
  const port = Number(portText);
  if (!(Number.isInteger(port) && port > 0 && port < 2 ** 16))
    throw new InputError(`The port must be a whole number from 1 to 65535, got ${quote(portText)}`);
  const isSystemRoot = setting('sslrootcert') === 'system';
  const ownMode = given.ssl && ({ 0: 'disable', false: 'disable', 'no-verify': 'no-verify' }[given.ssl] ?? 'require');
  const mode = setting('sslmode', ownMode) ?? (isSystemRoot ? 'verify-full' : 'prefer');
  if (!Object.hasOwn(SSL_MODES, mode))
    throw new InputError(`sslmode must be one of ${Object.keys(SSL_MODES).join(', ')}, got ${quote(mode)}`);
  const common = {
    ...given,
    // Or the client would parse the parameter, over all of this.
    connectionString: undefined,
    port,
    user: setting('user', url.username),
    password: setting('password', url.password),
    database: given.dbname || decodeURIComponent(url.pathname.slice(1)) || undefined,
  };
  const sockets = SOCKET_FOLDERS.filter((folder) => existsSync(join(folder, `.s.PGSQL.${port}`)));
  const attempts: ClientConfig[] = [];
  for (const place of host ? [host] : [...sockets, 'localhost']) {
    for (const isTls of place.startsWith('/') ? [false] : SSL_MODES[mode])
      attempts.push({ ...common, host: place, ssl: isTls && (await tlsOptions(mode, setting)) });
  }
  return attempts;
}

async function tlsOptions(mode: string, setting: (name: string) => string | undefined): Promise<ConnectionOptions> {
  const folder = process.platform === 'win32' ? `${process.env.APPDATA}/postgresql` : join(homedir(), '.postgresql');
  const file = (parameter: string, usualName: string): Promise<Buffer | undefined> =>
    readTlsFile(parameter, setting(parameter) ?? [join(folder, usualName)].find(existsSync));
  const isSystemRoot = setting('sslrootcert') === 'system';
  if (isSystemRoot && mode !== 'verify-full') throw new InputError('sslrootcert=system needs sslmode=verify-full.');
  const ca = isSystemRoot ? undefined : await file('sslrootcert', 'root.crt');
  // Anyone can get a certificate from a public authority, so it proves nothing without the host's name.
  if (mode === 'verify-ca' && !ca) throw new InputError("sslmode=verify-ca needs the authority's file in sslrootcert.");
  return {
    ca,
    cert: await file('sslcert', 'postgresql.crt'),
    key: await file('sslkey', 'postgresql.key'),
    passphrase: setting('sslpassword'),
    rejectUnauthorized: mode === 'verify-full' || (ca !== undefined && mode !== 'no-verify'),
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
}

/** libpq takes a user or a port without a host, as in postgres://me@/shop. A URL does not, so they become parameters. */
export function withoutBareUser(location: string): string {
  const found = /^(postgres(?:ql)?:\/\/)(?:([^:@/?#]*)(?::([^@/?#]*))?@)?(?::(\d+))?(\/[^?]*)?(?:\?(.*))?$/.exec(
    location,
  );
  if (!found) return location;
  const [, scheme, user, password, port, path = '', query] = found;
  const moved = Object.entries({ user, password, port }).flatMap(([name, value]) =>
    value ? `${name}=${value.replace(/[+&]/g, encodeURIComponent)}` : [],
  );
  const parameters = [...moved, ...(query ? [query] : [])].join('&');
  return `${scheme}${path}${parameters && `?${parameters}`}`;
}
