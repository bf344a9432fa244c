import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions, SecureVersion } from 'node:tls';
import type { ClientConfig } from 'pg';
import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { readTlsFile } from './client.js';
import { passwordIn } from './postgres-passfile.js';

interface Parameter {
  /** Where libpq looks if the URL does not have it. */
  variable?: string;
  /** Those of libpq's values that can be honoured here, unless all can. */
  values?: string[];
}

/** For each sslmode, whether each attempt in turn takes TLS. The last is the client's own name for an unchecked line. */
const SSL_MODES: Record<string, boolean[]> = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  'verify-ca': [true],
  'verify-full': [true],
  'no-verify': [true],
};
const TLS_VERSIONS = ['', 'TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const UNSUPPORTED: string[] = [];

/** Named as in libpq. Nothing that bears on who is reached, or how safely, is passed over. */
const PARAMETERS = {
  host: { variable: 'PGHOST' },
  port: { variable: 'PGPORT' },
  dbname: { variable: 'PGDATABASE' },
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  passfile: { variable: 'PGPASSFILE' },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME' },
  sslmode: { variable: 'PGSSLMODE', values: Object.keys(SSL_MODES) },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', values: ['postgres', 'direct'] },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcrl: { variable: 'PGSSLCRL' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcertmode: { variable: 'PGSSLCERTMODE', values: ['disable', 'allow'] },
  sslsni: { variable: 'PGSSLSNI', values: ['1'] },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', values: TLS_VERSIONS },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', values: TLS_VERSIONS },
  channel_binding: { variable: 'PGCHANNELBINDING', values: ['disable', 'prefer', 'require'] },
  require_auth: { variable: 'PGREQUIREAUTH' },
  gssencmode: { variable: 'PGGSSENCMODE', values: ['disable', 'prefer'] },
  target_session_attrs: { variable: 'PGTARGETSESSIONATTRS', values: ['any', 'prefer-standby'] },
  min_protocol_version: { variable: 'PGMINPROTOCOLVERSION', values: ['3.0'] },
  service: { variable: 'PGSERVICE', values: UNSUPPORTED },
  hostaddr: { variable: 'PGHOSTADDR', values: UNSUPPORTED },
  requirepeer: { variable: 'PGREQUIREPEER', values: UNSUPPORTED },
  sslcrldir: { variable: 'PGSSLCRLDIR', values: UNSUPPORTED },
  replication: { values: UNSUPPORTED },
} satisfies Record<string, Parameter>;

/** These tune what is set here anyway, or what is never used. */
const WITHOUT_EFFECT = [
  ...['connect_timeout', 'tcp_user_timeout', 'keepalives', 'keepalives_idle', 'keepalives_interval'],
  ...['keepalives_count', 'client_encoding', 'fallback_application_name', 'load_balance_hosts'],
  ...['max_protocol_version', 'sslcompression', 'krbsrvname', 'gsslib', 'gssdelegation'],
];

export type PostgresParameters = Partial<Record<keyof typeof PARAMETERS, string>>;

/** What the URL says, and for the rest the environment. Throws on whatever cannot be honoured. */
export function postgresParameters(url: URL): PostgresParameters {
  const given = Object.fromEntries(Array.from(url.searchParams, inPresentSpelling));
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(PARAMETERS, name) && !WITHOUT_EFFECT.includes(name));
  if (unknown !== undefined) throw new InputError(`A PostgreSQL URL has no parameter ${quote(unknown)}.`);
  const parts = {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: url.port,
    dbname: url.pathname.slice(1),
    user: url.username,
    password: url.password,
  };
  for (const [name, part] of Object.entries(parts)) if (part) given[name] ||= decodeURIComponent(part);

  const parameters: PostgresParameters = {};
  for (const [name, { variable, values }] of Object.entries<Parameter>(PARAMETERS)) {
    const [source, value] = name in given || !variable ? [name, given[name]] : [variable, process.env[variable]];
    if (values === UNSUPPORTED) {
      if (value) throw new InputError(`${source} is not supported for PostgreSQL here.`);
    } else if (value !== undefined && values && !values.includes(value))
      throw new InputError(`${source} must be one of ${values.filter(Boolean).join(', ')} here, got ${quote(value)}`);
    if (value) parameters[name as keyof PostgresParameters] = value;
  }
  if (process.env.PGREQUIRESSL?.startsWith('1')) parameters.sslmode ??= 'require';
  return parameters;
}

