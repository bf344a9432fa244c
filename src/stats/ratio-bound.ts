// A ratio A/B is above r if the total of a − r·b is above 0. This bets on that for each r of a grid.

import { sum } from '../base/doubles.js';
import { clamp, type Interval, LAST_DIGITS, meet } from '../base/interval.js';
import { stageShare } from './shares.js';
import { type Pair, StratumMeans } from './stratum-means.js';

/** One stratum's part in a ratio. */
export interface Part {
  /** By outcome. */
  pairs: readonly Pair[];
  /** What a row that the oracle fails on might have added. */
  ifFailed: readonly Pair[];
}

/** A stratum before a draw: the chance that the draw is from it, and a guide's guess at its outcomes' shares. */
export interface Prospect {
  chance: number;
  centre?: readonly number[];
}

/** An answered row. A failed one has no outcome. */
export interface Counted {
  stratum: number;
  outcome: number | undefined;
  weight: number;
}

export interface Draw extends Counted {
  prospects: readonly Prospect[];
  /** Its share of the stratum's open weight ÷ its chance of being drawn from there. Absent if rows are drawn by their weight. */
  inverse?: number;
  /** Only if a guide chose it. Added to `inverse` times the row's own outcome, `correction` leaves the mean unchanged. */
  guided?: Guidance & { correction: readonly number[] };
}

/**
 * Fixed before a draw: `even` of each row's chance is even, and the guide's mean chances in the batch are within `drift` of
 * its centre, in total variation.
 */
export interface Guidance {
  even: number;
  drift: number;
}

/** What the stakes are made for. Nothing proven rests on it. */
export interface Aim {
  /** The draws until the budget ends, this one included. */
  left: number;
  /** The half-width that is wanted. */
  within?: number;
}

/** What a bound is made for. It is fixed before the first draw. */
export interface Terms {
  /** Covers the rounding in sums of weights. */
  margin: number;
  /** The points of its grid. */
  points: number;
  /** Whether it may have to go on past its deadline. */
  hasStages: boolean;
}

const grids = new Map<number, Float64Array>();
const MOST_RISKED = 0.97;
/** No stake is put on a ratio that is this many standard errors above what the draws suggest. */
const HOPELESS = 2.5;
/** The next stage's capital is played as if that ended this many times as late. */
const NEXT_STAGE = 2;
/** Without a deadline, a bet aims at this share of the draws that Kelly's stake would need, and at least this share more. */
const OPEN_ENDED = { share: 0.8, more: 0.6 };

/** An estimate of the two totals whose mean is true: its value, and the least that it might have had at r = 0 and r = 1. */
interface Estimate {
  value: Pair;
  floor: Pair;
  /** The same for a row that counts once. Stakes are made for that, and limited by the floor. */
  usualFloor: Pair;
  spread: Spread;
}

/** How far estimates have been from their centres. Later ones count more, as the guide gets better. */
class Spread {
  private readonly sums = { aa: 0, ab: 0, bb: 0, weight: 0, count: 0 };

  add(a: number, b: number): void {
    const { sums } = this;
    const weight = ++sums.count;
    sums.aa += weight * a * a;
    sums.ab += weight * a * b;
    sums.bb += weight * b * b;
    sums.weight += weight;
  }

  /** Of a − r·b, as if one more draw had been `usual` off. */
  varianceAt(r: number, usual: number): number {
    const { aa, ab, bb, weight, count } = this.sums;
    return Math.max(0, (aa - 2 * r * ab + r * r * bb) / (weight || 1)) + usual ** 2 / (count + 2);
  }
}

/**
 * With probability 1 − δ, at all times at once, the ratio is at least `low`. Each draw's estimate has the true totals as its
 * mean, so at the least r of the grid that is not below the ratio, each capital is a non-negative supermartingale.
 */
export class RatioBound {
  /** The first point of the grid that is not ruled out. */
  private first = 0;
  private stage = 0;
  /** The logarithms, for this stage and the next. */
  private capitals: Float64Array[];
  private readonly grid: Float64Array;
  private readonly margin: number;
  private draws = 0;
  private readonly counted = [0, 0];
  private readonly open: number[];
  private readonly worst: Pair[];
  private readonly spreads = { plain: new Spread(), guided: new Spread() };
  /** Their quotient is the part of the guide's correction that would have lowered the variance most. */
  private readonly trust = { helped: 0, moved: 0 };
  private readonly means: StratumMeans;
  private readonly mean = { a: 0, b: 0, weight: 0 };
  private readonly whole: number;

