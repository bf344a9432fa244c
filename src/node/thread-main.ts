import { workerData } from 'node:worker_threads';
import { Search } from '../solver/search.js';
import { Effort, runNow } from '../task.js';
import { type Assignment, claim, type Reply, type Setup } from './thread-protocol.js';

const { problem, claimed, port }: Setup = workerData;
// The main thread keeps the limits, and ends this one when it stops.
const search = new Search(problem, new Effort());

port.on('message', ({ id, trial }: Assignment) => {
  if (claim(claimed, id)) port.postMessage({ id, verdict: runNow(search.run(0, trial)) } satisfies Reply);
});
