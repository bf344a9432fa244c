import { sum, weightOf } from '../base/doubles.js';
import { LEAST_EVENTS } from '../base/figures.js';
import { type Interval, LAST_DIGITS } from '../base/interval.js';
import { type AnswerLabel, allLabels, FAILED, type Label } from '../base/label.js';
import type { RowSource } from '../pool/bins.js';
import type { PoolRow } from '../pool/pool.js';
import { boxesOf, WHOLE_TABLE } from '../pool/region.js';
import { classCountOf, penaltiesOf } from '../run/classes.js';
import { hasCosts } from '../run/options.js';
import type { Checked } from '../run/statement.js';
import type { RunContext } from '../run/strategy.js';
import type { Counted, RatioInterval } from '../stats/ratio-bound.js';
import { RATE_SHARES } from '../stats/shares.js';
import type { Pair } from '../stats/stratum-means.js';
import { ASK, countsAgainst, hasAsk, labelsOf, predictionFor, type Rule } from '../tree/rule.js';
import type { Measure } from './measure.js';
import { type Questionnaire, type Ratio, type Stratum, Tally } from './tally.js';

/** For a rule's survey, so that a prediction which is seldom made is still measured. */
export const EVEN_SHARE = 0.42;

/** Until it has made a few mistakes a rule is taken to make hardly any, as if so many checks had found none. */
const CLEAN_START = 20;

const MOST_LEAN = 2;

/** Rows to which a rule gives only these predictions. */
export interface CalledStratum extends Stratum {
  calls: readonly Label[];
}

export interface RuleTerms extends Omit<Questionnaire, 'outcomes' | 'strata'> {
  strata: readonly CalledStratum[];
  /** Which rates matter most. Costs and deferring come first. */
  emphasis: keyof typeof RATE_SHARES;
  /** Whether to bound the loss for each row of the table too, with half of the δ for its lower end. */
  isPerRowToo?: boolean;
}

type ClassRates = { own: Label } & Record<'precision' | 'recall' | 'fixed', RatioInterval>;

interface ClassMeasure {
  proven: { precision: Interval | null; recall: Interval };
  guessed: Record<'precision' | 'recall', number | null>;
  evidence: Record<'precision' | 'recall', Checked>;
}

interface Cell {
  call: Label;
  label: AnswerLabel;
}

/** One stratum for each class, and for `ask` if the rule has it. Asked for together, the sizes take one scan of a database. */
export async function strataOf(rule: Rule, source: RowSource, classCount: number): Promise<CalledStratum[]> {
  return Promise.all(
    [...allLabels(classCount), ...(hasAsk(rule) ? [ASK] : [])].map(async (call) => {
      const region = { ...WHOLE_TABLE, yes: boxesOf(rule, call) };
      const size =
        region.yes.length === 0
          ? { rows: 0, weight: 0 }
          : typeof rule === 'number'
            ? source.size
            : await source.measure(region);
      return { ...size, region, calls: [call] };
    }),
  );
}

/** One stratum for all, which takes no scan. */
export function wholeStratumOf(rule: Rule, source: RowSource): CalledStratum[] {
  return [{ ...source.size, region: WHOLE_TABLE, calls: [...new Set(labelsOf(rule))] }];
}

/** A fixed rule's rates, each among the rows that can be labelled. An outcome is a prediction with a label. */
export class RuleTally extends Tally {
  readonly strata: readonly CalledStratum[];
  private readonly penalties: readonly number[];
  private readonly seen: Checked = { rows: 0, wrong: 0 };
  private readonly losses: { error: RatioInterval; cost?: RatioInterval };
  private readonly lossesPerRow: RuleTally['losses'] | undefined;
  private readonly classes: ClassRates[];

