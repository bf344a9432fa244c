import type { Task } from '../../server/protocol.js';
import { Problem } from '../parts/messages.js';
import { labelName } from '../words.js';
import type { Labeller } from './labeller.js';

/** What did not reach the project. It lies over the page, so that no button moves under a finger. */
export function Alerts({ task, labeller, problem }: { task: Task; labeller: Labeller; problem: string | undefined }) {
  const { outbox, drafts } = labeller;
  return (
    <div class="alerts">
      <Problem text={outbox.outage ?? labeller.problem ?? problem} />
      {outbox.refusals.length > 0 && (
        <div class="problem" role="alert">
          <span>{outbox.refusals.join(' ')}</span>
          <button type="button" onClick={() => outbox.dismiss()}>
            Dismiss
          </button>
        </div>
      )}
      {[...drafts].map(([id, { entry, label }]) => (
        <div key={id} class="notice" role="alert">
          <span>
            Row <bdi>{id}</bdi>: you chose <bdi>{labelName(label, task)}</bdi>, but did not save it.
          </span>
          {/* A refusal is among the outbox's. */}
          <button type="button" class="primary" onClick={() => labeller.change(entry, label).catch(() => {})}>
            Save
          </button>
          <button type="button" onClick={() => labeller.draft(id, undefined)}>
            Discard
          </button>
        </div>
      ))}
    </div>
  );
}
