import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Label } from '../base/label.js';
import { parseOptions, wholeNumber } from '../base/options.js';
import { ANSWER } from '../contract/answer.js';
import type { RowId } from '../pool/pool.js';
import type { Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import { DOWNLOADS } from './downloads.js';
import { LONGEST_NAME, type Turn } from './protocol.js';
import { Views } from './views.js';

export interface ApiOptions {
  suggestedName: string | null;
  /** Stored answers that the page may play. */
  labelOf?: (id: RowId) => Label | null;
}

/** Shorter than the patience of proxies. */
const WAIT_MILLISECONDS = 20_000;

const NAME = z.custom<string>(
  (name) => typeof name === 'string' && name.trim() !== '' && name.length <= LONGEST_NAME && !/\p{Cc}/u.test(name),
  `a name of 1 to ${LONGEST_NAME} characters`,
);
const WHO = { by: NAME };
const NEXT = { ...WHO, wait: z.boolean('true or false').optional() };
const ROW = { ...WHO, id: ANSWER.shape.id };
const LABELLED = { ...WHO, ...ANSWER.shape };
const PLAY = { ...WHO, count: wholeNumber(1, 1000) };
const HISTORY = { by: NAME.optional(), offset: wholeNumber(0), limit: wholeNumber(1, 200) };

/** The routes of docs/http-api.md. */
export function apiOf(dispatcher: Dispatcher, project: Project, { suggestedName, labelOf }: ApiOptions): Hono {
  const views = new Views(dispatcher, project);
  const turnOf = (by: string): Turn => {
    const card = dispatcher.take(by) ?? null;
    return { card, done: !card && dispatcher.isDone };
  };
  const awaitTurn = async (by: string, { req }: Context): Promise<Turn> => {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), WAIT_MILLISECONDS).unref();
    const signal = AbortSignal.any([req.raw.signal, patience.signal]);
    let turn = turnOf(by);
    while (!turn.card && !turn.done) {
      await dispatcher.nextChange(signal);
      if (signal.aborted) break;
      turn = turnOf(by);
    }
    clearTimeout(timer);
    return turn;
  };
  const api = new Hono();
  const post = <Shape extends z.ZodRawShape>(
    path: string,
    shape: Shape,
    act: (body: z.output<z.ZodObject<Shape>>, context: Context) => object | Promise<object>,
  ): unknown =>
    api.post(path, async (context) => context.json(await act(parseOptions(shape, await bodyOf(context)), context)));

  api.get('/task', (context) => context.json({ ...views.task(), suggestedName, canPlay: labelOf !== undefined }));
  api.get('/status', (context) => context.json(views.progress()));
  api.get('/scatter', async (context) =>
    context.json(await views.scatter(context.req.query('x'), context.req.query('y'))),
  );
  api.get('/history', async (context) => {
    const { by, offset = 0, limit = 50 } = context.req.query();
    const query = parseOptions(HISTORY, { by, offset: Number(offset), limit: Number(limit) });
    return context.json(await dispatcher.history({ ...query, who: query.by }));
  });
  api.get('/downloads/:name', async (context) => {
    const download = DOWNLOADS.find(({ name }) => name === context.req.param('name'));
    if (!download) return context.notFound();
    const content = (await download.make(dispatcher, project)) as string | Uint8Array<ArrayBuffer>;
    const headers = {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': `attachment; filename="${download.name}"`,
    };
    return context.body(content, 200, headers);
  });
  post('/next', NEXT, ({ by, wait }, context) => (wait ? awaitTurn(by, context) : turnOf(by)));
  post('/answer', LABELLED, async ({ by, id, label }) => {
    await dispatcher.answer(by, id, label);
    return turnOf(by);
  });
  post('/later', ROW, ({ by, id }) => {
    dispatcher.later(by, id);
    return turnOf(by);
  });
  post('/undo', WHO, async ({ by }) => {
    const card = await dispatcher.undo(by);
    return card ? { card, done: false, undone: true } : { ...turnOf(by), undone: false };
  });
  post('/change', LABELLED, async ({ by, id, label }) => {
    await dispatcher.change(by, id, label);
    return {};
  });
  post('/release', WHO, ({ by }) => {
    dispatcher.release(by);
    return {};
  });
  if (labelOf) {
    post('/play', PLAY, async ({ by, count }, context) => {
      let turn = await awaitTurn(by, context);
      for (let played = 0; played < count && turn.card; played++) {
        await dispatcher.answer(by, turn.card.id, labelOf(turn.card.id));
        turn = await awaitTurn(by, context);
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
