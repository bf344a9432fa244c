import { useEffect, useState } from 'preact/hooks';
import type { Task } from '../server/protocol.js';
import { get } from './api.js';
import { NameForm } from './name-form.js';
import { Problem } from './parts/problem.js';
import { useFetched } from './use-fetched.js';
import { useName } from './use-name.js';
import { partsOf } from './words.js';
import { Workspace } from './workspace.js';

export function App() {
  const [startedAt, setStartedAt] = useState<string>();
  const { value: task, problem } = useFetched(() => get<Task>('task'), [startedAt], { retry: 1000 });
  const [name, setName] = useName();
  useEffect(() => {
    if (task) document.title = `${partsOf(task.question)[0]} · asktree`;
  }, [task]);

  if (task && name !== null)
    return <Workspace key={name} task={task} name={name} onRename={setName} onServerStart={setStartedAt} />;
  return (
    <main class="welcome">
      <Problem text={problem} />
      {task && (
        <div class="card">
          <p class="eyebrow">You are invited to label {task.table}</p>
          <h1 dir="auto">{partsOf(task.question)[0]}</h1>
          <NameForm name="" action="Start labelling" onName={setName} />
        </div>
      )}
    </main>
  );
}
