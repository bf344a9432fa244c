import { expect, it } from 'vitest';
import { answerMany, inEachBrowser, ROWS, served } from '../support/page.js';
import { range } from '../support/random.js';

const SCREENS = [
  ['a laptop', { viewport: { width: 1280, height: 800 } }],
  ['a dark phone', { viewport: { width: 360, height: 640 }, colorScheme: 'dark' }],
  ['a phone on its side', { viewport: { width: 667, height: 320 } }],
];
const WIDE = ROWS.map((row) => ({ ...row, ...Object.fromEntries(range(30).map((i) => [`field ${i}`, 'same'])) }));
const focused = (page) =>
  page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.tagName);

inEachBrowser((visit) => {
  it.each(SCREENS)('is accessible, and shows every field and button, on %s', async (_, options) => {
    const { server } = await served([], WIDE);
    await answerMany(server, 'Ada', 30);
    const { page, violations, sees } = await visit(server.link, options);
    await page.locator('.tree').waitFor();
    await sees('The row goes on below');
    const layout = await page.evaluate(() => {
      const isOnTop = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      };
      const row = document.querySelector('.row');
      const buttons = [...document.querySelectorAll('.answers button')].filter(isOnTop).length;
      row.scrollTop = row.scrollHeight;
      const showsLast = isOnTop(row.querySelector('.fields div:last-child dd'));
      const fits = document.documentElement.scrollWidth <= innerWidth;
      return { buttons, showsLast, fits, room: row.clientHeight / innerHeight };
    });
    expect(layout).toMatchObject({ buttons: 5, showsLast: true, fits: true });
    expect(layout.room).toBeGreaterThan(0.45);
    expect(await violations()).toEqual([]);
    for (const key of ['h', 'd', '?']) {
      await page.keyboard.press(key);
      await page.locator('dialog[open] :is(li, dl, .files)').first().waitFor();
      expect(await violations()).toEqual([]);
      await page.keyboard.press('Escape');
      await page.locator('dialog').waitFor({ state: 'detached' });
    }
  });

  it('never loses the focus in a menu', async () => {
    const { server } = await served();
    await answerMany(server, 'Ada', 30);
    const { page, shown, press, signIn } = await visit(server.link);
    const focusGoesTo = (name) => expect.poll(() => focused(page), { timeout: 20_000 }).toBe(name);
    const close = async () => {
      await page.locator('dialog[open]').waitFor();
      await page.keyboard.press('Escape');
    };
    await shown();
    await focusGoesTo('The row');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await close();
    await focusGoesTo('Help');
    await page.getByRole('button', { name: 'History' }).click();
    await close();
    await focusGoesTo('The row');
    await page.getByRole('button', { name: 'Label as Ada' }).click();
    await signIn('Bo');
    await page.getByRole('button', { name: 'Label as Bo' }).waitFor();
    await focusGoesTo('The row');
    const menu = page.getByLabel('Column across');
    await menu.focus();
    await menu.dispatchEvent('pointerdown');
    await menu.selectOption('y');
    await focusGoesTo('The row');
    await press('y');
  });

  it('searches the history, but not its hidden columns', async () => {
    const { server } = await served();
    const [x] = await answerMany(server, 'Ada', 30);
    const { page, shown, sees } = await visit(server.link);
    await shown();
    await page.keyboard.press('h');
    await sees('1–20 of 30');
    await page.getByRole('searchbox').pressSequentially(`N${x}N long`);
    await sees('1–1 of 1');
    expect(await page.locator('dialog li b').textContent()).toBe(`Row ${x}`);
    await page.getByRole('searchbox').fill(`s${x}`);
    await sees('No answer matches.');
    expect((await server.call('status')).answers).toBe(30);
  });

  it('shows no dust in a threshold, and no labels that touch', async () => {
    const rows = range(400).map((x) => ({
      size: -1234.5 + x * 0.001 + 1e-13 * (x % 3),
      kind: `${'ABCDEF'[x % 6]}WMWMWMWM`,
      secret: 0,
    }));
    const { server } = await served([], rows);
    await answerMany(server, 'Ada', 60, ({ size }) => Number(size > -1234.2995));
    const { page } = await visit(server.link);
    expect(await page.locator('.tree').textContent()).toMatch(/size ≤\s-1234\.\d{1,4}\D/);
    for (const column of ['size', 'kind']) {
      await page.getByLabel('Column across').selectOption(column);
      await page.getByRole('img', { name: new RegExp(`by ${column}`) }).waitFor();
      const touching = await page.evaluate(() =>
        [...document.querySelectorAll('.chart')].flatMap((chart) => {
          const boxes = [...chart.querySelectorAll('text')].map((text) => text.getBoundingClientRect());
          const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
          return boxes.filter((a, i) => boxes.slice(0, i).some((b) => meet(a, b)));
        }),
      );
      expect(touching).toEqual([]);
    }
  });
});
