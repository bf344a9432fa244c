import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { createAdaptorServer } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { InputError } from '../base/errors.js';
import { fileProblem } from '../node/files.js';
import type { Dispatcher } from '../project/dispatcher.js';
import { Conflict } from '../project/tickets.js';
import { type ApiOptions, apiOf } from './api.js';
import { ownSiteOnly, smallBodiesOnly, strictHeaders, tokenOnly } from './guard.js';
import type { Site } from './site.js';

export interface ServerOptions extends ApiOptions {
  site: Site;
  /** Default: the one that the project was last served on, or else any that is free. */
  port?: number;
  /** Makes the links that were handed out useless. */
  newToken?: boolean;
}

const PAGE = fileURLToPath(new URL('../web', import.meta.url));
/** With the same port and token, a page that was left open carries on after a restart. */
const NOTE = 'server-1';

export async function serve(
  dispatcher: Dispatcher,
  options: ServerOptions,
): Promise<{ links: string[]; close(): void }> {
  const { site } = options;
  const { project } = dispatcher;
  const last = project.log.note(NOTE) as { token: string; port: number } | undefined;
  const token = last && !options.newToken ? last.token : randomBytes(24).toString('base64url');
  const app = new Hono()
    .use(strictHeaders, ownSiteOnly(site))
    .get('/assets/*', serveStatic({ root: PAGE }))
    .use(tokenOnly(token), smallBodiesOnly)
    .get('/', serveStatic({ root: PAGE }))
    .route('/api', apiOf(dispatcher, options))
    .notFound((context) => context.json({ error: 'There is no such route.' }, 404))
    .onError((error, context) => context.json({ error: error.message }, statusOf(error)));
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  const listen = (port: number): Promise<unknown> => once(server.listen(port, site.host), 'listening');
  try {
    await (options.port === undefined ? listen(last?.port ?? 0).catch(() => listen(0)) : listen(options.port));
  } catch (error) {
    throw new InputError(
      `Cannot listen on ${site.host}${options.port ? `, port ${options.port}` : ''}: ${fileProblem(error)}.`,
    );
  }
  const { port } = server.address() as AddressInfo;
  const close = (): void => server.close().closeAllConnections();
  try {
    if (token !== last?.token || port !== last.port) project.log.setNote(NOTE, { token, port });
  } catch (error) {
    close();
    throw error;
  }
  return { links: site.links(port, token), close };
}

function statusOf(error: Error): HTTPException['status'] {
  if (error instanceof HTTPException) return error.status;
  return error instanceof Conflict ? 409 : error instanceof InputError ? 400 : 500;
}
