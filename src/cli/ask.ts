import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import type { LearnResult } from '../api/learner.js';
import { InputError, messageOf } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { printable } from '../base/text.js';
import { STANDARD_INPUT } from '../node/files.js';
import { type Card, Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import { wordsOf } from '../project/state.js';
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
    return { result: await dispatcher.result(), columns: dispatcher.columns ?? [] };
  } finally {
    await dispatcher.close();
  }
}

async function converse(dispatcher: Dispatcher, project: Project, who: string, signal: AbortSignal): Promise<void> {
  const { question, labelNames } = wordsOf(project.wording);
  const [no, yes] = labelNames.map(printable);
  let isNewRow = true;
  for (let card = await nextCard(dispatcher, who, signal); card; card = await nextCard(dispatcher, who, signal)) {
    const { learner } = dispatcher.status();
    if (isNewRow) note(`\n${learner ? `${describeProgress(learner)}\n` : ''}${describeCard(card)}`);
    process.stderr.write(`${printable(question)}  [y] ${yes}  [n] ${no}  [s] skip  [l] later  [u] undo  [q] quit `);
    const key = await readKey(signal);
    const label = LABELS.get(key);
    note(label === undefined ? '' : `→ ${label === null ? 'skipped' : [no, yes][label]}`);
    isNewRow = label !== undefined || key === 'l' || key === 'u';
    if (key === undefined || key === 'q') return;
    if (key === 'l') dispatcher.later(who, card.id);
    if (key === 'u' && !(await dispatcher.undo(who))) note('There is nothing to undo.');
    if (label !== undefined)
      await dispatcher.answer(who, card.id, label).catch((error) => note(`Not saved. ${messageOf(error)}`));
  }
}

async function nextCard(dispatcher: Dispatcher, who: string, signal: AbortSignal): Promise<Card | undefined> {
  while (!signal.aborted) {
    const card = dispatcher.take(who);
    const { done, failure } = dispatcher.status();
    if (card || done || failure) return card;
    await dispatcher.nextChange(signal);
  }
  return undefined;
}

/** Undefined after Ctrl-C. Keys are read only while a row is shown, so none is taken for a row that nobody saw. */
async function readKey(signal: AbortSignal): Promise<string | undefined> {
  process.stdin.setRawMode(true).resume();
  try {
    for await (const [, { name, ctrl }] of on(process.stdin, 'keypress', { signal }) as AsyncIterable<[string, Key]>) {
      if (!ctrl) return name ?? '';
      if (name === 'c') process.kill(process.pid, 'SIGINT');
      else return { d: 'q', z: 'u' }[name ?? ''] ?? '';
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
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
