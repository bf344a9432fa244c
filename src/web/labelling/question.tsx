import { useLayoutEffect, useRef } from 'preact/hooks';
import { count } from '../../base/text.js';
import type { Task, Turn } from '../../server/protocol.js';
import { focusRow, useOverflow } from '../hooks.js';
import { Icon } from '../parts/icon.js';
import { hueOf, labelName, partsOf, tone } from '../words.js';
import { Answers, type AnswersProps } from './answers.js';
import { Fields } from './fields.js';
import type { Step } from './labeller.js';

const NAMES = new Intl.ListFormat('en');

export function Question({ task, labeller, hasKeys, hasFailed }: AnswersProps & { hasFailed: boolean }) {
  const { turn, lastStep, steps, isPlaying, refusal, pending } = labeller;
  const { card } = turn;
  const [question, guidance] = partsOf(task.question);
  const box = useRef<HTMLElement>(null);
  const hasMore = useOverflow(box);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focusRow();
  }, []);
  useLayoutEffect(() => {
    if (!box.current || isPlaying) return;
    // The box never shrinks, so that the buttons stay under the pointer.
    box.current.style.setProperty('--tallest', `${box.current.offsetHeight}px`);
    box.current.scrollTo({ top: 0 });
    if (box.current.getBoundingClientRect().top < 0) scrollTo({ top: 0 });
  }, [card?.id]);
  useLayoutEffect(() => {
    if (lastStep) box.current?.animate({ opacity: [0.4, 1] }, isPlaying ? 0 : 140);
  }, [lastStep]);
  const showPutOff = (): void => {
    focusRow();
    labeller.seek(true);
  };

  return (
    <div class="card question">
      <div class="question-head">
        <h1 dir="auto">{question}</h1>
        {task.canPlay && (
          <button type="button" class="primary" onClick={() => labeller.togglePlaying()}>
            <Icon name={isPlaying ? 'pause' : 'play'} />
            {isPlaying ? 'Pause' : 'Play the stored answers'}
          </button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard. */}
      <section ref={box} class="row" tabIndex={0} aria-label="The row">
        <div aria-live={isPlaying ? 'off' : 'polite'} aria-atomic="true">
          <div class={pending ? 'row-head busy' : 'row-head'}>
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
          {card?.heldBy && (
            <p class="notice">
              <bdi>{card.heldBy}</bdi> has this row too, and the run was waiting for it. The first answer counts.
            </p>
          )}
          {card ? (
            <Fields row={card.row} columns={task.columns} />
          ) : hasFailed ? (
            <p class="waiting">The run has stopped, for the reason below. Every answer is saved.</p>
          ) : (
            <Waiting turn={turn} onPutOff={showPutOff} />
          )}
        </div>
        {guidance && (
          <p class="guidance" dir="auto">
            {guidance}
          </p>
        )}
      </section>
      <div class="row-foot">
        <span class="refusal" role="status">
          {refusal}
        </span>
        {pending && !isPlaying && !refusal && <span class="saving">Saving…</span>}
        {hasMore && !refusal && <span aria-hidden="true">The row goes on below ↓</span>}
      </div>
      <Answers task={task} labeller={labeller} hasKeys={hasKeys} />
    </div>
  );
}

function Waiting({ turn: { waitingFor, putOff }, onPutOff }: { turn: Turn; onPutOff(): void }) {
  return (
    <div class="waiting">
      {waitingFor.length > 0 && (
        <p>
          Waiting for <bdi>{NAMES.format(waitingFor)}</bdi>. If no answer comes within a few seconds, you get the row.
        </p>
      )}
      {putOff > 0 && (
        <>
          <p>The run cannot go on without the {count(putOff, 'row')} that you put off.</p>
          <button type="button" onClick={onPutOff}>
            Show {putOff > 1 ? 'one' : 'it'} now
          </button>
        </>
      )}
      {waitingFor.length + putOff === 0 && <p>Working out which row to ask about next.</p>}
    </div>
  );
}

function LastStep({ step, task }: { step: Step; task: Task }) {
  if (step.kind === 'answer') {
    return (
      <span class={`last-step ${tone(step.label, task.labelNames)}`} style={hueOf(step.label)}>
        <Icon name="check" /> Last answer saved: <bdi>{labelName(step.label, task)}</bdi>
      </span>
    );
  }
  const texts = { later: 'Last row put off', undo: 'Answer taken back', 'nothing to undo': 'Nothing to undo' };
  return <span class="last-step">{texts[step.kind]}</span>;
}
