import { setTimeout } from 'node:timers/promises';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Label } from '../base/label.js';
import { parseOptions, wholeNumber } from '../base/options.js';
import type { RowId } from '../pool/pool.js';
import type { Dispatcher } from '../project/dispatcher.js';
import { TICKET } from '../project/tickets.js';
import { ANSWER, labelAmong } from '../run/answer.js';
import { downloadsOf, type Layout } from './downloads.js';
import { LONGEST_NAME } from './protocol.js';
import { Views } from './views.js';

export interface ApiOptions {
  suggestedName: string | null;
  layout?: Layout;
  /** Stored answers that the page may play. */
  labelOf?: (id: RowId) => Label | null;
}

/** Shorter than the patience of proxies. */
const LONGEST_WAIT_SECONDS = 20;
/** A status waits this long for the learner to take the newest answers. */
const STATUS_MILLISECONDS = 2000;

const NAME = z.custom<string>(
  (name) => typeof name === 'string' && name.trim() !== '' && name.length <= LONGEST_NAME && !/\p{Cc}/u.test(name),
  `a name of 1 to ${LONGEST_NAME} characters`,
);
const WAIT = z.custom<boolean | number>(
  (wait) => typeof wait === 'boolean' || (typeof wait === 'number' && wait >= 0 && wait <= LONGEST_WAIT_SECONDS),
  `true, false, or up to ${LONGEST_WAIT_SECONDS} seconds`,
);
const SHOWN = z.custom<string>((ticket) => typeof ticket === 'string' && TICKET.test(ticket), "a row's ticket");
const WHO = { by: NAME };
const NEXT = { ...WHO, wait: WAIT.optional(), putOff: z.boolean('true or false').optional() };
const ROW = { ...WHO, id: ANSWER.shape.id, ticket: SHOWN.optional() };
const UNDO = { ...WHO, receipt: wholeNumber(1).optional() };
const PLAY = { ...WHO, count: wholeNumber(1, 1000) };
const HISTORY = { by: NAME.optional(), offset: wholeNumber(0), limit: wholeNumber(1, 200) };

/** The routes of docs/http-api.md. */
export function apiOf(dispatcher: Dispatcher, { suggestedName, layout = {}, labelOf }: ApiOptions): Hono {
  const { replayer } = dispatcher;
  const views = new Views(dispatcher);
  const labelled = { ...ROW, label: labelAmong(dispatcher.project.wording.labelNames.length) };
  const awaitTurn = async ({ by, wait, putOff }: z.output<z.ZodObject<typeof NEXT>>, { req }: Context) => {
    const end = performance.now() + 1000 * (wait === true ? LONGEST_WAIT_SECONDS : Number(wait ?? 0));
    let turn = dispatcher.take(by, putOff);
    while (!turn.card && !turn.done && performance.now() < end) {
      await replayer.nextChange();
      // Someone who has gone must not be given a row, and be waited for.
      if (req.raw.signal.aborted) break;
      turn = dispatcher.take(by, putOff);
    }
    return turn;
  };
  const api = new Hono();
  const post = <Shape extends typeof WHO>(
    path: string,
    shape: Shape,
    act: (body: z.output<z.ZodObject<Shape>>, context: Context) => object | Promise<object>,
  ): unknown =>
    api.post(path, async (context) => {
      const body = parseOptions(shape, await bodyOf(context));
      return context.json(await act({ ...body, by: dispatcher.nameOf((body as { by: string }).by) }, context));
    });

  api.get('/task', (context) => context.json({ ...views.task(), suggestedName, canPlay: labelOf !== undefined }));
  api.get('/status', async (context) => {
    if (context.req.query('wait') !== 'false' && replayer.status())
      await Promise.race([replayer.tell().catch(() => {}), setTimeout(STATUS_MILLISECONDS, null, { ref: false })]);
    return context.json(views.progress());
  });
  api.get('/scatter', async (context) =>
    context.json(await views.scatter(context.req.query('x'), context.req.query('y'))),
  );
  api.get('/history', async (context) => {
    const { by, search, disputed, offset = 0, limit = 50 } = context.req.query();
    const query = parseOptions(HISTORY, {
      by: by && dispatcher.nameOf(by),
      offset: Number(offset),
      limit: Number(limit),
    });
    return context.json(await dispatcher.history({ ...query, search, disputed: disputed === 'true' }));
  });
  api.get('/downloads/:name', async (context) => {
    const download = downloadsOf(dispatcher.project).find(({ name }) => name === context.req.param('name'));
    if (!download) return context.notFound();
    const content = (await download.make(dispatcher, layout)) as string | Uint8Array<ArrayBuffer>;
    const headers = {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': `attachment; filename="${download.name}"`,
    };
    return context.body(content, 200, headers);
  });
  post('/next', NEXT, awaitTurn);
  post('/answer', labelled, async ({ by, label, ...name }) => ({
    ...(await dispatcher.answer(by, name, label)),
    ...dispatcher.take(by),
  }));
  post('/later', ROW, async ({ by, ...name }) => {
    await dispatcher.later(by, name);
    return dispatcher.take(by);
  });
  post('/undo', UNDO, async ({ by, receipt }) => ({
    undone: await dispatcher.undo(by, receipt),
    ...dispatcher.take(by),
  }));
  post('/change', labelled, async ({ by, label, ...name }) => {
    const ticket = await dispatcher.change(by, name, label);
    return name.ticket === undefined ? {} : { ticket };
  });
  post('/release', WHO, ({ by }) => {
    dispatcher.release(by);
    return {};
  });
  if (labelOf) {
    post('/play', PLAY, async ({ by, count }, context) => {
      const next = () => awaitTurn({ by, wait: true, putOff: true }, context);
      let turn = await next();
      for (let played = 0; played < count && turn.card; played++) {
        await dispatcher.answer(by, turn.card, labelOf(turn.card.id));
        turn = await next();
      }
      return turn;
    });
  }
  return api;
}

async function bodyOf({ req }: Context): Promise<unknown> {
  if (!/^application\/json\b/i.test(req.header('content-type') ?? ''))
    throw new HTTPException(415, { message: 'The body must have the type application/json.' });
  try {
    return await req.json();
  } catch (error) {
    throw error instanceof SyntaxError ? new HTTPException(400, { message: 'The body is not valid JSON.' }) : error;
  }
}
