import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { Site } from './site.js';

const MOST_BODY_BYTES = 4096;

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    fontSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: 'DENY',
  // That is for whoever puts TLS in front to decide, as it binds their whole domain.
  strictTransportSecurity: false,
});

/** The Host check stops a foreign name that resolves to this machine, and the Origin check a foreign page. */
export function ownSiteOnly(site: Site): MiddlewareHandler {
  return (context, next) => {
    const host = context.req.header('host') ?? '';
    const origin = context.req.header('origin');
    if (!site.answersTo(host))
      throw new HTTPException(403, { message: 'This server does not answer to that name. --public-url allows one.' });
    if (origin !== undefined && origin !== `http://${host}` && origin !== site.publicUrl?.origin)
      throw new HTTPException(403, { message: 'Requests from other sites are refused.' });
    return next();
  };
}

/** No cookie holds the token, as a browser would send it to every other port of the host. */
export function tokenOnly(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const expected = digest(token);
  return (context, next) => {
    const bearer = /^Bearer (.+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
    context.header('Cache-Control', 'no-store');
    if (timingSafeEqual(digest(bearer ?? context.req.query('token') ?? ''), expected)) return next();
    context.header('WWW-Authenticate', 'Bearer');
    throw new HTTPException(401, {
      message: 'The token is missing or wrong. Use the whole link that asktree printed.',
    });
  };
}

export const smallBodiesOnly = bodyLimit({
  maxSize: MOST_BODY_BYTES,
  onError: () => {
    throw new HTTPException(413, { message: `A request body may have at most ${MOST_BODY_BYTES} bytes.` });
  },
});
