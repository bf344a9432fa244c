import type { Task } from '../../base/task.js';
import type { Sample } from '../../pool/pool.js';
import { type Examples, Forest } from './forest.js';

/** A model of the labels on a fixed sample of the table. No statement rests on its being right. */
export interface Voter {
  /** For each class, its chance on each row of the sample. A model with parts need renew only `freshShare` of them. */
  vote(examples: Examples, freshShare: number): Task<Float64Array[]>;
}

const TREES = 96;

/** `penalties` has for each class the loss of getting one of its rows wrong. */
export function forestVoter(
  sample: Sample,
  ordered: readonly boolean[],
  penalties: readonly number[],
  uniform: () => number,
): Voter {
  const costRatio = Math.max(...penalties) / Math.min(...penalties);
  const settings = { classCount: penalties.length, trees: TREES, costRatio };
  const forest = new Forest(sample.values, sample.ids.length, ordered, settings, uniform);
  return { vote: (examples, freshShare) => forest.vote(examples, Math.ceil(freshShare * TREES)) };
}
