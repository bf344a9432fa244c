import { useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import { type AnswerLabel, FAILED, type Label } from '../../base/label.js';
import { isSameName } from '../../base/text.js';
import type { History, HistoryEntry, Task } from '../../server/protocol.js';
import { get } from '../api.js';
import { useFetched } from '../hooks.js';
import { Problem } from '../parts/messages.js';
import { hueOf, labelName, tone, whole } from '../words.js';
import { Fields, Summary } from './fields.js';
import type { Labeller } from './labeller.js';

const PAGE = 20;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface Props {
  task: Task;
  name: string;
  labeller: Labeller;
}

const FILTERS = ['Mine', 'Everyone’s', 'Disputed'] as const;
type Filter = (typeof FILTERS)[number];

/** It loads only when asked to, as colleagues' answers would move the rows under the pointer. */
export function HistoryList({ first, ...props }: Props & { first: Filter }) {
  const { task, name, labeller } = props;
  const [view, setView] = useState({ filter: first, search: '', offset: 0 });
  const { filter, search, offset } = view;
  const query = { Mine: { by: name }, 'Everyone’s': {}, Disputed: { disputed: 'true' } }[filter];
  const load = () => get<History>('history', { ...query, search, offset, limit: PAGE });
  const { value: { total, entries } = { total: 0 }, problem } = useFetched(load, [view], { rest: 150 });
  const turner = (text: string, to: number, isPossible: boolean) => (
    <button type="button" aria-disabled={!isPossible} onClick={() => isPossible && setView({ ...view, offset: to })}>
      {text}
    </button>
  );
  return (
    <div class="history">
      <p class="notice">{task.correctionCaveat}</p>
      <div class="history-tools">
        <input
          type="search"
          aria-label="Search the answers"
          placeholder="Search cells, row, answer or name"
          maxLength={200}
          onInput={({ currentTarget }) => setView({ filter, search: currentTarget.value, offset: 0 })}
        />
        <fieldset class="segments" aria-label="Whose answers">
          {FILTERS.map((own) => (
            <button
              key={own}
              type="button"
              aria-pressed={own === filter}
              onClick={() => setView({ filter: own, search, offset: 0 })}
            >
              {own}
            </button>
          ))}
        </fieldset>
        <span class="hint" role="status">
          {total > 0 && `${whole(offset + 1)}–${whole(Math.min(total, offset + PAGE))} of ${whole(total)}`}
        </span>
        {turner('Newer', offset - PAGE, offset > 0)}
        {turner('Older', offset + PAGE, offset + PAGE < total)}
      </div>
      <Problem text={labeller.outbox.outage ?? problem} />
      {entries?.length === 0 && (
        <p class="empty">
          {search.trim() ? 'No answer matches.' : filter === 'Disputed' ? 'No answer is disputed.' : 'No answers yet.'}
        </p>
      )}
      <ol>
        {entries?.map((entry) => (
          <Entry key={`${filter} ${entry.id} ${entry.ticket}`} entry={entry} {...props} />
        ))}
      </ol>
    </div>
  );
}

function Entry({ entry: loaded, task, name, labeller }: Props & { entry: HistoryEntry }) {
  const [entry, setEntry] = useState(loaded);
  const [problem, setProblem] = useState<string>();
  const [isSaving, setIsSaving] = useState(false);
  const { id, row, by, at, isChanged, second, own } = entry;
  const change = async (label: Label | null): Promise<void> => {
    if (isSaving) return setProblem('Your last change to this row is still on its way.');
    setIsSaving(true);
    try {
      const ticket = await labeller.change(entry, label);
      const changed = label !== entry.label && { label, by: name, at: new Date().toISOString(), isChanged: true };
      setEntry({ ...entry, ticket, isDisputed: false, ...changed });
      setProblem(undefined);
    } catch (error) {
      setProblem(`The change was not saved. ${messageOf(error)}`);
    }
    setIsSaving(false);
  };
  const said = (who: string, label: AnswerLabel) => (
    <span class={label === entry.label ? '' : 'disputed'}>
      {' · '}
      <bdi>{who}</bdi> said <bdi>{labelName(label, task)}</bdi>
    </span>
  );
  const isColleagues = own && !isSameName(by, name);
  return (
    <li>
      <details>
        <summary>
          <Summary id={id} row={row} columns={task.columns} />
          <span class="hint">
            <bdi>{by}</bdi>
            {isColleagues && '’s answer counts'} · {TIME.format(new Date(at))}
            {isChanged && ' · changed'}
            {isColleagues && said('you', own.label)}
            {second && !(isColleagues && isSameName(second.by, name)) && said(second.by, second.label)}
          </span>
        </summary>
        <Fields row={row} columns={task.columns} />
      </details>
      <div class="decision" aria-busy={isSaving}>
        {isSaving && <span class="hint saving">Saving…</span>}
        {entry.isDisputed && entry.label !== FAILED && !isSaving && (
          <button type="button" onClick={() => change(entry.label as Label | null)}>
            Confirm
          </button>
        )}
        <Answer entry={entry} task={task} labeller={labeller} onChange={change} />
      </div>
      <Problem text={problem} />
    </li>
  );
}

interface AnswerProps extends Pick<Props, 'task' | 'labeller'> {
  entry: HistoryEntry;
  onChange(label: Label | null): void;
}

function Answer({ entry, task, labeller, onChange }: AnswerProps) {
  const { id, label: given } = entry;
  const { labelNames } = task;
  // An arrow key changes a list's value at once, so a choice there counts only when it is saved.
  const { label: chosen } = labeller.drafts.get(id) ?? entry;
  const setChosen = (label: AnswerLabel): void =>
    labeller.draft(id, label === given || label === FAILED ? undefined : { entry, label });
  if (labelNames.length > 2) {
    const labels: AnswerLabel[] = [...labelNames.keys(), null, ...(given === FAILED ? [given] : [])];
    return (
      <div class="class-list">
        {chosen !== given && chosen !== FAILED && (
          <button type="button" class="primary" onClick={() => onChange(chosen)}>
            Save
          </button>
        )}
        <select
          aria-label={`Answer for row ${id}`}
          value={labels.indexOf(chosen)}
          onChange={({ currentTarget }) => setChosen(labels[currentTarget.selectedIndex])}
        >
          {labels.map((label, place) => (
            <option key={label} value={place}>
              {labelName(label, task)}
            </option>
          ))}
        </select>
      </div>
    );
  }
  return (
    <fieldset class="segments" aria-label={`Answer for row ${id}`}>
      {[1, 0, null].map((label) => (
        <button
          key={label}
          type="button"
          class={tone(label, labelNames)}
          aria-pressed={label === given}
          onClick={() => label !== given && onChange(label)}
        >
          {labelName(label, task)}
        </button>
      ))}
    </fieldset>
  );
}

const SHOWN = 5;

interface RecentProps {
  task: Task;
  name: string;
  steps: number;
  onHistory(): void;
}

export function Recent({ task, name, steps, onHistory }: RecentProps) {
  const { value } = useFetched(() => get<History>('history', { by: name, limit: SHOWN }), [steps], { rest: 250 });
  if (!value?.total) return null;
  return (
    <section class="recent" aria-labelledby="recent">
      <div class="section-head">
        <h2 id="recent">Your latest answers</h2>
        <button type="button" class="link" onClick={onHistory}>
          Review or change
        </button>
      </div>
      <ol>
        {value.entries.map(({ id, row, label: counted, own: { label } = { label: counted } }) => (
          <li key={id}>
            <bdi class={`chip ${tone(label, task.labelNames)}`} style={hueOf(label)}>
              {labelName(label, task)}
            </bdi>
            <Summary id={id} row={row} columns={task.columns} />
          </li>
        ))}
      </ol>
    </section>
  );
}
