import { useLayoutEffect, useRef } from 'preact/hooks';
import { count } from '../base/text.js';
import type { Standing, Task } from '../server/protocol.js';
import { Downloads } from './downloads.js';
import { Icon } from './parts/icon.js';
import { WithFlags } from './parts/messages.js';
import { MADE } from './words.js';

export function Finish({ task, standing, secondsDue }: { task: Task; standing: Standing; secondsDue: number }) {
  const { stopped, briefing, verdict } = standing;
  const heading = useRef<HTMLHeadingElement>(null);
  // The answer buttons are gone, and a screen reader should say why.
  useLayoutEffect(() => heading.current?.focus(), []);
  // Near the best is no praise where the best is poor.
  const isGood = stopped === 'certified' && verdict.tone === 'good' && !task.isCheck;
  const [answer] = briefing.worthGoingOn;
  return (
    <section class={isGood ? 'card finish certified' : 'card finish'} aria-labelledby="finish">
      <span class="seal">
        <Icon name={isGood ? 'check' : 'pause'} />
      </span>
      <h1 id="finish" ref={heading} tabIndex={-1}>
        {verdict.headline}.
      </h1>
      {verdict.reasons.length > 0 && <p>{verdict.reasons.join(' ')}</p>}
      <p>
        {endOf(task, standing)} {briefing.howGood.join(' ')} {briefing.howSure}
      </p>
      <div class="next">
        <h2>What now?</h2>
        <ul>
          {secondsDue > 0 && (
            <li>{count(secondsDue, 'row waits', 'rows wait')} for a second opinion from a colleague.</li>
          )}
          {stopped === 'budget' && !standing.promise && answer && (
            <li>Are more answers worth it? {briefing.worthGoingOn.join(' ')}</li>
          )}
          {briefing.steps.map((step) => (
            <li key={step}>
              <WithFlags text={step} />
            </li>
          ))}
          <li>{MADE[task.makes].next}</li>
        </ul>
      </div>
      <Downloads task={task} isFinal />
    </section>
  );
}

function endOf({ isCheck }: Task, { stopped, promise, verdict }: Standing): string {
  if (stopped === 'budget') return 'The budget is spent.';
  if (isCheck) return 'The rule is measured.';
  return stopped === 'certified' && !promise && verdict.tone !== 'bad'
    ? 'Certified: no tree of this kind is much better.'
    : 'The run has ended.';
}
