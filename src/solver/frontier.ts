import TinyQueue from 'tinyqueue';
import { type CutBounds, type Interval, intervalBetween } from './interval.js';
import type { Lane } from './lanes.js';

/** The root cuts of one subset that are still to try, the most promising first, and a bound on all the others. */
export class Frontier {
  private readonly queue = new TinyQueue<Interval>([], (a, b) => a.lower - b.lower);
  /** No cut that has left for good costs less. */
  private settled = Infinity;

  /** At either end of a lane one child is empty, and the other is the whole subset one level shallower. */
  constructor(lanes: readonly Lane[], weight: number, shallower: number) {
    for (const lane of lanes) {
      const from = { cut: lane.firstCut - 1, weight: 0, left: 0, right: shallower };
      const to = { cut: lane.lastCut + 1, weight, left: shallower, right: 0 };
      this.queue.push(intervalBetween(lane, from, to, 0) as Interval);
    }
  }

  /** No root cut costs less, provided that every interval taken has been given back to `divide` or `abandon`. */
  get lower(): number {
    return Math.min(this.settled, this.queue.peek()?.lower ?? Infinity);
  }

  /** The most promising interval, if it might hold a cut that costs less than `target`. */
  take(target: number): Interval | undefined {
    return (this.queue.peek()?.lower ?? Infinity) < target ? this.queue.pop() : undefined;
  }

  /** Replaces an interval by its parts between ascending tried cuts. Targets never rise, so parts beyond one are dropped. */
  divide({ lane, from, to, lower }: Interval, tried: readonly CutBounds[], target: number): void {
    for (let i = 0; i <= tried.length; i++) {
      const end = i < tried.length ? tried[i] : to;
      if (end !== to) this.settled = Math.min(this.settled, Math.max(lower, end.left + end.right));
      const part = intervalBetween(lane, i > 0 ? tried[i - 1] : from, end, lower);
      if (!part) continue;
      if (part.lower < target) this.queue.push(part);
      else this.abandon(part);
    }
  }

  abandon({ lower }: Interval): void {
    this.settled = Math.min(this.settled, lower);
  }
}
