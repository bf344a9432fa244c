import type { Task } from '../server/protocol.js';

interface Props {
  task: Task;
  hasKeys: boolean;
  onKeys(isOn: boolean): void;
}

export function Help({ task, hasKeys, onKeys }: Props) {
  const [no, yes] = task.labelNames;
  const keys = [
    ['Y 1', `Answer “${yes}”.`],
    ['N 0', `Answer “${no}”.`],
    ['S', 'Skip: nobody could tell. The row then counts against no tree.'],
    ['L', 'Later: a colleague gets the row, or it comes back to you.'],
    ['U', 'Undo your last answer, and see its row again.'],
    ['H', 'Open the history, where any answer can be changed.'],
    ['D', 'Download the tree and the answers.'],
    ['P', 'Hide or show the progress.'],
  ];
  return (
    <div class="help">
      <p>
        asktree picks the rows, and tells you when it has enough. Give each the same care. Each answer is saved before
        the next row appears, so you can close this page at any time.
      </p>
      <dl>
        {keys.map(([names, meaning]) => (
          <div key={names}>
            <dt>
              {names.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <label>
        <input type="checkbox" checked={hasKeys} onChange={() => onKeys(!hasKeys)} /> Use these keys
      </label>
    </div>
  );
}
