import { workerData } from 'node:worker_threads';
import { Effort, runNow } from '../base/task.js';
import { Search } from '../solver/search.js';
import { type Assignment, claim, type Reply, type Setup } from './search-protocol.js';

const { problem, claimed, port }: Setup = workerData;
// The main thread keeps the limits, and ends this one when it stops.
const search = new Search(problem, new Effort());

port.on('message', ({ id, job }: Assignment) => {
  if (claim(claimed, id)) port.postMessage({ id, verdict: runNow(search.run(0, job)) } satisfies Reply);
});
