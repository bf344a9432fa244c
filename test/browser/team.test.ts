import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { answerMany, answersOf, inEachBrowser, served } from '../support/page.js';

inEachBrowser((visit) => {
  it('names an absent colleague, and hands over their row long before the lease lapses', async () => {
    const { server } = await served(['--budget', '1', '--lease', '600']);
    const { page, shown, press, signIn, sees } = await visit(server.link.replace(/&by=.*/, ''));
    await page.getByLabel('Your name').waitFor();
    const { card } = await server.call('next', { by: 'Gone', wait: true });
    await signIn('Bo');
    await sees('Waiting for Gone');
    expect(await shown()).toBe(card.id);
    await sees('Gone has this row too');
    await press('y');
    await server.call('answer', { by: 'Gone', id: card.id, ticket: card.ticket, label: 0 });
    expect((await server.call('history')).entries).toMatchObject([{ by: 'Bo', label: 1, second: { by: 'Gone' } }]);
  });

  it('brings other rows after Later, and the same one only when asked', async () => {
    const { server } = await served(['--budget', '30']);
    const first = await visit(server.link);
    const putOff = [await first.shown()];
    while (putOff.length < 3) putOff.push(await first.press('l'));
    expect(new Set(putOff).size).toBe(3);

    const last = (await served(['--budget', '1'])).server;
    const { page, shown, press, sees } = await first.newTab(last.link);
    const only = await shown();
    await page.keyboard.press('l');
    await sees('cannot go on without the 1 row that you put off');
    await page.getByRole('button', { name: 'Show it now' }).click();
    expect(await shown()).toBe(only);
    await press('n');
    expect(await answersOf(last)).toEqual([[only, 0]]);
  });

  it('promises no further row after nothing but skips, and goes on after an undo', async () => {
    const { server } = await served(['--budget', '1']);
    const { page, shown, press, sees } = await visit(server.link);
    const only = await shown();
    await page.keyboard.press('s');
    await sees('nothing can be learned');
    await sees('The run has stopped');
    await page.keyboard.press('u');
    expect(await shown()).toBe(only);
    await press('y');
    await sees('The budget is spent');
  });

  it('puts agreement in words, and accounts for second opinions', async () => {
    const { server } = await served(['--twice', '1']);
    await answerMany(server, 'Bo', 24);
    await answerMany(server, 'Cy', 24, (row) => Number(row.y) % 2);
    const { page, sees } = await visit(server.link);
    await sees(/agree on \d+ of 24 rows asked twice. That is not much more than luck/);
    expect(await page.locator('.team').textContent()).toMatch(/Bo 24.*Cy 24.*24 second opinions/);
    expect(await page.locator('aside').textContent()).not.toContain('κ');
  });

  it('asks the second opinions that are due after the budget, and lists the rows on which people differ', async () => {
    const { space, server } = await served(['--budget', '2', '--twice', '1']);
    const ids = await answerMany(server, 'Bo', Infinity, () => 1);
    const { page, press, sees, violations } = await visit(server.link);
    await page.getByText('It is folded away').waitFor();
    await press('n');
    await press('n');
    await sees('The budget is spent');
    await page.getByRole('button', { name: 'Settle the 2 rows on which people differ' }).click();
    await sees('1–2 of 2');
    expect(await violations()).toEqual([]);
    await page.getByRole('button', { name: 'Confirm' }).first().click();
    await page
      .getByRole('group', { name: `Answer for row ${ids[0]}` })
      .getByRole('button', { name: 'small' })
      .click();
    await expect.poll(async () => (await server.call('status')).disputed, { timeout: 20_000 }).toBe(0);
    const { stdout } = await space.run('status', 't.asktree', '--answers', '-');
    expect(Papa.parse(stdout.trim(), { header: true }).data).toMatchObject([
      { label: '0', by: 'Ada', first_label: '1', first_by: 'Bo' },
      { label: '1', by: 'Bo', first_by: '', second_by: 'Ada' },
    ]);
  });

  it('takes Ann and ann for one person', async () => {
    const { server } = await served(['--twice', '1']);
    const [first] = await answerMany(server, 'Ann', 1);
    const { page, shown, press, signIn, sees } = await visit(server.link.replace(/&by=.*/, ''));
    await signIn('ann');
    expect(await shown()).not.toBe(first);
    await press('y');
    await page.keyboard.press('h');
    await sees('1–2 of 2');
    expect((await server.call('status')).labellers).toMatchObject([{ name: 'Ann', answers: 2 }]);
  });
});