  /** A stratum without a part is outside the ratio. */
  constructor(
    private readonly parts: readonly (Part | undefined)[],
    weights: readonly number[],
    private readonly delta: number,
    { margin, points, hasStages }: Terms,
  ) {
    this.margin = margin;
    this.grid = gridOf(points);
    this.capitals = Array.from({ length: hasStages ? 2 : 1 }, () => new Float64Array(points));
    this.means = new StratumMeans(parts.map((part) => part?.pairs ?? []));
    this.open = weights.map((weight, k) => (parts[k] ? weight : 0));
    this.whole = sum(this.open);
    // a − r·b is linear in r, so no outcome is below the line through the least values at r = 0 and r = 1.
    this.worst = parts.map((part) => {
      const all = part ? [...part.pairs, ...part.ifFailed] : [[0, 0]];
      const [atZero, atOne] = [0, 1].map((r) => Math.min(...all.map(([a, b]) => a - r * b)));
      return [atZero, atZero - atOne];
    });
  }

  get low(): number {
    const [a, b] = this.certain;
    return Math.max(a / b, this.grid[this.first - 1] ?? 0);
  }

  /** Counting alone shows the ratio to be at least their quotient. */
  get certain(): Pair {
    const [a, b] = this.totalsIf((k) => this.worst[k]);
    return a > this.margin ? [a - this.margin, b + this.margin] : [0, 1];
  }

  get isExhausted(): boolean {
    return sum(this.open) <= this.margin;
  }

  /** Unbiased guesses at the two totals. Undefined before any draw. */
  get guess(): Pair | undefined {
    const { a, b, weight } = this.mean;
    return weight > 0 ? [a / weight, b / weight] : undefined;
  }

  /** Bets that were aimed at a budget's end may be broke after it, so a larger budget goes on with the next capital. */
  nextStage(): void {
    this.stage++;
    this.capitals = [this.capitals[1], new Float64Array(this.grid.length)];
  }

  /** Takes a row that was chosen in any way. */
  count({ stratum, outcome, weight }: Counted): void {
    if (!this.parts[stratum]) return;
    const pair = this.pairOf(stratum, outcome);
    for (const side of [0, 1]) this.counted[side] += weight * pair[side];
    this.open[stratum] = Math.max(0, this.open[stratum] - weight);
  }

  take(draw: Draw, aim: Aim): void {
    const { parts, mean } = this;
    if (!parts[draw.stratum]) return;
    // Draws that cannot reach all of its rows say nothing of the others.
    if (draw.prospects.some(({ chance }, k) => chance === 0 && this.open[k] > this.margin)) {
      this.count(draw);
      return;
    }
    const share = sum(draw.prospects.map(({ chance }, k) => (parts[k] ? chance : 0)));
    const { centre, estimates, added } = this.estimatesFrom(draw, share);
    const [a, b] = this.guess ?? centre;
    if (this.delta > 0) this.bet(estimates, [a, b], { ...aim, left: Math.max(1, aim.left * share) });
    for (const { value, spread } of estimates) spread.add(value[0] - centre[0], value[1] - centre[1]);
    const weight = Math.sqrt(++this.draws);
    const { value } = estimates.at(-1) as Estimate;
    Object.assign(mean, { a: mean.a + weight * value[0], b: mean.b + weight * value[1], weight: mean.weight + weight });
    if (added) {
      const scoreOf = (pair: Pair): number => pair[0] - (b > 0 ? clamp(a / b, [0, 1]) : 0) * pair[1];
      // Later draws count for far more, as the guide gets better.
      this.trust.helped -= this.draws ** 2 * scoreOf(added) * (scoreOf(estimates[0].value) - scoreOf(centre));
      this.trust.moved += this.draws ** 2 * scoreOf(added) ** 2;
    }
    this.means.take(draw.stratum, this.pairOf(draw.stratum, draw.outcome), draw.inverse ?? 1);
    this.count(draw);
  }

  private pairOf(stratum: number, outcome: number | undefined): Pair {
    return outcome === undefined ? this.worst[stratum] : (this.parts[stratum] as Part).pairs[outcome];
  }

