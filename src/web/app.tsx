import { useEffect, useState } from 'preact/hooks';
import type { Task } from '../server/protocol.js';
import { get } from './api.js';
import { NameForm } from './name-form.js';
import { Problem } from './parts/problem.js';
import { useFetched } from './use-fetched.js';
import { useStored } from './use-stored.js';
import { Workspace } from './workspace.js';

export function App() {
  const [startedAt, setStartedAt] = useState<string>();
  const { value: task, problem } = useFetched(() => get<Task>('task'), [startedAt]);
  const [name, setName] = useStored<string | null>('name', null);
  useEffect(() => {
    if (!task) return;
    document.title = `${task.question} · asktree`;
    if (name === null && task.suggestedName) setName(task.suggestedName);
  }, [task]);

  if (task && name !== null)
    return <Workspace key={name} task={task} name={name} onRename={setName} onServerStart={setStartedAt} />;
  return (
    <main class="welcome">
      <Problem text={problem} />
      {task?.suggestedName === null && (
        <div class="card">
          <p class="eyebrow">You are invited to label {task.table}</p>
          <h1 dir="auto">{task.question}</h1>
          <NameForm name="" action="Start labelling" onName={setName} />
        </div>
      )}
    </main>
  );
}
