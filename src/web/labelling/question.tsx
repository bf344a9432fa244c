import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Task } from '../../server/protocol.js';
import { Icon } from '../parts/icon.js';
import { labelName, tone } from '../words.js';
import { Fields } from './fields.js';
import type { Labeller, Step } from './labeller.js';

/** A second click within this time is a double click, and would answer a row that nobody has seen. */
const GLANCE_MILLISECONDS = 200;

export function Question({ task, labeller }: { task: Task; labeller: Labeller }) {
  const { card, lastStep, steps, isPlaying } = labeller;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current || isPlaying) return;
    // The box never shrinks, so that the buttons stay under the pointer.
    box.current.style.setProperty('--tallest', `${box.current.offsetHeight}px`);
    if (box.current.getBoundingClientRect().top < 0) scrollTo({ top: 0 });
  }, [card?.id]);
  useLayoutEffect(() => {
    if (lastStep) box.current?.animate({ opacity: [0.4, 1] }, isPlaying ? 0 : 140);
  }, [lastStep]);

  const button = (kind: string, text: string, key: string, act: () => void) => (
    <button
      type="button"
      class={kind}
      aria-keyshortcuts={key}
      aria-disabled={isPlaying || (!card && kind !== 'undo')}
      onClick={({ detail }) => (detail < 2 || performance.now() - labeller.shownAt > GLANCE_MILLISECONDS) && act()}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      <bdi>{text}</bdi>
      <kbd>{key}</kbd>
    </button>
  );
  return (
    <section class="card question" aria-labelledby="question">
      <div class="question-head">
        <h1 id="question" dir="auto">
          {task.question}
        </h1>
        {task.canPlay && (
          <button type="button" class="primary" onClick={() => labeller.togglePlaying()}>
            <Icon name={isPlaying ? 'pause' : 'play'} />
            {isPlaying ? 'Pause' : 'Play the stored answers'}
          </button>
        )}
      </div>
      <div ref={box} class="row" aria-live={isPlaying ? 'off' : 'polite'} aria-atomic="true">
        <div class="row-head">
          {card && (
            <span class="eyebrow" data-row={card.id}>
              Row <bdi>{card.id}</bdi>
            </span>
          )}
          {lastStep && !isPlaying && <LastStep key={steps} step={lastStep} task={task} />}
        </div>
        {card?.isBack && (
          <p class="notice">You put this row off, and now it is needed. Skip it if nobody could tell.</p>
        )}
        {card ? (
          <Fields row={card.row} columns={task.columns} />
        ) : (
          <p class="waiting">Waiting for the next row. asktree is thinking, or needs a row that a colleague holds.</p>
        )}
      </div>
      <div class="answers">
        {button('yes', task.labelNames[1], 'Y', () => labeller.answer(1))}
        {button('no', task.labelNames[0], 'N', () => labeller.answer(0))}
        {button('skip', 'Skip', 'S', () => labeller.answer(null))}
        {button('later', 'Later', 'L', () => labeller.later())}
        {button('undo', 'Undo', 'U', () => labeller.undo())}
      </div>
    </section>
  );
}

function LastStep({ step, task }: { step: Step; task: Task }) {
  if (step.kind === 'answer') {
    return (
      <span class={`last-step ${tone(step.label)}`}>
        <Icon name="check" /> Last answer saved: <bdi>{labelName(step.label, task)}</bdi>
      </span>
    );
  }
  const texts = { later: 'Last row put off', undo: 'Answer taken back', 'nothing to undo': 'Nothing to undo' };
  return <span class="last-step">{texts[step.kind]}</span>;
}
