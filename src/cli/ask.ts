import { emitKeypressEvents } from 'node:readline';
import type { Cascade } from '../api/cascade.js';
import type { AnyResult } from '../api/learner.js';
import { InputError, messageOf } from '../base/errors.js';
import { count, printable } from '../base/text.js';
import { STANDARD_INPUT } from '../node/files.js';
import { isHidden } from '../oracle/hidden.js';
import type { CascadeProject } from '../project/cascade-log.js';
import { Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import { cellsOf } from '../project/rows.js';
import { type Wording, wordsOf } from '../project/state.js';
import type { Card } from '../project/turn.js';
import type { Question } from '../run/driver.js';
import type { ColumnReport } from '../table/features.js';
import { abortOnInterrupt } from './interrupt.js';
import { note } from './output.js';
import { describeProgress } from './progress.js';
import { type Action, readAction, readKeys } from './read-action.js';

const WIDEST_NAME = 24;

export function checkTerminal(location: string): void {
  if (process.stdin.isTTY && location !== STANDARD_INPUT) return;
  throw new InputError('--ask needs a terminal on standard input. Without one, use asktree label or asktree next.');
}

/** Asks one person, a key for each row, until the run is done or they quit. */
export async function askInTerminal(
  project: Project,
  who: string,
): Promise<{ result: AnyResult; columns: readonly ColumnReport[] }> {
  const signal = abortOnInterrupt();
  const dispatcher = new Dispatcher(project, { signal, onNote: note });
  emitKeypressEvents(process.stdin);
  try {
    await converse(dispatcher, project, dispatcher.nameOf(who), signal);
    return { result: await dispatcher.replayer.finish(), columns: dispatcher.replayer.columns ?? [] };
  } finally {
    await dispatcher.close();
  }
}

async function converse(dispatcher: Dispatcher, project: Project, who: string, signal: AbortSignal): Promise<void> {
  let isNewRow = true;
  for (let card = await nextCard(dispatcher, who, signal); card; card = await nextCard(dispatcher, who, signal)) {
    const status = dispatcher.replayer.status();
    if (isNewRow) note(`\n${status ? `${describeProgress(status, project.settings)}\n` : ''}${describeCard(card)}`);
    const action = await askFor(project.wording, signal);
    const isAnswer = typeof action === 'number' || action === 'skip';
    isNewRow = action !== undefined;
    if (action === 'quit') return;
    try {
      if (action === 'later') await dispatcher.later(who, card);
      if (action === 'undo' && !(await dispatcher.undo(who))) note('There is nothing to undo.');
      if (isAnswer) await dispatcher.answer(who, card, action === 'skip' ? null : action);
    } catch (error) {
      note(`Not saved. ${messageOf(error)}`);
    }
  }
}

/** The same for the rows that a rule defers. Returns why it could not go on, if it could not. */
export async function askAboutDeferred(
  run: Cascade,
  project: CascadeProject,
  wording: Wording,
  who: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  emitKeypressEvents(process.stdin);
  const shown = project.source.columnNames.filter((name) => !isHidden(name, wording.hidden));
  const fresh = run.questions();
  const [takenBack, putOff, answered]: Question[][] = [[], [], []];
  for (;;) {
    const question: Question | undefined = takenBack.pop() ?? ((await fresh.next()).value || putOff.shift());
    if (!question) return undefined;
    const { id } = question;
    const cells = cellsOf(project.source, question, shown).map((text, i) => [shown[i], text]);
    note(`\n${count(run.status().openRows, 'row')} to go\n${describeCard({ id, row: Object.fromEntries(cells) })}`);
    let action: Action | undefined;
    while (action === undefined) action = await askFor(wording, signal);
    if (action === 'quit') return undefined;
    try {
      if (action === 'later') putOff.push(question);
      else if (action === 'undo') {
        const last = answered.pop();
        takenBack.push(question, ...(last ? [last] : []));
        if (last) {
          project.undo(last);
          run.undo(last.id);
        } else note('There is nothing to undo.');
      } else {
        const label = action === 'skip' ? null : action;
        run.tell(id, label);
        project.add(question, label, who);
        answered.push(question);
      }
    } catch (error) {
      return `Not saved. ${messageOf(error)}`;
    }
  }
}

/** Puts the question, and shows what the reply was taken for. */
async function askFor(wording: Wording, signal: AbortSignal): Promise<Action | undefined> {
  const { question, labelNames } = wordsOf(wording);
  const action = await readAction(question.split('\n').map(printable).join('\n'), labelNames, signal);
  const isAnswer = typeof action === 'number' || action === 'skip';
  note(isAnswer ? `→ ${action === 'skip' ? 'skipped' : printable(labelNames[action])}` : '');
  return action;
}

async function nextCard(dispatcher: Dispatcher, who: string, signal: AbortSignal): Promise<Card | null> {
  const { replayer } = dispatcher;
  while (!signal.aborted) {
    const { card, done, putOff } = dispatcher.take(who);
    if (card || done || replayer.failure || replayer.status()?.failure) return card;
    if (putOff > 0) {
      const prompt = '\nOnly rows that you put off are left.  [any key] show one  [q] quit ';
      const key = await readKeys(prompt, signal, ({ name = '', ctrl }) => (ctrl && name === 'd' ? 'q' : name));
      return key === undefined || key === 'q' ? null : dispatcher.take(who, true).card;
    }
    await replayer.nextChange(signal);
  }
  return null;
}

function describeCard({ id, row, isBack }: Pick<Card, 'id' | 'row'> & Partial<Card>): string {
  const cells = Object.entries(row).map(
    ([name, text]) => [printable(name), text.split(/\r?\n/).map(printable)] as const,
  );
  const width = Math.min(WIDEST_NAME, Math.max(...cells.map(([name]) => name.length)));
  return [
    `Row ${printable(String(id))}${isBack ? ', which you put off, and which is needed now' : ''}`,
    ...cells.map(([name, lines]) => `  ${name.padEnd(width)}  ${lines.join(`\n${' '.repeat(width + 4)}`)}`),
  ].join('\n');
}
