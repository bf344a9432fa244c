import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from 'playwright-core';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { parseModel } from '../../src/index.js';
import { serving, toCsv, workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
const MARKUP = '<img src=x onerror=alert(1)>';
const rows = range(400).map((x) => ({
  x,
  y: (x * 37) % 100,
  text: `${MARKUP} ${'long words '.repeat(30)}${x}`,
  secret: `s${x}`,
}));
const WORDING = ['--question', 'Is it <b>large</b>?', '--label-names', 'small,large', '--hide', 'secret'];
const LABEL = ['label', 't.csv', '--depth', '1', '--seed', '1', '--by', 'Ada', ...WORDING];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
afterAll(() => browser.close());

/** A browser of its own, which must load nothing from elsewhere and raise no error. */
async function visit(link, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('dialog', (dialog) => troubles.push(dialog.message()));
  page.on('request', (request) => request.url().includes(new URL(link).origin) || troubles.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(link);
  const shown = async () => {
    const element = page.locator('[data-row], .finish');
    const id = await element.getAttribute('data-row');
    return id === null ? undefined : Number(id);
  };
  /** Presses a key, and returns the row that follows. */
  const press = async (key) => {
    const before = await shown();
    await page.keyboard.press(key);
    await page.locator(`[data-row]:not([data-row="${before}"]), .finish`).waitFor();
    return shown();
  };
  const answer = async () => press((await shown()) >= 250 ? 'y' : 'n');
  const violations = async () => {
    await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
    await page.evaluate(AXE);
    return (await page.evaluate('axe.run()')).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  };
  return { page, shown, press, answer, violations };
}

const historyOf = async ({ call }) => (await call('history')).entries.map(({ id, label }) => [id, label]).reverse();

it('labels, skips, puts off, undoes, edits, reloads and outlives its server', async () => {
  const space = workspace({ 't.csv': toCsv(rows) });
  let server = await serving(space, LABEL);
  const { page, shown, press } = await visit(server.link);
  const first = await shown();
  expect(await page.locator('h1').textContent()).toBe('Is it <b>large</b>?');
  expect(await page.locator('.question').textContent()).toContain(MARKUP);
  expect(await page.locator('.question dt').allTextContents()).toEqual(['x', 'y', 'text']);

  const second = await press('y');
  const putOff = await press('s');
  const third = await press('l');
  await press('y');
  expect(await press('u')).toBe(third);
  const fourth = await press('n');
  expect(await historyOf(server)).toEqual([
    [first, 1],
    [second, null],
    [third, 0],
  ]);
  expect(fourth).not.toBe(putOff);

  await page.keyboard.press('h');
  expect(await page.locator('dialog .notice').textContent()).toContain('do not recheck');
  await page
    .getByRole('group', { name: `Answer for row ${first}` })
    .getByRole('button', { name: 'small' })
    .press('Enter');
  await page.getByText('· changed').waitFor();
  await page.reload();
  const last = await shown();

  await server.stop('SIGKILL');
  await page.keyboard.press('y');
  await page.getByRole('alert').filter({ hasText: 'Keep this page open' }).waitFor();
  server = await serving(space, ['label', 't.csv']);
  await page.getByText('Last answer saved: large').waitFor();
  expect(await historyOf(server)).toEqual([
    [first, 0],
    [second, null],
    [third, 0],
    [last, 1],
  ]);
});

it('two people reach a certificate, and download it', async () => {
  const server = await serving(workspace({ 't.csv': toCsv(rows) }), [
    ...LABEL,
    '--twice',
    '0.3',
    '--public-url',
    'https://labels.example/',
  ]);
  const people = await Promise.all(
    ['Ada', 'Bo'].map(async (name) => {
      const person = await visit(server.link);
      await person.page.getByLabel('Your name').fill(name);
      await person.page.keyboard.press('Enter');
      return person;
    }),
  );
  expect(new Set(await Promise.all(people.map(({ shown }) => shown()))).size).toBe(2);
  await Promise.all(
    people.map(async ({ answer }) => {
      while ((await answer()) !== undefined);
    }),
  );
  for (const { page } of people) await page.getByRole('heading', { name: 'Certified. You can stop.' }).waitFor();
  const [{ page, violations }] = people;
  expect(await page.locator('.team').textContent()).toMatch(
    /Ada.*Bo.*agree on (\d+) of \1 rows|Bo.*Ada.*agree on (\d+) of \2 rows/,
  );
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'model.json' }).click(),
  ]);
  expect(parseModel(readFileSync(await download.path(), 'utf8')).tree).toMatchObject({ column: 'x', value: 249 });
  expect(await violations()).toEqual([]);
});

it.each([
  ['a laptop', { viewport: { width: 1280, height: 800 } }],
  ['a dark phone', { viewport: { width: 360, height: 700 }, colorScheme: 'dark' }],
])('is accessible and fits %s', async (_, options) => {
  const { page, answer, violations } = await visit(
    (await serving(workspace({ 't.csv': toCsv(rows) }), LABEL)).link,
    options,
  );
  for (const _ of range(20)) await answer();
  await page.locator('.tree').waitFor();
  expect(await violations()).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(options.viewport.width);
  for (const key of ['h', 'd', '?']) {
    await page.keyboard.press(key);
    await page.locator('dialog[open] :is(li, dl, .files)').first().waitFor();
    expect(await violations()).toEqual([]);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
  }
});

it('the demo plays its stored answers to a certificate', async () => {
  const { page } = await visit((await serving(workspace(), ['demo', '--web'])).link);
  await page.getByRole('button', { name: 'Play the stored answers' }).click();
  await page.getByRole('heading', { name: 'Certified. You can stop.' }).waitFor({ timeout: 100_000 });
  expect(await page.locator('.tree').textContent()).toContain('latitude');
});
