import { sum } from '../base/doubles.js';
import { clamp, MARGIN } from '../base/interval.js';
import { allLabels, FAILED, type Label } from '../base/label.js';
import type { PoolRow, RowId, Size } from '../pool/pool.js';
import { contains, type Region } from '../pool/region.js';
import { classCountOf } from '../run/classes.js';
import type { Answered } from '../run/labels.js';
import type { RunContext } from '../run/strategy.js';
import { type Counted, type Draw, type RatioBound, RatioInterval } from '../stats/ratio-bound.js';
import type { Pair } from '../stats/stratum-means.js';

/** A part of the table whose size is known without a label. */
export interface Stratum extends Size {
  region: Region;
}

/** All that is fixed of a tally before its first draw. */
export interface Questionnaire {
  /** They part the table. */
  strata: readonly Stratum[];
  /** What a label counts as on a row, if not as itself, and how many such outcomes there are. */
  outcomes?: { count: number; of(row: PoolRow, label: Label, stratum: number): Label };
  delta: number;
  /** The draws that it is made for, and whether a larger budget may bring more. */
  draws: number;
  hasStages: boolean;
  /** The half-width at which its first stage is likely to end before that. */
  within?: number;
}

/** What a row adds to a ratio. A skip is null. */
export interface Ratio {
  covers?(stratum: number): boolean;
  of(stratum: number, outcome: Label | null): Pair;
  /** By default, a failed row might have had any class. */
  ifFailed?(stratum: number): Pair[];
  /** Whether a coarser grid will do. */
  isRough?: boolean;
}

/** A draw that has been answered, and the weight of its stratum that it stood for. */
export interface Drawn extends Counted {
  id: RowId;
  standsFor: number;
}

/** A grid has this many points for each root of a draw. A step is then a sixtieth of an interval, or a twentieth. */
const POINTS = { fine: 50, rough: 18, limits: [200, 3000] as [number, number] };
/** A stratum is closed once no more than this share of the table's weight is left of it, which the margin covers. */
const DUST = MARGIN / 100;
/** Where events are rare, a half-width takes about this many draws ÷ itself. */
const DRAWS_PER_WIDTH = 4;
/** A further stage is aimed at this many times the draws, or more. Shorter ones would each have too few. */
const STAGE_GROWTH = 2;

/** Bounds ratios on the whole table, from rows that are counted exactly and from draws. */
export class Tally {
  readonly drawn: Drawn[] = [];
  /** Every row that it has taken, in groups of like ones. */
  readonly counted: Counted[] = [];
  /** The weights of the other rows. */
  readonly open: number[];
  readonly outcomeCount: number;
  private readonly bounds: RatioBound[] = [];
  private readonly isWeighted: boolean;
  private readonly deadline: { draws: number; least: number; within?: number };

  constructor(
    private readonly context: Pick<RunContext, 'source' | 'settings'>,
    readonly questionnaire: Questionnaire,
  ) {
    this.open = questionnaire.strata.map(({ weight }) => weight);
    this.outcomeCount = questionnaire.outcomes?.count ?? classCountOf(context.settings);
    this.isWeighted = context.settings.weightColumn !== undefined;
    this.deadline = { draws: questionnaire.draws, least: 0, within: questionnaire.within };
  }

  /** Call it before the first row. `shares` are of the tally's δ, for the two ends. */
  measure({ covers = () => true, of, ifFailed, isRough }: Ratio, shares: readonly number[]): RatioInterval {
    const { strata, delta, hasStages, within = 0 } = this.questionnaire;
    const draws = Math.min(this.questionnaire.draws, within ** -2);
    const parts = strata.map((_, k) => {
      if (!covers(k)) return undefined;
      const classes = allLabels(this.outcomeCount).map((outcome) => of(k, outcome));
      return { pairs: [...classes, of(k, null)], ifFailed: ifFailed?.(k) ?? classes };
    });
    const hasFractions = parts.some((part) => part?.pairs.some(([a]) => !Number.isInteger(a)));
    const points = POINTS[isRough ? 'rough' : 'fine'] * Math.sqrt(hasStages ? STAGE_GROWTH * draws : draws);
    const interval = new RatioInterval(
      parts,
      strata.map(({ weight }) => weight),
      shares.map((share) => share * delta),
      {
        margin: this.isWeighted || hasFractions ? MARGIN * this.context.source.size.weight : 0,
        points: clamp(100 * Math.ceil(points / 100), POINTS.limits),
        hasStages,
      },
    );
    this.bounds.push(...interval.ends);
    return interval;
  }

