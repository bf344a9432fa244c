import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import type { LearnResult } from '../api/learner.js';
import { InputError, messageOf } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { printable } from '../base/text.js';
import { STANDARD_INPUT } from '../node/files.js';
import { Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import { wordsOf } from '../project/state.js';
import type { Card } from '../project/turn.js';
import type { ColumnReport } from '../table/features.js';
import { abortOnInterrupt } from './interrupt.js';
import { note } from './output.js';
import { describeProgress } from './progress.js';

const LABELS = new Map<string | undefined, Label | null>([
  ['y', 1],
  ['1', 1],
  ['n', 0],
  ['0', 0],
  ['s', null],
]);
const WIDEST_NAME = 24;
/** Keys count once there has been none for this long, so a double tap or a held key answers no unseen row. */
const QUIET_MILLISECONDS = 250;

export function checkTerminal(location: string): void {
  if (process.stdin.isTTY && location !== STANDARD_INPUT) return;
  throw new InputError('--ask needs a terminal on standard input. Without one, use asktree label or asktree next.');
}

/** Asks one person, a key for each row, until the run is done or they quit. */
export async function askInTerminal(
  project: Project,
  who: string,
): Promise<{ result: LearnResult; columns: readonly ColumnReport[] }> {
  const signal = abortOnInterrupt();
  const dispatcher = new Dispatcher(project, { signal });
  emitKeypressEvents(process.stdin);
  try {
    await converse(dispatcher, project, who, signal);
    return { result: await dispatcher.replayer.finish(), columns: dispatcher.replayer.columns ?? [] };
  } finally {
    await dispatcher.close();
  }
}

async function converse(dispatcher: Dispatcher, project: Project, who: string, signal: AbortSignal): Promise<void> {
  const { question, labelNames } = wordsOf(project.wording);
  const [no, yes] = labelNames.map(printable);
  const lines = question.split('\n').map(printable).join('\n');
  let isNewRow = true;
  for (let card = await nextCard(dispatcher, who, signal); card; card = await nextCard(dispatcher, who, signal)) {
    const status = dispatcher.replayer.status();
    if (isNewRow) note(`\n${status ? `${describeProgress(status)}\n` : ''}${describeCard(card)}`);
    const key = await readKey(`${lines}  [y] ${yes}  [n] ${no}  [s] skip  [l] later  [u] undo  [q] quit `, signal);
    const label = LABELS.get(key);
    note(label === undefined ? '' : `→ ${label === null ? 'skipped' : [no, yes][label]}`);
    isNewRow = label !== undefined || key === 'l' || key === 'u';
    if (key === undefined || key === 'q') return;
    try {
      if (key === 'l') await dispatcher.later(who, card);
      if (key === 'u' && !(await dispatcher.undo(who))) note('There is nothing to undo.');
      if (label !== undefined) await dispatcher.answer(who, card, label);
    } catch (error) {
      note(`Not saved. ${messageOf(error)}`);
    }
  }
}

async function nextCard(dispatcher: Dispatcher, who: string, signal: AbortSignal): Promise<Card | null> {
  const { replayer } = dispatcher;
  while (!signal.aborted) {
    const { card, done, putOff } = dispatcher.take(who);
    if (card || done || replayer.failure || replayer.status()?.failure) return card;
    if (putOff > 0) {
      const key = await readKey('\nOnly rows that you put off are left.  [any key] show one  [q] quit ', signal);
      return key === undefined || key === 'q' ? null : dispatcher.take(who, true).card;
    }
    await replayer.nextChange(signal);
  }
  return null;
}

/** The first key after the prompt, or undefined after Ctrl-C. */
async function readKey(prompt: string, signal: AbortSignal): Promise<string | undefined> {
  let isPrompted = false;
  const quiet = setTimeout(() => {
    isPrompted = true;
    process.stderr.write(prompt);
  }, QUIET_MILLISECONDS);
  process.stdin.setRawMode(true).resume();
  try {
    for await (const [, { name, ctrl }] of on(process.stdin, 'keypress', { signal }) as AsyncIterable<[string, Key]>) {
      if (ctrl && name === 'c') process.kill(process.pid, 'SIGINT');
      else if (!isPrompted) quiet.refresh();
      else return (ctrl ? { d: 'q', z: 'u' }[name ?? ''] : name) ?? '';
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearTimeout(quiet);
    process.stdin.setRawMode(false).pause();
  }
  return undefined;
}

function describeCard({ id, row, isBack }: Card): string {
  const cells = Object.entries(row).map(
    ([name, text]) => [printable(name), text.split(/\r?\n/).map(printable)] as const,
  );
  const width = Math.min(WIDEST_NAME, Math.max(...cells.map(([name]) => name.length)));
  return [
    `Row ${printable(String(id))}${isBack ? ', which you put off, and which is needed now' : ''}`,
    ...cells.map(([name, lines]) => `  ${name.padEnd(width)}  ${lines.join(`\n${' '.repeat(width + 4)}`)}`),
  ].join('\n');
}
