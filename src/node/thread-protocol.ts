import type { MessagePort } from 'node:worker_threads';
import type { Problem, Trial, Verdict } from '../solver/crew.js';

export interface Setup {
  problem: Problem;
  /** Shared by all threads: how many trials have been claimed. */
  claimed: Int32Array;
  /** Carries assignments to the helper, and replies back. */
  port: MessagePort;
}

export interface Assignment {
  /** Counts from 0. */
  id: number;
  trial: Trial;
}

export interface Reply {
  id: number;
  verdict: Verdict;
}

/** Succeeds for just one thread, and only once every earlier trial has been claimed. */
export function claim(claimed: Int32Array, id: number): boolean {
  return Atomics.compareExchange(claimed, 0, id, id + 1) === id;
}
