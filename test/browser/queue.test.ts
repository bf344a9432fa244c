import { expect, it } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
import { answerMany, answersOf, inEachBrowser, proxy, served } from '../support/page.js';
import { range } from '../support/random.js';

const PHONE = { viewport: { width: 360, height: 640 } };

inEachBrowser((visit) => {
  it('keeps a correction whose dialog is closed while the server is away, and shows one that is refused', async () => {
    const { space, server } = await served();
    const { page, shown, press, sees } = await visit(server.link);
    const first = await shown();
    await press('y');
    const change = async (running, name) => {
      await page.keyboard.press('h');
      const button = page.locator('dialog').getByRole('button', { name });
      await button.waitFor();
      await running.stop('SIGKILL');
      await button.click();
      await page.keyboard.press('Escape');
      await sees(`your change to row ${first} is sent when it is back`);
    };
    await change(server, 'small');
    const restarted = await serving(space, ['label', 't.csv']);
    await expect.poll(() => answersOf(restarted), { timeout: 20_000 }).toEqual([[first, 0]]);
    await page.getByText('Last answer saved').waitFor({ state: 'detached' });

    await change(restarted, 'large');
    space.write('fix.csv', `id,label\n${first},skip\n`);
    await space.run('answer', 'fix.csv', '--project', 't.asktree', '--correct', '--by', 'Cy');
    await serving(space, ['label', 't.csv']);
    await sees(`Your change to row ${first} was not saved. Cy has made it "Skipped"`);
    await page.getByRole('button', { name: 'Dismiss' }).click();
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });

  it('shows at once that an answer is on its way, and sends it after a reload', async () => {
    const front = await proxy('/p');
    const { server } = await served(['--public-url', front.url]);
    front.target = server.origin;
    const { page, shown, press, signIn, sees } = await visit(front.url + new URL(server.link).search);
    await signIn('Bo');
    const [first, second] = [await shown(), await press('n')];
    front.swallows = (url) => url.endsWith('answer');
    await page.keyboard.press('y');
    await sees('Saving…');
    expect(await page.getByText('Last answer saved').isVisible()).toBe(false);
    front.swallows = () => false;
    await page.reload();
    expect(await shown()).not.toBe(second);
    expect(await answersOf(server)).toEqual([
      [first, 0],
      [second, 1],
    ]);
  });

  it('stores an answer on a duplicate row after the table changed', async () => {
    const rows = range(60).map((i) => ({ x: i === 0 ? 1 : 2, secret: 0 }));
    const { space, server } = await served([], rows);
    const { page, press, sees } = await visit(server.link);
    await press('y');
    await server.stop('SIGKILL');
    space.write('t.csv', toCsv(rows.slice(0, 4)));
    const restarted = await serving(space, ['label', 't.csv', '--table-changed']);
    await page.keyboard.press('n');
    await sees('Last answer saved: small');
    expect((await answersOf(restarted)).map(([, label]) => label)).toEqual([1, 0]);
  });

  it('moves no button for an outage or a refusal', async () => {
    const { server } = await served();
    const { page, shown, sees, violations } = await visit(server.link, PHONE);
    await shown();
    const place = () => page.getByRole('button', { name: 'Skip' }).boundingBox();
    const before = await place();
    await server.stop('SIGKILL');
    await page.keyboard.press('y');
    await sees('cannot be reached');
    await page.keyboard.press('n');
    await sees('still on its way');
    expect(await place()).toEqual(before);
    expect(await violations()).toEqual([]);
  });

  it('keeps a class that was chosen in the history and not saved, and leaves Ctrl-Z in the finder to the text', async () => {
    const names = range(12).map((i) => `team ${'abcdefghijkl'[i]}`);
    const space = workspace({ 't.csv': toCsv(range(100).map((x) => ({ x }))) });
    const server = await serving(space, ['label', 't.csv', '--by', 'Ada', '--label-names', names.join()]);
    const [id] = await answerMany(server, 'Ada', 1, () => 3);
    const { page, shown, sees } = await visit(server.link);
    const row = await shown();
    await page.keyboard.type('te');
    await page.keyboard.press('Control+z');
    expect([await shown(), await answersOf(server)]).toEqual([row, [[id, 3]]]);

    await page.getByRole('button', { name: 'History' }).click();
    await page.getByLabel(`Answer for row ${id}`).selectOption({ label: 'team f' });
    await page.getByRole('button', { name: 'Close' }).click();
    await sees('you chose team f, but did not save it');
    await page.getByRole('button', { name: 'Save' }).click();
    await expect.poll(() => answersOf(server), { timeout: 20_000 }).toEqual([[id, 5]]);
  });
});
