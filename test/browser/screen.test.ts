import { expect, it } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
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
    const { page, violations, sees, showRule } = await visit(server.link, options);
    await showRule();
    await page.locator('.tree').waitFor();
    await page.evaluate(() => scrollTo(0, 0));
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
    const { page, showRule } = await visit(server.link);
    await showRule();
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

  it('folds the rule away until it is asked for, and fits a grown one and long names on a phone', async () => {
    const names = ['Rechnungsangelegenheiten', 'Kundenbetreuung', 'Vertrieb'];
    const space = workspace({
      't.csv': toCsv(range(900).map((i) => ({ a_long_name_of_a_column: i % 30, y: Math.floor(i / 30) }))),
    });
    const server = await serving(space, [
      'label',
      't.csv',
      '--by',
      'Ada',
      '--seed',
      '1',
      '--leaves',
      '16',
      '--label-names',
      names.join(),
    ]);
    await answerMany(
      server,
      'Ada',
      210,
      ({ a_long_name_of_a_column: x, y }) => (Math.floor(x / 8) + Math.floor(y / 10)) % 3,
    );
    const { page, sees, showRule, violations } = await visit(server.link, SCREENS[1][1]);
    await sees('It is folded away');
    expect(await page.locator('.tree, .cuts').count()).toBe(0);
    await showRule();
    await page.locator('.tree .leaf').nth(6).waitFor();
    const layout = await page.evaluate(() => {
      const linesOf = (element) => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return range.getClientRects().length;
      };
      const names = [...document.querySelectorAll('.classes bdi, .tree .leaf bdi')];
      return { fits: document.documentElement.scrollWidth <= innerWidth, lines: Math.max(...names.map(linesOf)) };
    });
    expect(layout).toEqual({ fits: true, lines: 1 });
    expect(await violations()).toEqual([]);
  });

  it('puts short fields above a long text, and gives each of its paragraphs its own direction', async () => {
    const { server } = await served(
      [],
      range(50).map((x) => ({ text: `"Hello there\nשלום עולם"`, x, secret: 0 })),
    );
    const { page, shown } = await visit(server.link);
    await shown();
    expect(await page.locator('.question dt').allTextContents()).toEqual(['x', 'text']);
    const sides = await page.locator('.long dd').evaluate((cell) => {
      const { left, width } = cell.getBoundingClientRect();
      return [0, cell.textContent.length - 1].map((at) => {
        const range = document.createRange();
        range.setStart(cell.firstChild, at);
        range.setEnd(cell.firstChild, at + 1);
        return range.getBoundingClientRect().left < left + width / 2 ? 'left' : 'right';
      });
    });
    expect(sides).toEqual(['left', 'right']);
  });
});