  /** A guess at how many of its draws by the deadline will be of the rare kind that it is about, if there is one. */
  get expectedEvents(): number {
    return Infinity;
  }

  protected get expectedDraws(): number {
    const { within = 0 } = this.deadline;
    return Math.min(this.deadline.draws, Math.max(2 * this.drawn.length, DRAWS_PER_WIDTH / within));
  }

  /** Aims the stakes at so many more draws, or at a half-width. Past a deadline, that begins a new stage. */
  aimAt(more: number, within?: number): void {
    const { deadline, drawn } = this;
    if (more > 0 && drawn.length > 0 && (drawn.length >= deadline.draws || within !== deadline.within)) {
      for (const bound of this.bounds) bound.nextStage();
      deadline.least = STAGE_GROWTH * drawn.length;
    }
    deadline.draws = Math.max(deadline.least, drawn.length + more);
    deadline.within = within;
  }

  /** Takes rows that were chosen in any way. */
  count(rows: readonly Answered[]): void {
    const groups = new Map<string, Counted>();
    for (const row of rows) {
      const own = this.countedOf(row);
      const key = `${own.stratum} ${own.outcome}`;
      groups.set(key, { ...own, weight: own.weight + (groups.get(key)?.weight ?? 0) });
    }
    for (const group of groups.values()) {
      for (const bound of this.bounds) bound.count(group);
      this.note(group);
    }
  }

  /** Takes the first of the open rows by key ÷ their stratum's rate. */
  takeInKeyOrder(rows: readonly Answered[], rates = this.open.map(() => 1)): void {
    for (const row of rows) {
      const speeds = this.withoutDust(this.open).map((weight, k) => weight * rates[k]);
      this.takeAmong(speeds, row);
    }
  }

  /** Takes a sample that is uniform over rows, and not over weight. Only `exact` may have been counted before. */
  takeSample(sample: readonly Answered[], exact: readonly Answered[] = []): void {
    const rows = this.questionnaire.strata.map((stratum) => stratum.rows);
    for (const row of exact) rows[this.countedOf(row).stratum]--;
    for (const row of sample) {
      const { stratum } = this.countedOf(row);
      const inverse = this.open[stratum] > 0 ? (row.weight * rows[stratum]) / this.open[stratum] : 0;
      this.takeAmong(rows, row, this.isWeighted ? inverse : undefined);
      rows[stratum]--;
    }
  }

  /** Takes a draw that was made on these terms. */
  take(row: Answered, terms: Omit<Draw, keyof Counted>): void {
    const { drawn } = this;
    const draw = { ...terms, ...this.countedOf(row) };
    const { stratum, outcome, weight, inverse = 1, prospects } = draw;
    const { rows, weight: whole } = this.context.source.size;
    const toDeadline = this.deadline.draws - drawn.length;
    const left = Math.max(1, Math.min(toDeadline > 0 ? toDeadline : drawn.length / 2, (rows * sum(this.open)) / whole));
    for (const bound of this.bounds) bound.take(draw, { left, within: this.deadline.within });
    drawn.push({
      id: row.id,
      stratum,
      outcome,
      weight,
      standsFor: (inverse * this.open[stratum]) / prospects[stratum].chance,
    });
    this.note({ stratum, outcome, weight });
  }

  outcomeOf(row: PoolRow, label: Label, stratum: number): Label {
    return this.questionnaire.outcomes?.of(row, label, stratum) ?? label;
  }

  withoutDust(weights: readonly number[]): number[] {
    const least = this.isWeighted ? DUST * this.context.source.size.weight : 0;
    return weights.map((weight) => (weight > least ? weight : 0));
  }

  /** A row of a stratum that has only dust left is counted. */
  private takeAmong(speeds: readonly number[], row: Answered, inverse?: number): void {
    const speed = sum(speeds);
    if (speeds[this.countedOf(row).stratum] === 0) this.count([row]);
    else this.take(row, { prospects: speeds.map((own) => ({ chance: own / speed })), inverse });
  }

  private note(counted: Counted): void {
    this.counted.push(counted);
    this.open[counted.stratum] = Math.max(0, this.open[counted.stratum] - counted.weight);
  }

  private countedOf(row: Answered): Counted {
    const { label, weight, values } = row;
    const stratum = this.questionnaire.strata.findIndex(({ region }) => contains(region, values));
    const outcome =
      label === FAILED ? undefined : label === null ? this.outcomeCount : this.outcomeOf(row, label, stratum);
    return { stratum, outcome, weight };
  }
}
