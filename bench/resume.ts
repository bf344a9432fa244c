import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { uniformSource, writeGrid, writeLine } from './generate.js';
import { PageServer } from './page-server.js';
import { runCli } from './run-cli.js';
import { type Bench, printHeader, printRow, timed } from './suite.js';

const ANSWERS = 5000;
const KILLS = 100;

/** How long a project of 5,000 answers on a million rows takes to go on. */
export async function timeResuming({ scratch }: Bench): Promise<void> {
  const path = writeGrid(join(scratch, 'grid.csv'), 0.5);
  const project = ['--project', join(scratch, 'resumed')];
  const learning = [
    'learn',
    path,
    '--label-column',
    'label',
    '--epsilon',
    0.001,
    '--seed',
    1,
    '--budget',
    ANSWERS,
    ...project,
  ];
  const { result } = runCli<{ labels: number }>(...learning);
  const again = runCli(...learning).seconds;
  const reading = runCli('inspect', path).seconds;
  const resume = async (...flags: (string | number)[]) => {
    const start = performance.now();
    const server = await PageServer.start(...project, ...flags);
    const { card } = await server.next('Ada');
    return { server, card, toFirstRow: ((performance.now() - start) / 1000 - reading).toFixed(1) };
  };
  // A larger budget leaves the run unfinished, as a closed laptop does.
  const raised = await resume('--budget', 2 * ANSWERS);
  while (!(await raised.server.call<{ standing: object | null }>('status')).standing);
  await raised.server.kill();
  const { server, toFirstRow, card: first } = await resume();
  let card = first;
  const { seconds } = await timed(async () => {
    for (let i = 0; i < 200 && card; i++)
      card =
        (await server.call('answer', { by: 'Ada', id: card.id, label: 1 })).card ?? (await server.next('Ada')).card;
  });
  await server.kill();
  printHeader(
    'Answers',
    'The finished command again, s',
    'Reading the table, s',
    'Then to the first row after raising the budget, s',
    'To the first row and the certificate on resuming, s',
    'Then to replay and take 200 more, s',
  );
  printRow(result.labels, again.toFixed(1), reading.toFixed(1), raised.toFirstRow, toFirstRow, seconds.toFixed(1));
}

/** Kills the server at random moments while four people answer, and counts the acknowledged answers that are gone. */
export async function killServers({ scratch }: Bench): Promise<void> {
  const args = [
    writeLine(join(scratch, 'line.csv'), 100_000, 0.5),
    '--project',
    join(scratch, 'killed'),
    '--depth',
    1,
    '--ignore',
    'label',
    '--epsilon',
    0.0001,
  ];
  const uniform = uniformSource(1);
  const acknowledged = new Map<number, number>();
  for (let kill = 0; kill < KILLS; kill++) {
    const server = await PageServer.start(...args);
    // A kill during the replay would meet no write.
    await server.next('A');
    const answering = ['A', 'B', 'C', 'D'].map(async (by) => {
      for (let { card } = await server.next(by); card; { card } = await server.next(by)) {
        const label = Math.round(uniform());
        await server.call('answer', { by, id: card.id, label });
        acknowledged.set(card.id, label);
      }
    });
    await Promise.all([Promise.allSettled(answering), setTimeout(300 * uniform()).then(() => server.kill())]);
  }
  const server = await PageServer.start(...args);
  const stored = new Map<number, number>();
  for (let total = 1; stored.size < total; ) {
    const page = await server.call<{ total: number; entries: { id: number; label: number }[] }>(
      `history?offset=${stored.size}&limit=200`,
    );
    total = page.total;
    for (const { id, label } of page.entries) stored.set(id, label);
  }
  await server.kill();
  printHeader('Kills', 'Acknowledged answers', 'Lost');
  printRow(KILLS, acknowledged.size, [...acknowledged].filter(([id, label]) => stored.get(id) !== label).length);
}
