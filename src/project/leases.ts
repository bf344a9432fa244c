import type { Question } from '../contract/method.js';
import type { RowId } from '../pool/pool.js';

export interface Lease extends Question {
  /** Whether its holder had put it off. */
  isBack: boolean;
  isSecond: boolean;
}

/** Who is at work, and on which row. Someone who is not heard from for a while is taken to have left. */
export class Leases {
  private readonly people = new Map<string, { lease?: Lease; timer: ReturnType<typeof setTimeout> }>();

  constructor(
    private readonly seconds: number,
    private readonly onLapse: () => void,
  ) {}

  get active(): string[] {
    return [...this.people.keys()];
  }

  of(who: string): Lease | undefined {
    return this.people.get(who)?.lease;
  }

  rows(): Set<RowId | undefined> {
    return new Set(Array.from(this.people.values(), ({ lease }) => lease?.id));
  }

  /** Replaces what `who` held, and starts their time anew. */
  set(who: string, lease: Lease | undefined): void {
    this.leave(who);
    const lapse = (): void => {
      this.leave(who);
      this.onLapse();
    };
    this.people.set(who, { lease, timer: setTimeout(lapse, 1000 * this.seconds).unref() });
  }

  leave(who: string): void {
    clearTimeout(this.people.get(who)?.timer);
    this.people.delete(who);
  }
}
