import type { Reach } from '../../contract/promise.js';
import { Aim } from '../aim.js';
import type { Prospect } from './prospect.js';
import { frontierOf } from './survey.js';

/** The guide may be wrong by this factor in the odds of a mistake: where a walk starts, and whether it is worth trying. */
const DOUBT = { start: 3, hope: 0.3 };
/** Rungs are about this far apart in strain. They go past 1, as the guide may also be too gloomy. */
const STEP = 0.1;
const MOST_STRAIN = 3;
/** A rung must gain this share of the merit that there is, or of the bill, over the one before. */
const LEAST_GAIN = 0.005;
/** A further ladder, and a rule that is called much better, must gain this share. */
const WORTHWHILE = { ladder: 0.03, much: 0.5 };
/** A first rung should have this share of the merit in reach, or it risks the walk for little, and take this share of the labels. */
const START = { merit: 0.2, room: 0.4 };

/** The rules of one survey, and what the guide expects of testing them. It is fixed before any of their tests' keys. */
export class Ladder {
  /** By rising strain and merit. */
  readonly frontier: Prospect[];

  /** `held` is the rule that the run would return now. */
  constructor(
    private readonly prospects: readonly Prospect[],
    private readonly aim: Aim,
    readonly held: Prospect,
    private readonly delta: number,
  ) {
    this.frontier = frontierOf(prospects, aim);
  }

  draws(prospect: Prospect, doubt = 1): number {
    return this.aim.drawsToPass(prospect, this.delta, doubt);
  }

  /** The rule that seems best among those that `room` labels can prove. For deferring, the labels count too. */
  bestWithin(room: number, doubt = 1): Prospect | undefined {
    const { aim } = this;
    const costOf = (prospect: Prospect): number =>
      aim.kind === 'both'
        ? this.draws(prospect, doubt)
        : aim.defers
          ? this.billOf(prospect, doubt)
          : -aim.meritOf(prospect);
    return this.frontier
      .filter((prospect) => this.draws(prospect, doubt) <= room)
      .sort((a, b) => costOf(a) - costOf(b))[0];
  }

  /** The calls that a deferring rule would still take. */
  billOf(prospect: Prospect, doubt = 1): number {
    return this.draws(prospect, doubt) + prospect.rowsToAsk;
  }

  /** The calls that passing a deferring rung saves, with those of the rungs that it opens the way to. */
  worthOf(rungs: readonly Prospect[], position: number): number {
    const [rung, next = rung] = rungs.slice(position);
    const bills = rungs.slice(position).map((later) => this.billOf(later, DOUBT.hope) - this.draws(rung, DOUBT.hope));
    return (rungs[position - 1] ?? this.held).rowsToAsk - Math.min(next.rowsToAsk, ...bills.filter(Number.isFinite));
  }

  /** The rungs to test, in order. None if no test seems worth its labels. */
  rungs(room: number, isMet: boolean): Prospect[] {
    const { aim, held } = this;
    const hoped = this.bestWithin(room, isMet ? 1 : DOUBT.hope);
    if (!hoped) return [];
    if (aim.kind === 'both') return isMet ? [] : [hoped];
    const gain = aim.defers ? 1 - this.billOf(hoped, DOUBT.hope) / held.rowsToAsk : this.gainOver(held, hoped);
    if (!(gain > (isMet ? WORTHWHILE.ladder : LEAST_GAIN))) return [];
    const floor = aim.meritOf(held) + START.merit * (aim.meritOf(this.bestWithin(room) ?? hoped) - aim.meritOf(held));
    const useful = this.frontier.filter(
      (prospect) => aim.meritOf(prospect) >= floor && this.gainOver(held, prospect) > 0,
    );
    const first =
      useful.findLast((prospect) => this.draws(prospect, DOUBT.start) <= START.room * room) ??
      useful.find((prospect) => this.draws(prospect, DOUBT.hope) <= room) ??
      hoped;
    const rungs = [first];
    for (let last = first; ; rungs.push(last)) {
      const bolder = useful.filter(
        (next) => aim.strainOf(next) <= MOST_STRAIN && this.gainOver(last, next) > LEAST_GAIN,
      );
      if (bolder.length === 0) return rungs;
      last = bolder.findLast((next) => aim.strainOf(next) <= aim.strainOf(last) + STEP) ?? bolder[0];
    }
  }

  /** What would be within reach, if `room` more labels seem to buy much less than the class has to offer. */
  reach(room: number, spent: number, isMet: boolean): Reach | undefined {
    const { aim, held } = this;
    const hoped = this.bestWithin(room, DOUBT.hope);
    const expected = hoped && aim.meritOf(hoped) > aim.meritOf(held) ? hoped : held;
    const isMuchBetter = (prospect: Prospect): boolean =>
      aim.kind === 'both' ? !hoped && !isMet : this.gainOver(expected, prospect, true) > WORTHWHILE.much;
    const better = this.frontier.filter(isMuchBetter);
    const draws = Math.min(...better.map((prospect) => this.draws(prospect)));
    if (draws === Infinity && (isMet || this.rungs(room, isMet).length > 0)) return undefined;
    return {
      labels: draws < Infinity ? roughlyUp(spent + Math.max(room + 1, draws)) : null,
      target: this.weakerTarget(room, expected),
    };
  }

  /** What would have been within reach of a run that has ended without its promise. */
  outlook(budget: number, spent: number): Reach {
    const useful = this.frontier.filter(
      (prospect) => this.aim.kind === 'both' || this.gainOver(this.held, prospect) > 0.1,
    );
    const draws = Math.min(...useful.map((prospect) => this.draws(prospect)));
    return {
      labels: draws < Infinity ? roughlyUp(Math.max(1.5 * budget, spent + 1.5 * draws)) : null,
      target: this.weakerTarget(0.6 * budget, this.held),
    };
  }

  /** The share by which a rule's merit, or else its saving, is greater. */
  private gainOver(base: Prospect, next: Prospect, isOfMerit = false): number {
    const [before, after] = [base, next].map((prospect) => this.aim.meritOf(prospect));
    if (this.aim.defers) return (after - before) / (1 - before + (isOfMerit ? 0.1 : 1e-3));
    return (after - before) / Math.max(after, isOfMerit ? 0.2 : 0);
  }

  /** With both pledges, the recall gives way. */
  private weakerTarget(room: number, expected: Prospect): number | null {
    const { pledges } = this.aim;
    const last = pledges[pledges.length - 1];
    const targets =
      last.kind === 'error'
        ? [0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3].filter((target) => target > last.target)
        : [0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3].filter((target) => target < last.target);
    const isEnough = (target: number): boolean => {
      const aim = new Aim([...pledges.slice(0, -1), { ...last, target }]);
      const best = new Ladder(this.prospects, aim, this.held, this.delta).bestWithin(room);
      return best !== undefined && (aim.kind === 'both' || this.gainOver(expected, best, true) > WORTHWHILE.much);
    };
    return targets.find(isEnough) ?? null;
  }
}

function roughlyUp(labels: number): number {
  const unit = 10 ** Math.max(1, Math.floor(Math.log10(labels)) - 1);
  return Math.ceil(labels / unit) * unit;
}
