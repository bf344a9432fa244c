import type { Pledge, Reach } from '../../run/promise.js';
import type { Candidate } from './candidate.js';
import { Objective } from './candidate.js';
import { frontierOf } from './fit-candidates.js';

/** The guide may be wrong by this factor in the odds of a mistake: where a sequence starts, whether it is worth trying, and what is advised. */
const DOUBT = { start: 3, hope: 0.3, advice: 2 };
/** Tested candidates are about this far apart in risk. They go past 1, as the guide may also be too gloomy. */
const STEP = 0.1;
const MOST_RISK = 3;
/** A candidate must gain this share of the utility that there is, or of the bill, over the one before. */
const LEAST_GAIN = 0.005;
/** A further round, and a rule that is called much better, must gain this share. */
const WORTHWHILE = { round: 0.03, much: 0.5 };
/** A first candidate should have this share of the utility in reach, or it risks the sequence for little, and take this share of the labels. */
const START = { utility: 0.2, room: 0.4 };

/** A weaker target is worth naming if it allows at most this share of a fixed answer's mistakes. */
const NEARLY = 0.75;

/** The candidates of one fit, and what the guide expects of testing them. It is fixed before any of their tests' keys. */
export class Frontier {
  /** By rising risk and utility. */
  readonly points: Candidate[];

  /** `held` is the rule that the run would return now. */
  constructor(
    private readonly candidates: readonly Candidate[],
    private readonly objective: Objective,
    readonly held: Candidate,
    private readonly delta: number,
    /** Each class's share of the table, at a guess. */
    private readonly classShares: readonly number[],
  ) {
    this.points = frontierOf(candidates, objective);
  }

  /** The candidates that leave no row to the oracle. */
  get deciding(): Candidate[] {
    return this.candidates.filter(({ rowsToAsk }) => rowsToAsk === 0);
  }

  draws(candidate: Candidate, doubt = 1): number {
    return this.objective.drawsToPass(candidate, this.delta, doubt);
  }

  /** The rule that seems best among those that `room` labels can prove. For deferring, the labels count too. */
  bestWithin(room: number, doubt = 1): Candidate | undefined {
    const { objective } = this;
    const costOf = (candidate: Candidate): number =>
      objective.kind === 'both'
        ? this.draws(candidate, doubt)
        : objective.defers
          ? this.billOf(candidate, doubt)
          : -objective.utilityOf(candidate);
    return this.points
      .filter((candidate) => this.draws(candidate, doubt) <= room)
      .sort((a, b) => costOf(a) - costOf(b))[0];
  }

  /** The calls that a deferring rule would still take. */
  billOf(candidate: Candidate, doubt = 1): number {
    return this.draws(candidate, doubt) + candidate.rowsToAsk;
  }

  /** The calls that passing a deferring candidate saves, with those of the candidates that it opens the way to. */
  worthOf(sequence: readonly Candidate[], position: number): number {
    const [candidate, next = candidate] = sequence.slice(position);
    const bills = sequence
      .slice(position)
      .map((later) => this.billOf(later, DOUBT.hope) - this.draws(candidate, DOUBT.hope));
    return (sequence[position - 1] ?? this.held).rowsToAsk - Math.min(next.rowsToAsk, ...bills.filter(Number.isFinite));
  }

  /** The candidates to test, in order. None if no test seems worth its labels. */
  sequence(room: number, isMet: boolean): Candidate[] {
    const { objective, held } = this;
    const hoped = this.bestWithin(room, isMet ? 1 : DOUBT.hope);
    if (!hoped) return [];
    if (objective.kind === 'both') return isMet ? [] : [hoped];
    const gain = objective.defers ? 1 - this.billOf(hoped, DOUBT.hope) / held.rowsToAsk : this.gainOver(held, hoped);
    if (!(gain > (isMet ? WORTHWHILE.round : LEAST_GAIN))) return [];
    const floor =
      objective.utilityOf(held) +
      START.utility * (objective.utilityOf(this.bestWithin(room) ?? hoped) - objective.utilityOf(held));
    const useful = this.points.filter(
      (candidate) => objective.utilityOf(candidate) >= floor && this.gainOver(held, candidate) > 0,
    );
    const first =
      useful.findLast((candidate) => this.draws(candidate, DOUBT.start) <= START.room * room) ??
      useful.find((candidate) => this.draws(candidate, DOUBT.hope) <= room) ??
      hoped;
    const sequence = [first];
    for (let last = first; ; sequence.push(last)) {
      const bolder = useful.filter(
        (next) => objective.riskOf(next) <= MOST_RISK && this.gainOver(last, next) > LEAST_GAIN,
      );
      if (bolder.length === 0) return sequence;
      last = bolder.findLast((next) => objective.riskOf(next) <= objective.riskOf(last) + STEP) ?? bolder[0];
    }
  }

