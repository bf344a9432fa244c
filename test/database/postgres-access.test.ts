import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { certificate } from '../support/certificates.js';

const { keys, path, revocations } = certificate();
const stranger = certificate();

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('PG')) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', path('.'));
});
afterEach(() => vi.unstubAllEnvs());

const int32 = (n) => Buffer.from([n >> 24, n >> 16, n >> 8, n]);
const message = (type, ...parts) => {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
};
const WELCOME = Buffer.concat([message('R', int32(0)), message('Z', 'I')]);
const REQUESTS = {
  none: WELCOME,
  password: message('R', int32(3)),
  md5: message('R', int32(5), 'salt'),
  scram: message('R', int32(10), 'SCRAM-SHA-256\0\0'),
  boundScram: message('R', int32(10), 'SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0\0'),
};
const SSL_REQUEST = Buffer.concat([int32(8), int32(80877103)]);

/**
 * Opens a table on a server that asks for one kind of login, welcomes any reply, and fails the first query. Gives
 * the error, and what the server saw. `tls` is false for a server without it, or else further options.
 */
async function visit(parameters, { asks = 'password', tls = {}, isDirect = false } = {}) {
  const seen = { connections: 0, line: undefined, login: undefined, isQueried: false, hasCertificate: false };
  const converse = (socket) =>
    socket.on('data', (data) => {
      const type = String.fromCharCode(data[0]);
      if (data[0] === 0) {
        seen.line = socket.getProtocol?.() ?? 'plain';
        seen.hasCertificate = Boolean(socket.getPeerCertificate?.().raw);
        socket.write(REQUESTS[asks]);
      } else if (type === 'p') {
        seen.login = data.toString('latin1', 5).split('\0')[0];
        socket.write(WELCOME);
      } else if (type === 'Q') {
        seen.isQueried = true;
        socket.write(Buffer.concat([message('E', 'Mno tables\0\0'), message('Z', 'I')]));
      }
    });
  const secure = (socket) =>
    converse(new TLSSocket(socket, { isServer: true, ...keys, ...tls }).on('error', () => socket.destroy()));
  const server = createServer((socket) => {
    seen.connections++;
    socket.on('error', () => {});
    if (isDirect) return void secure(socket);
    socket.once('data', (data) => {
      if (!data.equals(SSL_REQUEST)) return void converse(socket).emit('data', data);
      socket.write(tls ? 'S' : 'N');
      (tls ? secure : converse)(socket);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `postgres://me:secret@127.0.0.1:${server.address().port}/shop?${parameters}`;
  const error = await openDatabase(url, { table: 't', idColumn: 'id' }).catch((thrown) => thrown);
  return { ...seen, error: `${error.name}: ${error.message}` };
}
const refusal = (words) => ({ isQueried: false, error: expect.stringMatching(new RegExp(`^InputError: .*${words}`)) });

it.each([
  ['ssl_mode=verify-full', 'no parameter "ssl_mode"'],
  ['SSLMODE=require', 'no parameter "SSLMODE"'],
  ['statement_timeout=5', 'no parameter "statement_timeout"'],
  ['ssl=yes', 'ssl must be true'],
  ['sslmode=', 'sslmode must be one of'],
  ['channel_binding=required', 'channel_binding must be one of'],
  ['channel_binding=require&sslmode=disable', 'channel_binding=require needs TLS'],
  ['require_auth=scram', 'require_auth must list'],
  ['require_auth=md5,!password', 'require_auth must list'],
  ['sslnegotiation=direct', 'sslnegotiation=direct needs'],
  ['sslrootcert=system&sslmode=disable', 'sslrootcert=system needs'],
  ['ssl_max_protocol_version=TLSv1.1', 'ssl_max_protocol_version must be at least'],
])('refuses %s before it connects', async (parameters, words) => {
  expect(await visit(parameters)).toMatchObject({ connections: 0, ...refusal(words) });
});

it.each([
  ['gssencmode', 'PGGSSENCMODE', 'require'],
  ['sslcertmode', 'PGSSLCERTMODE', 'require'],
  ['sslsni', 'PGSSLSNI', '0'],
  ['sslcrldir', 'PGSSLCRLDIR', 'lists'],
  ['sslnegotiation', 'PGSSLNEGOTIATION', 'quick'],
  ['ssl_min_protocol_version', 'PGSSLMINPROTOCOLVERSION', '1.3'],
  ['requirepeer', 'PGREQUIREPEER', 'postgres'],
  ['service', 'PGSERVICE', 'shop'],
  ['hostaddr', 'PGHOSTADDR', '127.0.0.1'],
  ['target_session_attrs', 'PGTARGETSESSIONATTRS', 'standby'],
  ['min_protocol_version', 'PGMINPROTOCOLVERSION', '3.2'],
])('refuses by name the %s or %s that it cannot honour', async (name, variable, value) => {
  expect(await visit(`${name}=${value}`)).toMatchObject({ connections: 0, ...refusal(name) });
  vi.stubEnv(variable, value);
  expect(await visit('')).toMatchObject({ connections: 0, ...refusal(variable) });
});

it.each([
  ['channel_binding', 'PGCHANNELBINDING', 'require'],
  ['sslmode', 'PGSSLMODE', 'require'],
  ['requiressl', 'PGREQUIRESSL', '1'],
])('says nothing to a server without TLS under %s or %s', async (name, variable, value) => {
  const expected = { line: undefined, ...refusal('does not support SSL') };
  expect(await visit(`${name}=${value}`, { tls: false })).toMatchObject(expected);
  vi.stubEnv(variable, value);
  expect(await visit('', { tls: false })).toMatchObject(expected);
  expect(await visit('sslmode=prefer&channel_binding=prefer', { tls: false })).toMatchObject({ line: 'plain' });
});

it.each([
  ...['none', 'password', 'md5', 'scram'].map((asks) => ['channel_binding', 'require', asks]),
  ...['none', 'password', 'md5'].map((asks) => ['require_auth', 'scram-sha-256', asks]),
  ['require_auth', '!password,!md5', 'md5'],
  ['require_auth', '!none', 'none'],
  ['require_auth', 'none', 'scram'],
])('under %s=%s, gives no password to a server that asks for %s', async (name, value, asks) => {
  const expected = { connections: 1, login: undefined, ...refusal(name) };
  expect(await visit(`${name}=${value}`, { asks })).toMatchObject(expected);
  vi.stubEnv(`PG${name.replace('_', '').toUpperCase()}`, value);
  expect(await visit('', { asks })).toMatchObject(expected);
});

it.each(['channel_binding=require', 'require_auth=scram-sha-256'])(
  'under %s, leaves a server that does not finish SCRAM',
  async (parameters) => {
    expect(await visit(parameters, { asks: 'boundScram' })).toMatchObject({
      login: 'SCRAM-SHA-256-PLUS',
      ...refusal('completed no authentication'),
    });
  },
);

it.each([
  ['require_auth=md5,password', {}, { login: 'secret' }],
  ['require_auth=!password', { asks: 'none' }, { login: undefined }],
  ['', { asks: 'boundScram' }, { login: 'SCRAM-SHA-256-PLUS' }],
  ['channel_binding=disable', { asks: 'boundScram' }, { login: 'SCRAM-SHA-256' }],
  ['ssl_max_protocol_version=TLSv1.2', {}, { line: 'TLSv1.2' }],
  ['sslmode=require&sslnegotiation=direct', { isDirect: true }, { line: 'TLSv1.3' }],
  ['sslmode=disable&ssl=true', {}, { line: 'TLSv1.3' }],
  ['gssencmode=disable&connect_timeout=9&keepalives=1&application_name=me', {}, { line: 'TLSv1.3' }],
])('connects with "%s"', async (parameters, server, expected) => {
  expect(await visit(parameters, server)).toMatchObject({ isQueried: true, ...expected });
});

it('takes no TLS below the minimum', async () => {
  const old = { tls: { maxVersion: 'TLSv1.2' } };
  expect(await visit('sslmode=require', old)).toMatchObject({ line: 'TLSv1.2' });
  expect(await visit('sslmode=require&ssl_min_protocol_version=TLSv1.3', old)).toMatchObject({ line: undefined });
  vi.stubEnv('PGSSLMINPROTOCOLVERSION', 'TLSv1.3');
  expect(await visit('sslmode=require', old)).toMatchObject({ line: undefined });
});

it('refuses a certificate that any list in sslcrl revokes', async () => {
  const parameters = `sslmode=verify-full&sslrootcert=${path('cert.pem')}&sslcrl=${path('lists.pem')}`;
  writeFileSync(path('lists.pem'), stranger.revocations(false) + revocations(false));
  expect(await visit(parameters)).toMatchObject({ isQueried: true });
  writeFileSync(path('lists.pem'), stranger.revocations(false) + revocations(true));
  expect(await visit(parameters)).toMatchObject({ line: undefined, ...refusal('revoked') });
});

it('shows no certificate of its own under sslcertmode=disable', async () => {
  const parameters = `sslcert=${stranger.path('cert.pem')}&sslkey=${stranger.path('key.pem')}`;
  const server = { tls: { requestCert: true } };
  expect(await visit(parameters, server)).toMatchObject({ isQueried: true, hasCertificate: true });
  expect(await visit(`${parameters}&sslcertmode=disable`, server)).toMatchObject({
    isQueried: true,
    hasCertificate: false,
  });
});
