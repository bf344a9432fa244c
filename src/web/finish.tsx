import { useLayoutEffect, useRef } from 'preact/hooks';
import { count } from '../base/text.js';
import type { Standing, Task } from '../server/protocol.js';
import { Downloads } from './downloads.js';
import { Icon } from './parts/icon.js';
import { whole } from './words.js';

export function Finish({ task, standing }: { task: Task; standing: Standing }) {
  const { stopped, labels, proof } = standing;
  const heading = useRef<HTMLHeadingElement>(null);
  // The answer buttons are gone, and a screen reader should say why.
  useLayoutEffect(() => heading.current?.focus(), []);
  const [title, text] = {
    certified: ['Certified. You can stop.', `With probability at least ${proof.chance}, the tree ${proof.claims[0]}.`],
    budget: [
      'The budget is spent.',
      `The target of ${proof.target} is not proven. To go on, start asktree again with a larger --budget.`,
    ],
  }[stopped as string] ?? ['No more answers are needed.', 'This method came to its end without proving the target.'];
  return (
    <section class={`card finish ${stopped}`} aria-labelledby="finish">
      <span class="seal">
        <Icon name={stopped === 'certified' ? 'check' : 'pause'} />
      </span>
      <h1 id="finish" ref={heading} tabIndex={-1}>
        {title}
      </h1>
      <p>{text}</p>
      <p class="hint">
        It took {count(labels, 'label')} for {whole(task.rows)} rows.
      </p>
      <Downloads task={task} isFinal />
    </section>
  );
}
