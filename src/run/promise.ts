import { z } from 'zod';
import { amount } from '../base/figures.js';

const KINDS = ['precision', 'recall', 'error'] as const;

const PLEDGE = z.object({ kind: z.enum(KINDS), target: z.number() });
const RATE = z.number().nullable();

/** A candidate, as `ladder` lists it. */
const RUNG = z.object({
  /** A rung's rates, at a guess. A rule that defers has no precision or recall. */
  errorRate: z.number(),
  precision: RATE,
  recall: RATE,
  deferredShare: z.number(),
  /** `untested`, `unproven`, `passed`, or `returned` for the last that passed. */
  verdict: z.enum(['returned', 'passed', 'unproven', 'untested']),
});

/** Guesses, with no proof. */
const REACH = z.object({
  /** The budget for a much better rule. Null if there seems to be none. */
  labels: RATE,
  /** A weaker target for one on the same budget. */
  target: RATE,
});

export const PROMISE = z.object({
  ...PLEDGE.shape,
  /** Beside its `kind` and `target`: with a precision and a recall, the recall. */
  also: PLEDGE.optional(),
  /** Whether a rule has passed. If not, the rule is the safe one. */
  met: z.boolean(),
  /** The rules that the guide found, from the safest to the boldest. */
  ladder: z.array(RUNG).optional(),
  /** Guesses, while no useful rule seems within reach. */
  reach: REACH.optional(),
});

/** What `check` has proven of a saved rule's promise, on the table that it was given. */
export const CHECKED_PROMISE = PROMISE.pick({ kind: true, target: true, also: true }).extend({
  verdict: z.enum(['kept', 'broken', 'undecided']),
});

/** One thing that must hold on the whole table. */
export type Pledge = z.output<typeof PLEDGE>;
export type Rung = z.output<typeof RUNG>;
export type Reach = z.output<typeof REACH>;
export type CheckedPromise = z.output<typeof CHECKED_PROMISE>;
export type PromiseStatus = z.output<typeof PROMISE>;

export type PromiseOptions = Partial<Record<'minPrecision' | 'minRecall' | 'maxError', number>>;

export function pledgesIn({ kind, target, also }: Pledge & { also?: Pledge }): Pledge[] {
  return [{ kind, target }, ...(also ? [also] : [])];
}

/** Empty for a run without a promise. */
export function pledgesOf({ minPrecision, minRecall, maxError }: PromiseOptions): Pledge[] {
  return [minPrecision, minRecall, maxError].flatMap((target, i) =>
    target === undefined ? [] : [{ kind: KINDS[i], target }],
  );
}

export function hasPromise(options: PromiseOptions): boolean {
  return pledgesOf(options).length > 0;
}

/** Such as "a precision of at least 90%". */
export function phraseOf(pledges: readonly Pledge[]): string {
  return pledges
    .map(
      ({ kind, target }) =>
        `${kind === 'error' ? 'an error rate of at most' : `a ${kind} of at least`} ${amount(100 * target)}%`,
    )
    .join(' and ');
}
