import { type QueueMaker, withoutThreads } from '../solver/cut-queue.js';

/** What `#threads` and `#background` give outside Node. */
export function withThreads(_threads: number | undefined): QueueMaker {
  return withoutThreads;
}

export { certifiedOnTrees as certifiedInBackground } from '../engine/set-up.js';