/** libpq has two older ways to write an sslmode. */
function inPresentSpelling([name, value]: [string, string]): [string, string] {
  if (name === 'requiressl') return ['sslmode', value.startsWith('1') ? 'require' : 'prefer'];
  if (name !== 'ssl') return [name, value];
  if (value === 'true') return ['sslmode', 'require'];
  throw new InputError(`ssl must be true, got ${quote(value)}. Use sslmode instead.`);
}

/** Where Linux distributions, and PostgreSQL's own build, keep the socket. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

/**
 * The ways to connect, to be tried in turn. They follow libpq,
 * so that a URL that serves psql serves here. The client's own parser verifies under `require` and `prefer`, takes no
 * TLS by default, and knows no default socket.
 */
export async function postgresAttempts(parameters: PostgresParameters): Promise<ClientConfig[]> {
  const { host, port: portText = '5432', sslrootcert, channel_binding: binding } = parameters;
  if (`${host}${portText}`.includes(',')) throw new InputError('A PostgreSQL URL may name only one host here.');
  const port = Number(portText);
  if (!(Number.isInteger(port) && port > 0 && port < 2 ** 16))
    throw new InputError(`The port must be a whole number from 1 to 65535, got ${quote(portText)}`);
  const mode = parameters.sslmode ?? (sslrootcert === 'system' ? 'verify-full' : 'prefer');
  if (sslrootcert === 'system' && mode !== 'verify-full')
    throw new InputError('sslrootcert=system needs sslmode=verify-full.');
  const isDirect = parameters.sslnegotiation === 'direct';
  if (isDirect && SSL_MODES[mode].includes(false))
    throw new InputError(`sslnegotiation=direct needs an sslmode of require or stronger, got ${quote(mode)}`);
  const {
    user = userInfo().username,
    dbname: database = user,
    password,
    passfile,
    options,
    application_name,
  } = parameters;
  const common = { port, user, database, options, application_name };
  const sockets = SOCKET_FOLDERS.filter((folder) => existsSync(join(folder, `.s.PGSQL.${port}`)));
  const attempts: ClientConfig[] = [];
  for (const place of host ? [host] : [...sockets, 'localhost']) {
    for (const isTls of place.startsWith('/') ? [false] : SSL_MODES[mode]) {
      if (!isTls && binding === 'require') continue;
      attempts.push({
        ...common,
        host: place,
        password:
          password ??
          (() =>
            passwordIn(passfile, [SOCKET_FOLDERS.includes(place) ? 'localhost' : place, String(port), database, user])),
        ssl: isTls && (await tlsOptions(mode, parameters)),
        sslnegotiation: isTls && isDirect ? 'direct' : 'postgres',
        enableChannelBinding: isTls && binding !== 'disable',
      });
    }
  }
  if (attempts.length === 0)
    throw new InputError('channel_binding=require needs TLS, which a socket and sslmode=disable do not have.');
  return attempts;
}

async function tlsOptions(mode: string, parameters: PostgresParameters): Promise<ConnectionOptions> {
  const folder = process.platform === 'win32' ? `${process.env.APPDATA}/postgresql` : join(homedir(), '.postgresql');
  const file = (name: keyof PostgresParameters, usualName: string): Promise<Buffer | undefined> =>
    readTlsFile(name, parameters[name] ?? [join(folder, usualName)].find(existsSync));
  const ca = parameters.sslrootcert === 'system' ? undefined : await file('sslrootcert', 'root.crt');
  // Anyone can get a certificate from a public authority, so it proves nothing without the host's name.
  if (mode === 'verify-ca' && !ca) throw new InputError("sslmode=verify-ca needs the authority's file in sslrootcert.");
  const { ssl_min_protocol_version: minVersion = 'TLSv1.2', ssl_max_protocol_version: maxVersion } = parameters;
  if (maxVersion !== undefined && maxVersion < minVersion)
    throw new InputError(`ssl_max_protocol_version must be at least the minimum, ${minVersion}, got ${maxVersion}`);
  return {
    ca,
    // Node reads only the first list in a text.
    crl: (await file('sslcrl', 'root.crl'))?.toString().split(/(?<=-----END X509 CRL-----)(?=.*-----BEGIN)/s),
    ...(parameters.sslcertmode !== 'disable' && {
      cert: await file('sslcert', 'postgresql.crt'),
      key: await file('sslkey', 'postgresql.key'),
      passphrase: parameters.sslpassword,
    }),
    minVersion: minVersion as SecureVersion,
    maxVersion: maxVersion as SecureVersion | undefined,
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
    value ? `${name}=${value.replaceAll('&', '%26')}` : [],
  );
  const parameters = [...moved, ...(query ? [query] : [])].join('&');
  return `${scheme}${path}${parameters && `?${parameters}`}`;
}
