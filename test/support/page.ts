import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, firefox } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { serving, toCsv, workspace } from './cli.js';
import { range } from './random.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
/** A little longer than the page refuses keys for, after a new row. */
const GLANCE_MILLISECONDS = 330;

const LAUNCHERS = {
  Chromium: () => chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' }),
  // This channel drives an unpatched Firefox, over WebDriver BiDi.
  Firefox: () =>
    firefox.launch({ channel: 'moz-firefox', executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr' }),
};

export const MARKUP = '<img src=x onerror=alert(1)>';
export const ROWS = range(400).map((x) => ({
  x,
  y: (x * 37) % 100,
  text: `${MARKUP} ${'long words '.repeat(30)}n${x}n`,
  secret: `s${x}`,
}));
export const truth = (x) => Number(x >= 250);
const WORDING = ['--question', 'Is it <b>large</b>?', '--label-names', 'small,large', '--hide', 'secret'];
export const LABEL = ['label', 't.csv', '--depth', '1', '--seed', '1', ...WORDING];

/** Serves a table, with a link that labels as Ada. */
export async function served(flags = [], rows = ROWS) {
  const space = workspace({ 't.csv': toCsv(rows) });
  const server = await serving(space, [...LABEL, '--by', 'Ada', ...flags]);
  return { space, server };
}

/** Answers rows through the API, until the run is done or `most` have been answered. */
export async function answerMany({ call }, by, most = Infinity, labelOf = (row) => truth(Number(row.x))) {
  const ids = [];
  for (let turn = await call('next', { by, wait: true }); !turn.done && ids.length < most; ) {
    if (turn.card) ids.push(turn.card.id);
    turn = await (turn.card
      ? call('answer', { by, id: turn.card.id, label: labelOf(turn.card.row) })
      : call('next', { by, wait: true }));
  }
  await call('release', { by });
  return ids;
}

/** The stored answers as [id, label], oldest first. */
export const answersOf = async ({ call }) =>
  (await call('history?limit=200')).entries.map(({ id, label }) => [id, label]).reverse();

/** A reverse proxy that offers a server under a path. It loses the reply to a request that `loses` picks, and hangs on one that it `swallows`. */
export async function proxy(path) {
  const control = { target: '', loses: (_url) => false, swallows: (_url) => false, url: '' };
  const server = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(`${path}/`)) return outgoing.writeHead(404).end();
    const { method, headers, url } = incoming;
    if (control.swallows(url)) return;
    const onward = request(control.target + url.slice(path.length), { method, headers }, (reply) => {
      if (control.loses(url)) reply.resume().on('end', () => outgoing.writeHead(502).end('Bad gateway'));
      else reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  control.url = `http://127.0.0.1:${server.address().port}${path}/`;
  return control;
}

/** Defines the same tests for each browser. They are given `visit`. */
export function inEachBrowser(define) {
  describe.each(Object.keys(LAUNCHERS))('%s', (name) => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await LAUNCHERS[name]();
    }, 120_000);
    afterAll(() => browser?.close(), 60_000);
    define((link, options) => visit(browser, link, options));
  });
}

/** A person with a browser profile of their own. Their pages must load nothing from elsewhere, and raise no error. */
async function visit(browser, link, options = {}) {
  const context = await browser.newContext(options);
  const troubles = [];
  onTestFinished(async () => {
    await context.close();
    expect(troubles).toEqual([]);
  }, 60_000);
  const newTab = async (url) => {
    const page = await context.newPage();
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('dialog', (dialog) => troubles.push(dialog.message()));
    page.on('request', (sent) => sent.url().includes(new URL(url).origin) || troubles.push(sent.url()));
    await page.goto(url);
    return { page, newTab, ...actionsOn(page) };
  };
  return newTab(link);
}

function actionsOn(page) {
  /** The id of the row on the screen, once it has been there for long enough to answer. Undefined at the end. */
  const shown = async () => {
    const id = await page.locator('[data-row], .finish').getAttribute('data-row');
    await sleep(GLANCE_MILLISECONDS);
    return id === null ? undefined : Number(id);
  };
  const after = async (id) => {
    await page.locator(`[data-row]:not([data-row="${id}"]), .finish`).waitFor();
    return shown();
  };
  /** Presses a key, and returns the row that follows. */
  const press = async (key) => {
    const before = await shown();
    await page.keyboard.press(key);
    return after(before);
  };
  const signIn = async (name) => {
    await page.getByLabel('Your name').fill(name);
    await page.keyboard.press('Enter');
  };
  const sees = (text) => page.getByText(text).first().waitFor();
  const violations = async () => {
    await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
    await page.evaluate(AXE);
    return (await page.evaluate('axe.run()')).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  };
  const showRule = () => page.getByRole('button', { name: 'Show the rule' }).click();
  return { showRule, shown, after, press, signIn, sees, violations };
}