  constructor(context: Pick<RunContext, 'source' | 'settings'>, rule: Rule, terms: RuleTerms) {
    const { settings } = context;
    const { strata, emphasis, isPerRowToo } = terms;
    const classCount = classCountOf(settings);
    const outcomes = {
      count: classCount * Math.max(...strata.map(({ calls }) => calls.length)),
      of: (row: PoolRow, label: Label, k: number) =>
        classCount * strata[k].calls.indexOf(predictionFor(rule, row)) + label,
    };
    super(context, { ...terms, outcomes });
    this.strata = strata;
    this.penalties = penaltiesOf(settings);
    const defers = emphasis === 'deferring' || hasAsk(rule);
    const shares = RATE_SHARES[defers ? 'deferring' : hasCosts(settings) ? 'withCosts' : emphasis];
    const greatest = Math.max(...this.penalties);
    const lossesOf = (skip: Pair, [low, high]: Interval): RuleTally['losses'] => {
      const measured = (lossOf: (label: Label) => number, ends: Interval): RatioInterval => {
        const ratio = this.ratioOf((call, label) => [countsAgainst(call, label) ? lossOf(label) : 0, 1], skip);
        // A deferred row that the oracle fails on gets no answer, which is a mistake too.
        const ifFailed = (k: number): Pair[] => [
          ...allLabels(this.outcomeCount).map((outcome) => ratio.of(k, outcome)),
          [Number(strata[k].calls.includes(ASK)), 1],
        ];
        return this.measure({ ...ratio, ifFailed }, [low * ends[0], high * ends[1]]);
      };
      const cost = hasCosts(settings) ? measured((label) => this.penalties[label] / greatest, shares.cost) : undefined;
      return { error: measured(() => 1, shares.error), cost };
    };
    this.losses = lossesOf([0, 0], [isPerRowToo ? 0.5 : 1, 1]);
    this.lossesPerRow = isPerRowToo ? lossesOf([0, 1], [0.5, 0]) : undefined;
    // Of two classes only the second has rates, and a rule that defers has none.
    const measured = defers ? [] : allLabels(classCount).slice(classCount === 2 ? 1 : 0);
    const rate = (name: keyof typeof shares, ratio: Ratio): RatioInterval =>
      this.measure(
        { ...ratio, isRough: true },
        shares[name].map((share) => share / measured.length),
      );
    this.classes = measured.map((own) => ({
      own,
      precision: rate('precision', {
        ...this.ratioOf((call, label) => (call === own ? [Number(label === own), 1] : [0, 0])),
        covers: (k) => strata[k].calls.includes(own),
      }),
      recall: rate(
        'recall',
        this.ratioOf((call, label) => (label === own ? [Number(call === own), 1] : [0, 0])),
      ),
      // What always giving this class would get wrong. Of two, the baseline is the other.
      fixed: rate(
        'baseline',
        this.ratioOf((_, label) => [Number((label === own) === (classCount === 2)), 1]),
      ),
    }));
  }

  /** Mistakes. */
  override get expectedEvents(): number {
    const { drawn, seen } = this;
    for (; seen.rows < drawn.length; seen.rows++) {
      const { call, label } = this.cellOf(drawn[seen.rows]);
      seen.wrong += Number(countsAgainst(call, label));
    }
    return (seen.wrong / (seen.rows + CLEAN_START)) * this.expectedDraws;
  }

  /** What is proven now, and the best guesses. */
  get measured(): Measure {
    const { losses, lossesPerRow, classes } = this;
    const greatest = Math.max(...this.penalties);
    const ratesOf = ({ error, cost }: RuleTally['losses']): Pick<Measure['rates'], 'errorRate' | 'costRate'> => {
      const [low, high] = cost?.interval.map((end) => end * greatest) ?? [];
      return {
        errorRate: error.interval,
        ...(cost && { costRate: [low * (1 - LAST_DIGITS), Math.min(greatest, high * (1 + LAST_DIGITS))] }),
      };
    };
    const cells = this.drawn.map((row) => this.cellOf(row)).filter(({ label }) => label !== null);
    const all = checkedIn(cells);
    const isMany = classes.length > 1;
    const byClass = classes.map((own) => this.measureOf(own, cells));
    const leastOf = (ends: readonly (number | null)[]): number => Math.min(1, ...ends.map((end) => end ?? 1));
    const fixedGuesses = classes.map(({ fixed }) => fixed.guessFrom(all.rows, 0));
    const [errorGuess, costGuess] = [losses.error, losses.cost].map((loss) => loss?.guessFrom(all.rows, 1) ?? null);
    const guesses = {
      errorRate: errorGuess,
      ...((!isMany && byClass[0]?.guessed) || { precision: null, recall: null }),
    };
    const evidence = Object.entries({ errorRate: all, ...(!isMany && byClass[0]?.evidence) }).filter(
      ([name, { rows }]) => rows > 0 && guesses[name as keyof typeof guesses] !== null,
    );
    return {
      rates: {
        ...ratesOf(losses),
        ...(isMany ? { classes: byClass.map(({ proven }) => proven) } : byClass[0]?.proven),
      },
      ...(lossesPerRow && { perRow: ratesOf(lossesPerRow) }),
      estimate: {
        ...guesses,
        ...(losses.cost && { costRate: costGuess && costGuess * greatest }),
        ...(isMany && {
          classes: byClass.map(({ guessed }) => guessed),
          confusion: errorGuess === null ? null : this.confusion,
        }),
        ...(evidence.length > 0 &&
          this.withoutDust(this.open).some(Boolean) && { evidence: Object.fromEntries(evidence) }),
      },
      baseline: {
        estimate: fixedGuesses.some((guess) => guess !== null) ? leastOf(fixedGuesses) : null,
        errorRate:
          classes.length > 0
            ? ([0, 1].map((end) => leastOf(classes.map(({ fixed }) => fixed.interval[end]))) as Interval)
            : [0, 1],
      },
      checked: this.drawn.map(({ id }) => id),
    };
  }

