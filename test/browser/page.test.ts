import { expect, it } from 'vitest';
import { serving, workspace } from '../support/cli.js';
import { answersOf, inEachBrowser, MARKUP, served } from '../support/page.js';

inEachBrowser((visit) => {
  it('labels, skips, puts off, undoes, edits, reloads and outlives its server', async () => {
    const { space, server } = await served();
    const { page, shown, press, sees } = await visit(server.link);
    const first = await shown();
    expect(await page.locator('h1').textContent()).toBe('Is it <b>large</b>?');
    expect(await page.locator('.question').textContent()).toContain(MARKUP);
    expect(await page.locator('.question dt').allTextContents()).toEqual(['x', 'y', 'text']);

    const second = await press('y');
    const putOff = await press('s');
    const third = await press('l');
    await press('y');
    expect(await press('u')).toBe(third);
    expect(await press('n')).not.toBe(putOff);

    await page.keyboard.press('h');
    expect(await page.locator('dialog .notice').textContent()).toContain('do not recheck');
    await page
      .getByRole('group', { name: `Answer for row ${first}` })
      .getByRole('button', { name: 'small' })
      .press('Enter');
    await sees('· changed');
    await page.reload();
    const last = await shown();

    await server.stop('SIGKILL');
    await page.keyboard.press('y');
    await page.getByRole('alert').filter({ hasText: 'Keep this page open' }).waitFor();
    const restarted = await serving(space, ['label', 't.csv']);
    await sees('Last answer saved: large');
    expect(await answersOf(restarted)).toEqual([
      [first, 0],
      [second, null],
      [third, 0],
      [last, 1],
    ]);
  });

  it('the demo can be answered from the row, draws north upwards, and plays to a certificate', async () => {
    const { page } = await visit((await serving(workspace(), ['demo', '--web'])).link);
    expect(await page.locator('.guidance').textContent()).toContain('AL, AR, DC');
    await page.locator('.fields').waitFor();
    expect(await page.locator('.fields').textContent()).toMatch(/^town.+state[A-Z]{2}latitude/);
    expect(await page.getByLabel('Column upwards').inputValue()).toBe('latitude');
    await page.getByRole('button', { name: 'Play the stored answers' }).click();
    await page.locator('.finish.certified').waitFor({ timeout: 200_000 });
    expect(await page.locator('.tree').textContent()).toContain('latitude');
  }, 240_000);
});
