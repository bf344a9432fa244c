import type { Effort, Task } from '../../base/task.js';
import type { RowId } from '../../pool/pool.js';

/**
 * A model of the labels, which picks rows worth asking about and suggests candidates. It sees the answers so far and
 * a sample with keys of its own, so it knows nothing of the coming draws. No statement rests on its being right.
 */
export interface Guide<H> {
  /** The share of the table's weight on which the survivors may still disagree. */
  openShare(): number;
  /** The rows that it is least sure of. */
  picks(count: number, isTaken: (id: RowId) => boolean): Task<RowId[]>;
  /** The survivor that best fits its predictions for the table. */
  suggest(effort: Effort): Task<H>;
  /** A rule's loss under the predictions of the last suggestion. */
  expectedLoss(rule: H): number;
}
