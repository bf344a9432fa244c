import { type Hire, hireNobody } from './crew.js';

/** What `#threads` gives outside Node. */
export function hireThreads(_threads: number | undefined): Hire {
  return hireNobody;
}

export { certifiedOnTrees as certifiedInBackground } from '../learn/set-up.js';
