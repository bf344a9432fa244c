import type { Pledge, PromiseStatus, Rung } from '../contract/promise.js';
import type { TextTable } from './classes.js';
import { roughly } from './quality.js';

const VERDICTS: Record<Rung['verdict'], string> = {
  returned: 'proven, and returned',
  passed: 'proven',
  unproven: 'tested, and not proven',
  untested: 'not tested',
};

export const LADDER_CAVEAT = 'These figures are estimates from before the tests, and have no proof.';

export interface Axis {
  rate: Exclude<keyof Rung, 'verdict'>;
  name: string;
}

/** The rate that a ladder's rungs stake, and the one that they gain. */
export function axesOf({ kind }: Pledge): Axis[] {
  if (kind === 'error')
    return [
      { rate: 'errorRate', name: 'error rate' },
      { rate: 'deferredShare', name: 'share of rows deferred' },
    ];
  return ([kind, kind === 'recall' ? 'precision' : 'recall'] as const).map((rate) => ({ rate, name: rate }));
}

/** Those that have both rates. */
export function shownRungsOf(promise: PromiseStatus): Rung[] {
  return (promise.ladder ?? []).filter((rung) => axesOf(promise).every(({ rate }) => rung[rate] !== null));
}

export function ladderTableOf(promise: PromiseStatus): TextTable {
  const axes = axesOf(promise);
  return {
    caption: `What another target would have bought. ${LADDER_CAVEAT}`,
    head: [...axes.map(({ name }) => name[0].toUpperCase() + name.slice(1)), 'Outcome'],
    rows: shownRungsOf(promise).map((rung) => [
      ...axes.map(({ rate }) => roughly(rung[rate] as number)),
      VERDICTS[rung.verdict],
    ]),
  };
}