  /** What would be within reach, if `room` more labels seem to buy much less than the class has to offer. */
  reach(room: number, budget: number, spent: number, isMet: boolean): Reach | undefined {
    const { objective, held } = this;
    const hoped = this.bestWithin(room, DOUBT.hope);
    const expected = hoped && objective.utilityOf(hoped) > objective.utilityOf(held) ? hoped : held;
    const isMuchBetter = (candidate: Candidate): boolean =>
      objective.kind === 'both' ? !hoped && !isMet : this.gainOver(expected, candidate, true) > WORTHWHILE.much;
    const better = this.points.filter(isMuchBetter);
    const draws = Math.min(...better.map((candidate) => this.draws(candidate)));
    if (draws === Infinity && (isMet || this.sequence(room, isMet).length > 0)) return undefined;
    return {
      labels: budgetFor(draws, budget, spent),
      target: this.weakerTarget(room, expected),
    };
  }

  /** What would have been within reach of a run that has ended without its promise. */
  outlook(budget: number, spent: number): Reach {
    const useful = this.points.filter(
      (candidate) => this.objective.kind === 'both' || this.gainOver(this.held, candidate) > 0.1,
    );
    const draws = Math.min(...useful.map((candidate) => this.draws(candidate)));
    return {
      labels: budgetFor(draws, budget, spent),
      target: this.weakerTarget(0.6 * budget, this.held),
    };
  }

  /** The share by which a rule's utility, or else its saving, is greater. */
  private gainOver(base: Candidate, next: Candidate, isOfUtility = false): number {
    const [before, after] = [base, next].map((candidate) => this.objective.utilityOf(candidate));
    if (this.objective.defers) return (after - before) / (1 - before + (isOfUtility ? 0.1 : 1e-3));
    return (after - before) / Math.max(after, isOfUtility ? 0.2 : 0);
  }

  /** With both pledges, the recall gives way. */
  private weakerTarget(room: number, expected: Candidate): number | null {
    const { pledges } = this.objective;
    const last = pledges[pledges.length - 1];
    const targets =
      last.kind === 'error'
        ? [0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3].filter((target) => target > last.target)
        : [0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3].filter((target) => target < last.target);
    // Of two pledges, a rule that errs towards one has more room for the other. So they share the doubt.
    const doubt = DOUBT.advice ** (1 / pledges.length);
    const isEnough = (target: number): boolean => {
      const objective = new Objective([...pledges.slice(0, -1), { ...last, target }]);
      const best = new Frontier(this.candidates, objective, this.held, this.delta, this.classShares).bestWithin(
        room,
        doubt,
      );
      return best !== undefined && (objective.kind === 'both' || this.gainOver(expected, best, true) > WORTHWHILE.much);
    };
    return targets.find((target) => !this.isTrivial({ ...last, target }) && isEnough(target)) ?? null;
  }

  /** Whether a fixed answer keeps the pledge, or nearly. */
  private isTrivial({ kind, target }: Pledge): boolean {
    const { classShares } = this;
    const ofFixedAnswer = { precision: 1 - classShares[1], error: 1 - Math.max(...classShares), recall: Infinity }[
      kind
    ];
    return (kind === 'error' ? target : 1 - target) > NEARLY * ofFixedAnswer;
  }
}

/** Advice must hold when it is followed, so it leaves room for further learning, and for a guide that is too hopeful. */
function budgetFor(draws: number, budget: number, spent: number): number | null {
  if (draws === Infinity) return null;
  const labels = Math.max(1.5 * budget, spent + 2 * draws);
  const unit = 10 ** Math.max(1, Math.floor(Math.log10(labels)) - 1);
  return Math.ceil(labels / unit) * unit;
}
