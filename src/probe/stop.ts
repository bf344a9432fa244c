/** Why a run ended without its proof. */
export type StopReason = 'budget' | 'width' | 'flaky' | 'interrupted' | 'failed';

/** Thrown through the learner, which therefore need not ask after each query whether it may go on. */
export class Stop extends Error {
  constructor(readonly reason: StopReason) {
    super(reason);
  }
}