  private measureOf({ own, precision, recall }: ClassRates, cells: readonly Cell[]): ClassMeasure {
    const isGiven = this.strata.some(({ calls, weight }) => weight > 0 && calls.includes(own));
    const called = checkedIn(cells.filter(({ call }) => call === own));
    const belonging = checkedIn(cells.filter(({ call, label }) => label === own || (label === FAILED && call !== own)));
    const { rows, wrong } = belonging;
    const lean = this.leanTo(own);
    return {
      // Of many classes, one that the rule never gives is never found.
      proven: {
        precision: isGiven ? precision.interval : null,
        recall: isGiven || this.classes.length === 1 ? recall.interval : [0, 0],
      },
      guessed: {
        precision: isGiven ? precision.guessFrom(called.rows, 0) : null,
        recall: recall.guessFrom(wrong + (rows - wrong) / lean, 0),
      },
      // Finds come easily where most draws are rows that are called so. Then their count alone would flatter.
      evidence: { precision: called, recall: lean > MOST_LEAN && wrong < LEAST_EVENTS ? checkedIn([]) : belonging },
    };
  }

  /** By true class and then by prediction. The answered rows count for themselves, and a stratum's others are like its draws. */
  private get confusion(): number[][] {
    const cells = this.penalties.map(() => this.penalties.map(() => 0));
    const stoodFor = this.strata.map((_, k) => sum(this.drawn.map((row) => (row.stratum === k ? row.standsFor : 0))));
    const others = this.drawn.map((row) => ({
      ...row,
      weight: (this.open[row.stratum] * row.standsFor) / (stoodFor[row.stratum] || 1),
    }));
    let labelled = sum(this.open.filter((_, k) => stoodFor[k] === 0));
    for (const row of [...this.counted, ...others]) {
      const { call, label } = this.cellOf(row);
      if (label !== null) labelled += row.weight;
      if (typeof label === 'number') cells[label][call] += row.weight;
    }
    return cells.map((row) => row.map((weight) => weight / (labelled || 1)));
  }

  /** How many times as densely as the others the rows with this prediction have been drawn, if more so. */
  private leanTo(own: Label): number {
    const [inside, outside] = [true, false].map((is) => {
      const isAmong = (k: number): boolean => this.strata[k].calls.every((call) => call === own) === is;
      return (
        (this.drawn.filter(({ stratum }) => isAmong(stratum)).length + 1) /
        weightOf(this.strata.filter((_, k) => isAmong(k)))
      );
    });
    return inside < Infinity ? Math.max(1, inside / outside) : 1;
  }

  /** A failed row's outcome does not tell its prediction. */
  private cellOf({ stratum, outcome }: Omit<Counted, 'weight'>): Cell {
    const { calls } = this.strata[stratum];
    const { length } = this.penalties;
    if (outcome === undefined || outcome === this.outcomeCount)
      return { call: calls[0], label: outcome === undefined ? FAILED : null };
    return { call: calls[Math.floor(outcome / length)] ?? calls[0], label: outcome % length };
  }

  private ratioOf(pairOf: (call: Label, label: Label) => Pair, skip: Pair = [0, 0]): Ratio {
    return {
      of: (stratum, outcome) => {
        if (outcome === null) return skip;
        const { call, label } = this.cellOf({ stratum, outcome });
        return pairOf(call, label as Label);
      },
    };
  }
}

function checkedIn(cells: readonly Cell[]): Checked {
  return { rows: cells.length, wrong: cells.filter(({ call, label }) => countsAgainst(call, label)).length };
}
