import { expect, it } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
import { answerMany, answersOf, inEachBrowser, MARKUP } from '../support/page.js';
import { range } from '../support/random.js';
import { TEAMS, teamOf, tickets } from '../support/tickets.js';

const FILES = { 't.csv': toCsv(tickets().map(({ team: _, ...row }) => row)) };
const served = (names) =>
  serving(workspace(FILES), ['label', 't.csv', '--seed', '1', '--by', 'Ada', '--label-names', names.join()]);
const labelsOf = async (server) => (await answersOf(server)).map(([, label]) => label);

inEachBrowser((visit) => {
  it('offers each class with a number key, changes one in the history, and shows how each fares', async () => {
    const server = await served([...TEAMS, MARKUP]);
    const { page, press, after, sees, violations } = await visit(server.link);
    await press('2');
    const row = await press('s');
    await page.getByRole('button', { name: MARKUP }).click();
    await after(row);
    await page.keyboard.press('h');
    await page.getByLabel(`Answer for row ${row}`).selectOption({ label: 'sales' });
    expect(await labelsOf(server)).toEqual([1, null, 4]);
    await page.getByRole('button', { name: 'Save' }).click();
    await sees('changed');
    expect(await labelsOf(server)).toEqual([1, null, 2]);
    await page.keyboard.press('Escape');

    await server.call('release', { by: 'Ada' });
    await answerMany(server, 'Ada', 60, (cells) => TEAMS.indexOf(teamOf(cells)));
    await page.getByRole('rowheader', { name: 'support' }).nth(1).waitFor();
    expect(await violations()).toEqual([]);
  });

  it('finds one of many classes by typing, and takes no letter for a shortcut', async () => {
    const server = await served([...range(28).map((i) => `team ${'abcd'[i % 4]}${'qrtvwxz'[i % 7]}`), ...TEAMS]);
    const { page, shown, after, violations } = await visit(server.link);
    let row = await shown();
    for (const keys of [
      [...'sup', 'Enter'],
      [...'sa1'],
      [...'nothing', 'Enter', 'Escape', '3'],
      [...'skip', 'Enter'],
    ]) {
      for (const key of keys) await page.keyboard.press(key);
      row = await after(row);
    }
    expect(await labelsOf(server)).toEqual([31, 30, 2, null]);
    expect(await violations()).toEqual([]);
  });
});