  private totalsIf(pairOf: (stratum: number) => Pair): Pair {
    let [a, b] = this.counted;
    for (const [k, open] of this.open.entries()) {
      if (open === 0) continue;
      const pair = pairOf(k);
      a += open * pair[0];
      b += open * pair[1];
    }
    return [a, b];
  }

  /**
   * The first takes each stratum to be like its earlier draws. It has the higher floor, and so allows the high stakes that a
   * rare kind of row needs. The second adds as much of the guide's correction as has helped so far.
   */
  private estimatesFrom(
    { prospects, stratum, outcome, inverse, guided }: Draw,
    share: number,
  ): { centre: Pair; estimates: Estimate[]; added?: Pair } {
    const { parts, worst, spreads, trust } = this;
    const levers = prospects.map(({ chance }, k) => (chance > 0 ? (this.open[k] * share) / chance : 0));
    const [own, lever, times] = [this.pairOf(stratum, outcome), levers[stratum], inverse ?? 1];
    const pairBy = (of: (side: number) => number): Pair => [of(0), of(1)];
    const at = (r: number, [a, b]: Pair): number => a - r * b;
    const floorOf = (base: Pair, fallOf: (r: number, k: number) => number): Pair =>
      pairBy((r) => at(r, base) - Math.max(...parts.map((part, k) => (part ? levers[k] * fallOf(r, k) : 0))));
    const means = this.means.all;
    const centre = this.totalsIf((k) => means[k]);
    // If a row may count any number of times, only a rise from the worst case has a floor.
    const from = inverse !== undefined && !guided ? worst : means;
    const base = this.totalsIf((k) => from[k]);
    const plain = {
      value: pairBy((side) => base[side] + lever * times * (own[side] - from[stratum][side])),
      floor: floorOf(base, (r, k) => (at(r, from[k]) - at(r, worst[k])) / (guided?.even ?? 1)),
      usualFloor: floorOf(base, (r, k) => at(r, from[k]) - at(r, worst[k])),
      spread: spreads.plain,
    };
    if (!guided) return { centre, estimates: [plain] };
    const foreseen = prospects.map((prospect, k) => meanOf(parts[k], prospect.centre));
    const [total, correction] = [this.totalsIf((k) => foreseen[k]), meanOf(parts[stratum], guided.correction)];
    const added = pairBy(
      (side) =>
        total[side] + lever * (times * own[side] + correction[side] - foreseen[stratum][side]) - plain.value[side],
    );
    const floor = floorOf(total, (r, k) => {
      const best = Math.max(...(parts[k] as Part).pairs.map((pair) => at(r, pair)));
      return (1 / guided.even + guided.drift) * (best - at(r, worst[k]));
    });
    const part = trust.moved > 0 ? clamp(trust.helped / trust.moved, [0, 1]) : 0.5;
    const blended = {
      value: pairBy((side) => plain.value[side] + part * added[side]),
      floor: pairBy((r) => (1 - part) * plain.floor[r] + part * floor[r]),
      usualFloor: plain.usualFloor,
      spread: spreads.guided,
    };
    return { centre, estimates: [plain, blended], added };
  }

