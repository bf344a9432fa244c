import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
import { answersOf, inEachBrowser, LABEL, proxy, ROWS, served } from '../support/page.js';
import { range } from '../support/random.js';

inEachBrowser((visit) => {
  it('stores an answer on the row that was shown, after the table was re-sorted, or says that it is gone', async () => {
    const { space, server } = await served();
    const { page, press, after, sees } = await visit(server.link);
    const x = await press('n');
    const restart = async (running, rows) => {
      await running.stop('SIGKILL');
      space.write('t.csv', toCsv(rows));
      return serving(space, ['label', 't.csv', '--table-changed']);
    };
    const sorted = await restart(server, ROWS.toReversed());
    await page.keyboard.press('y');
    await sees('Last answer saved: large');
    expect((await sorted.call('history')).entries[0]).toMatchObject({ id: 399 - x, row: { x: String(x) }, label: 1 });

    const next = await after(x);
    const shortened = await restart(sorted, ROWS.toReversed().toSpliced(next, 1));
    await page.keyboard.press('y');
    await sees(/answer was not saved.*no longer has the row/);
    expect((await answersOf(shortened)).length).toBe(2);
  });

  it('takes one answer from a double tap, a held key, a double click, or a click and Space', async () => {
    const { server } = await served();
    const { page, shown, after, sees } = await visit(server.link);
    const first = await shown();
    // These keys come from within the page, as a busy machine could part two that are sent from outside.
    await page.evaluate(async (id) => {
      const tap = () => dispatchEvent(new KeyboardEvent('keydown', { key: 'y' }));
      tap();
      await new Promise((done) => {
        const watcher = new MutationObserver(() => {
          if (!document.querySelector(`[data-row]:not([data-row="${id}"])`)) return;
          watcher.disconnect();
          tap();
          document.querySelector('.answers .no').click();
          done();
        });
        watcher.observe(document.body, { subtree: true, attributes: true, childList: true });
      });
    }, first);
    await sees('That answer was not taken: the row had only just appeared.');

    const second = await after(first);
    await page.keyboard.down('n');
    const third = await after(second);
    for (const _ of range(5)) await page.keyboard.down('n');
    await page.keyboard.up('n');

    await page.getByRole('button', { name: 'large' }).click();
    const fourth = await after(third);
    await page.keyboard.press('Space');
    await page.keyboard.press('Enter');
    expect(await shown()).toBe(fourth);
    expect(await answersOf(server)).toEqual([
      [first, 1],
      [second, 0],
      [third, 1],
    ]);
  });

  it('keeps an undo until the server is back, and refuses further keys in words', async () => {
    const { space, server } = await served();
    const { page, shown, press, sees } = await visit(server.link);
    const [first, second] = [await shown(), await press('y')];
    await press('y');
    await server.stop('SIGKILL');
    await page.keyboard.press('u');
    await sees(/cannot be reached.*“Undo” is sent when it is back/);
    await page.keyboard.press('n');
    await sees('That answer was not taken: your last step is still on its way.');
    const restarted = await serving(space, ['label', 't.csv']);
    await sees('Answer taken back');
    expect([await shown(), await answersOf(restarted)]).toEqual([second, [[first, 1]]]);
  });

  it('works behind a proxy under a path, and applies once each action whose reply is lost', async () => {
    const front = await proxy('/team/labels');
    const { server } = await served(['--public-url', front.url]);
    front.target = server.origin;
    const sent = [];
    front.loses = (url) => /answer$|undo$|later$/.test(url) && sent.push(url) % 2 === 1;
    const { page, shown, press, signIn, sees } = await visit(front.url + new URL(server.link).search);
    await signIn('Bo');
    const [first, second] = [await shown(), await press('y')];
    await press('n');
    expect(await press('u')).toBe(second);
    await press('l');
    expect(sent.length).toBe(8);
    expect(await answersOf(server)).toEqual([[first, 1]]);
    await sees('Last row put off');
    expect(await page.evaluate(() => document.querySelector('header img').naturalWidth)).toBeGreaterThan(0);
    expect(await page.evaluate(() => getComputedStyle(document.querySelector('header')).display)).toBe('flex');
  });

  it('reports a server that hangs, and stores the answer once when it wakes', async () => {
    const { server } = await served();
    const { page, shown, sees } = await visit(server.link);
    const first = await shown();
    process.kill(server.pid, 'SIGSTOP');
    await sees('asktree is not answering');
    await page.keyboard.press('y');
    await sees(/not answering.*your answer is sent when it is back/);
    process.kill(server.pid, 'SIGCONT');
    await sees('Last answer saved: large');
    expect(await answersOf(server)).toEqual([[first, 1]]);
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });

  it('lets no second tab overwrite an answer, or undo one that it did not give', async () => {
    const { server } = await served();
    const one = await visit(server.link);
    const first = await one.shown();
    const other = await one.newTab(server.link);
    expect(await other.shown()).toBe(first);
    await one.page.bringToFront();
    const second = await one.press('y');
    await other.page.bringToFront();
    expect(await other.press('n')).toBe(second);
    await other.sees(/not saved.*already has the answer "large" under the name "Ada"/);
    await other.press('n');
    await one.page.bringToFront();
    expect(await one.press('u')).toBe(first);
    expect(await answersOf(server)).toEqual([[second, 0]]);
  });

  it('shows your own answer as yours, and changes none that changed since you saw it', async () => {
    const { server } = await served();
    const { page, shown, press, sees } = await visit(server.link);
    const id = await shown();
    await server.call('answer', { by: 'Bo', id, label: 0 });
    await press('y');
    expect(await page.locator('.recent .chip').textContent()).toBe('large');
    await page.keyboard.press('h');
    await sees(/Bo’s answer counts.*you said large/);
    await server.call('change', { by: 'Cy', id, label: null });
    await page.locator('dialog').getByRole('button', { name: 'large' }).click();
    await sees('The change was not saved. Cy has made it "Skipped" since you saw it.');
    expect(await answersOf(server)).toEqual([[id, null]]);
  });

  it('asks for a name, unless the link has one from --by', async () => {
    const space = workspace({ 't.csv': toCsv(ROWS) });
    const nameless = await serving(space, LABEL);
    const before = await visit(nameless.link);
    await before.signIn('Bo');
    await before.press('y');
    await before.page.close();
    await nameless.stop('SIGKILL');
    const server = await serving(space, ['label', 't.csv', '--by', 'Ada & Co']);
    const { page, press } = await before.newTab(server.link);
    await press('y');
    expect((await server.call('history')).entries.map(({ by }) => by)).toEqual(['Ada & Co', 'Bo']);
    const colleague = await visit(await page.evaluate(() => location.href));
    expect(await colleague.page.getByLabel('Your name').inputValue()).toBe('');
  });

  it('says that an answer was not saved on a full disk, and takes it once there is room', async () => {
    const { server } = await served();
    const { page, shown, press, sees } = await visit(server.link);
    const [first, second] = [await shown(), await press('y')];
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    limitFiles(1);
    await page.keyboard.press('n');
    await sees('Your answer was not saved. Cannot write to the project');
    expect(await page.getByText('Last answer saved').count()).toBe(0);
    expect([await shown(), await answersOf(server)]).toEqual([second, [[first, 1]]]);
    limitFiles('unlimited');
    await press('n');
    expect((await answersOf(server)).at(-1)).toEqual([second, 0]);
  });
});
