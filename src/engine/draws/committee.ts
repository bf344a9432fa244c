import type { LabelledRows } from '../labelled-rows.js';
import { type Boost, MOST_BOOST } from './booster.js';

export const COMMITTEE_SIZE = 12;

/**
 * Trees that might each be best, fitted to resampled labels. Where they differ from a candidate, the wagers on it are
 * noisiest and more labels improve it most. No statement rests on their being right.
 */
export class Committee<H> {
  private members: H[] = [];
  /** Each boost, with the key from which it held. */
  private readonly epochs: { from: number; boost: Boost }[] = [];
  /** By labelled row: what the boosts of the epochs before `epoch` added to the key. */
  private readonly added: { epoch: number; key: number }[] = [];

  constructor(private readonly rows: LabelledRows<H>) {}

  /** The boost from the key `from` on. The variance of a duel is least if rates grow as the root of the chance to differ. */
  convene(fresh: readonly H[], candidates: readonly H[], from: number): Boost {
    const { rows } = this;
    this.members = [...fresh, ...this.members].slice(0, COMMITTEE_SIZE);
    const { members } = this;
    const boost: Boost = (values) => {
      const columns = values.map((x) => [x]);
      const votes = rows.penaltyFor.map(() => 0);
      for (const rule of members) votes[rows.predict(rule, columns, 0)]++;
      // The share that differs from each class. Stored runs depend on how these round.
      const against = votes.map((count, label) =>
        label > 0 ? 1 - count / members.length : (members.length - count) / members.length,
      );
      const doubt = Math.max(
        Math.min(...against),
        ...candidates.map((rule) => against[rows.predict(rule, columns, 0)]),
      );
      return Math.max(1, MOST_BOOST * Math.sqrt(Math.min(1, 2 * doubt)));
    };
    this.epochs.push({ from, boost });
    return boost;
  }

  /** The key that would have given a labelled row its chance to be drawn by `key`, without boosts. */
  reach(row: number, key: number): number {
    const { epochs } = this;
    const values = this.rows.values.map((xs) => xs[row]);
    const gain = (epoch: number, to: number): number => (epochs[epoch].boost(values) - 1) * (to - epochs[epoch].from);
    this.added[row] ??= { epoch: 0, key: 0 };
    const added = this.added[row];
    for (; epochs[added.epoch + 1]?.from <= key; added.epoch++)
      added.key += gain(added.epoch, epochs[added.epoch + 1].from);
    return key + added.key + (epochs[added.epoch]?.from < key ? gain(added.epoch, key) : 0);
  }
}
