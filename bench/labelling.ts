import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readTable } from 'asktree/node';
import { chromium } from 'playwright-core';
import { uniformSource, writeGrid } from './generate.js';
import { PageServer } from './page-server.js';
import { type Bench, median, percentile, printHeader, printRow, timed } from './suite.js';

/** A pause is at least half of `pauseSeconds`: the page takes a key within 0.3 s for a double tap, and ignores it. */
const CASES = [
  { labellers: 1, answers: 400, pauseSeconds: 0.7 },
  { labellers: 20, answers: 1000, pauseSeconds: 2 },
];

/** Runs in the page: resolves with the milliseconds from the next key press to the frame that shows another row. */
const STOPWATCH = `window.waited = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
  const shown = () => document.querySelector('[data-row]')?.dataset.row;
  const before = shown();
  const look = () => (![before, undefined].includes(shown()) || document.querySelector('.finish')
    ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look));
  look();
}, { once: true, capture: true })), 0`;

/** The wait for the next row on a million rows at depth 2. One labeller uses the page in Chromium, and the others the API. */
export async function timeLabelling({ scratch }: Bench): Promise<void> {
  const path = writeGrid(join(scratch, 'grid.csv'), 0.1);
  const table = await readTable(path);
  const labelOf = (id: number): number => Number(table.text(id, 'label'));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  printHeader('Labellers', 'Measured', 'Answers', 'Median ms', '99th percentile', 'Longest');
  for (const { labellers, answers, pauseSeconds } of CASES) {
    const server = await PageServer.start(
      path,
      '--project',
      join(scratch, `p${labellers}`),
      '--ignore',
      'label',
      '--seed',
      1,
      '--epsilon',
      0.02,
      '--by',
      'Ada',
    );
    const waits = { 'key press to next row': [] as number[], 'answer to next row, by HTTP': [] as number[] };
    const isOver = (): boolean => Object.values(waits).flat().length >= answers;
    const uniform = uniformSource(1);
    const think = (): Promise<void> => setTimeout(1000 * pauseSeconds * (0.5 + uniform()));
    const byApi = async (by: string): Promise<void> => {
      for (let { card } = await server.next(by); card && !isOver(); ) {
        const answer = { by, id: card.id, label: labelOf(card.id) };
        await think();
        const { result, seconds } = await timed(
          async () => (await server.call('answer', answer)).card ?? (isOver() ? null : (await server.next(by)).card),
        );
        waits['answer to next row, by HTTP'].push(1000 * seconds);
        card = result;
      }
      await server.call('release', { by });
    };
    const page = await browser.newPage();
    await page.goto(server.link.href);
    const onPage = async (): Promise<void> => {
      while (!isOver()) {
        const id = await page.locator('[data-row], .finish').getAttribute('data-row');
        if (id === null) break;
        await Promise.all([think(), page.evaluate(STOPWATCH)]);
        await page.keyboard.press(String(labelOf(Number(id))));
        waits['key press to next row'].push(await page.evaluate<number>('window.waited'));
      }
      await page.goto('about:blank');
    };
    await Promise.all([onPage(), ...Array.from({ length: labellers - 1 }, (_, i) => byApi(`Labeller ${i}`))]);
    await server.kill();
    for (const [name, times] of Object.entries(waits).filter(([, { length }]) => length > 0))
      printRow(
        labellers,
        name,
        times.length,
        ...[median(times), percentile(times, 0.99), Math.max(...times)].map(Math.round),
      );
  }
  await browser.close();
}