  /** A stake may depend on all of an estimate but its value. */
  private bet(estimates: readonly Estimate[], [a, b]: Pair, { left, within }: Aim): void {
    const { draws, capitals, margin, whole, grid } = this;
    const goals = capitals.map(
      (_, i) => -Math.log(this.delta * (capitals.length > 1 ? stageShare(this.stage + i) : 1)),
    );
    const usual = 0.3 * Math.min(whole, Math.max(b, whole / 20));
    const perVariance = within ? (OPEN_ENDED.share * 2 * goals[0]) / (within * Math.max(b, margin)) ** 2 : Infinity;
    const { length } = estimates;
    const [greatest, depths, rises, totals] = [0, 1, 2, 3].map(() => new Float64Array(length));
    for (let point = this.first; point < grid.length; point++) {
      const r = grid[point];
      const gap = a - r * b;
      const lead = Math.max(0, gap);
      let least = Infinity;
      for (let e = 0; e < length; e++) {
        const { value, floor, usualFloor, spread } = estimates[e];
        const variance = spread.varianceAt(r, usual);
        greatest[e] = MOST_RISKED / Math.max(margin - ((1 - r) * floor[0] + r * floor[1]), whole * 1e-6);
        depths[e] = Math.max(-((1 - r) * usualFloor[0] + r * usualFloor[1]), whole * 1e-6);
        // The stake is for an estimate of this mean and variance that either falls to its floor, or rises so far.
        rises[e] = variance / (depths[e] + lead) + lead;
        totals[e] = value[0] - r * value[1] - margin;
        least = Math.min(least, variance + gap * gap);
      }
      if (gap < 0 && gap * gap * draws > HOPELESS * HOPELESS * least) break;
      const toEnd = Math.min(left, Math.max(perVariance * least - draws, OPEN_ENDED.more * draws, 1));
      for (let i = 0; i < capitals.length; i++) {
        const [nats, time] = [goals[i] - capitals[i][point], i === 0 ? toEnd : NEXT_STAGE * (draws + toEnd) - draws];
        // For a normal estimate, the best stake is this ÷ its standard deviation.
        const pace = Math.sqrt((2 * nats) / time);
        let gain = 0;
        // Of the estimates, that one serves which would find out the least total in time.
        for (let e = 0, found = Infinity; e < length && pace > 0; e++) {
          const stake = Math.min(greatest[e], riskedFor(pace, rises[e] / depths[e], nats / time) / depths[e]);
          const own = (pace * pace) / stake + stake * rises[e] * depths[e];
          if (!(own < found)) continue;
          found = own;
          gain = stake * totals[e];
        }
        capitals[i][point] += Math.log1p(gain);
      }
    }
    while (capitals.some((logs, i) => logs[this.first] >= goals[i])) this.first++;
  }
}

function meanOf(part: Part | undefined, shares: readonly number[] = []): Pair {
  let [a, b] = [0, 0];
  for (let i = 0; part && i < shares.length; i++) {
    a += shares[i] * part.pairs[i][0];
    b += shares[i] * part.pairs[i][1];
  }
  return [a, b];
}

/**
 * The share of the capital to risk at that pace, to second order, if an estimate rises `odds` times as far as it falls. It is
 * never so low that rising at every draw would gain less than `perDraw`.
 */
function riskedFor(pace: number, odds: number, perDraw: number): number {
  const share = Math.min(1.5, pace / Math.sqrt(odds));
  return Math.max(share * (1 - (share * (1 - odds)) / 6), (1.1 * perDraw) / odds);
}

/** Evenly spaced in the angle whose sine is √r, as an interval's width is. */
function gridOf(points: number): Float64Array {
  const grid = grids.get(points) ?? new Float64Array(points).map((_, i) => Math.sin((Math.PI / 2) * (i / points)) ** 2);
  grids.set(points, grid);
  return grid;
}

/** Both ends. The upper is the lower end of the rest of the bottom. */
export class RatioInterval {
  readonly ends: readonly [RatioBound, RatioBound];

  constructor(
    parts: readonly (Part | undefined)[],
    weights: readonly number[],
    deltas: readonly number[],
    terms: Terms,
  ) {
    const rest = (pairs: readonly Pair[]): Pair[] => pairs.map(([a, b]) => [b - a, b]);
    const others = parts.map((part) => part && { pairs: rest(part.pairs), ifFailed: rest(part.ifFailed) });
    this.ends = [new RatioBound(parts, weights, deltas[0], terms), new RatioBound(others, weights, deltas[1], terms)];
  }

  get interval(): Interval {
    const [[hits, all], [others, most]] = this.ends.map(({ certain }) => certain);
    // A quotient of counts is as exact as a number can be.
    return meet(
      [hits / all, (most - others) / most],
      [this.ends[0].low - LAST_DIGITS, 1 - this.ends[1].low + LAST_DIGITS],
    );
  }

  /** Half a row of each kind joins the `rows` behind it. A failed row counts as the `worse` end has it. */
  guessFrom(rows: number, worse: 0 | 1): number | null {
    const [a, b] = this.ends[worse].guess ?? [0, 0];
    const [low, high] = this.interval;
    if (high - low <= 1e-6 || (this.ends[0].isExhausted && high - low < 1)) return [low, high][worse];
    if (!(b > 0) || rows === 0) return null;
    const ratio = clamp(worse === 0 ? a / b : 1 - a / b, [0, 1]);
    return clamp((ratio * rows + 0.5) / (rows + 1), [low, high]);
  }
}
