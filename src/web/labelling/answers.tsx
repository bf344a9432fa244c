import { useRef, useState } from 'preact/hooks';
import type { Label } from '../../base/label.js';
import type { Task } from '../../server/protocol.js';
import { areTyped, choicesOf, yesNoChoices } from '../../words/choices.js';
import { focusRow, useKeyDown, useKeys } from '../hooks.js';
import { hueOf, tone } from '../words.js';
import type { Labeller } from './labeller.js';

export interface AnswersProps {
  task: Task;
  labeller: Labeller;
  hasKeys: boolean;
}

/** Something that a labeller can do with a row. */
interface Action {
  kind: string;
  text: string;
  key?: string;
  act(): void;
}

export function Answers({ task, labeller, hasKeys }: AnswersProps) {
  const { labelNames } = task;
  const isTyped = areTyped(labelNames);
  const answers = labelNames.map(
    (text, label): Action => ({ kind: tone(label, labelNames), text, act: () => labeller.answer(label) }),
  );
  const commands: Action[] = [
    { kind: 'skip', text: 'Skip', key: 'S', act: () => labeller.answer(null) },
    { kind: 'later', text: 'Later', key: 'L', act: () => labeller.later() },
    { kind: 'undo', text: 'Undo', key: 'U', act: () => labeller.undo() },
  ];
  const actions = [...answers, ...commands];
  const [typed, setTyped] = useState('');
  const choices =
    answers.length === 2
      ? yesNoChoices(task)
      : choicesOf(isTyped ? actions.map(({ text }) => text) : labelNames, typed);
  const first = typed.trim() === '' ? undefined : choices[0]?.label;
  const keyOf = (label: Label): string | undefined => {
    if (label >= answers.length && !isTyped) return actions[label].key;
    return choices.find((choice) => choice.label === label)?.key;
  };
  const pick = (label: Label): void => {
    setTyped('');
    // In the finder, Ctrl-Z is about the text.
    if (document.activeElement instanceof HTMLInputElement) focusRow();
    actions[label].act();
  };
  const keys = Object.fromEntries(
    [...actions.keys()].flatMap((label) => {
      const names = [keyOf(label)?.toLowerCase(), answers.length === 2 && label < 2 && String(label)];
      return names.flatMap((name) => (name ? [[name, () => pick(label)]] : []));
    }),
  );
  // Undo also works once the buttons are gone, so its key is the workspace's.
  const { u: _, ...own } = keys;
  useKeys(own, hasKeys);

  const button = (label: Label) => {
    const { kind, text } = actions[label];
    const key = keyOf(label);
    const match =
      label === first ? 'first' : isTyped && !choices.some((choice) => choice.label === label) && 'unmatched';
    return (
      <button
        key={label}
        type="button"
        class={match ? `${kind} ${match}` : kind}
        style={hueOf(label)}
        aria-keyshortcuts={key}
        aria-disabled={labeller.isPlaying || (!labeller.turn.card && kind !== 'undo')}
        onClick={({ detail: clicks }) => {
          // If a click left the focus here, Space would answer the next row instead of scrolling it.
          if (clicks > 0) focusRow();
          pick(label);
        }}
        onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      >
        <bdi>{text}</bdi>
        {(key || label === first) && <kbd>{label === first ? 'Enter' : key}</kbd>}
      </button>
    );
  };
  const classes = new Set([
    ...choices.map(({ label }) => label).filter((label) => label < answers.length),
    ...answers.keys(),
  ]);
  return (
    <div class={answers.length > 2 ? 'answers many' : 'answers'}>
      {isTyped && (
        <Finder
          count={answers.length}
          typed={typed}
          hasKeys={hasKeys}
          onType={setTyped}
          onEnter={() => first !== undefined && pick(first)}
        >
          {first === undefined ? typed.trim() && 'No class matches.' : `Enter answers ${actions[first].text}.`}
        </Finder>
      )}
      {answers.length > 2 ? (
        <div key={typed} class="classes">
          {[...classes].map(button)}
        </div>
      ) : (
        [...classes].map(button)
      )}
      {commands.map((_, command) => button(answers.length + command))}
    </div>
  );
}

interface FinderProps {
  /** On a small screen, not all of the classes are in view. */
  count: number;
  typed: string;
  hasKeys: boolean;
  children: string;
  onType(text: string): void;
  onEnter(): void;
}

/** It takes the focus only when someone types, since on a phone that would bring up the keyboard over the row. */
function Finder({ count, typed, hasKeys, children, onType, onEnter }: FinderProps) {
  const field = useRef<HTMLInputElement>(null);
  useKeyDown(hasKeys, ({ key, ctrlKey, metaKey, defaultPrevented }) => {
    if (/^[\p{L}\p{N}]$/u.test(key) && !(ctrlKey || metaKey || defaultPrevented)) field.current?.focus();
  });
  return (
    <div class="finder">
      <input
        ref={field}
        type="text"
        aria-label="Find a class"
        placeholder={`Type to find one of ${count} classes`}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => onType(currentTarget.value)}
        onKeyDown={({ key, repeat, isComposing }) => {
          if (key === 'Enter' && !repeat && !isComposing) onEnter();
          if (key === 'Escape') onType('');
        }}
      />
      <span class="hint" role="status">
        {children}
      </span>
    </div>
  );
}
