import { sum, weightOf } from '../../base/doubles.js';
import { clamp } from '../../base/interval.js';
import { type AnswerLabel, FAILED, type Label } from '../../base/label.js';
import type { Chances } from '../../guide/classifier.js';
import type { Sample, Size } from '../../pool/pool.js';
import type { Answered } from '../../run/labels.js';
import type { Pledge, Rung } from '../../run/promise.js';
import { drawsToPass, type Position, paidDraws, type Unread, withMistakesTimes, withRates } from '../../stats/odds.js';
import { ASK, applyRule, countsAgainst, predictionFor, type Rule } from '../../tree/rule.js';
import { BAND_COUNT, type RiskBands } from './risk-bands.js';
import { groupsOf, scoreOf } from './scores.js';

/** The table as the guide sees it. */
export interface Forecast {
  size: Size;
  sample: Sample;
  /** The weight and the rows without an answer that each row of the sample stands for. 0 if it has one. */
  weights: Float64Array;
  rows: Float64Array;
  chances: Chances;
  answers: readonly Answered[];
  bands: RiskBands;
  /** The rows with keys below this cost nothing. */
  freeUpTo: number;
}

/** Among the rows without an answer. */
export function classSharesOf({ chances, weights }: Forecast): number[] {
  return chances.map((own) => sum(own.map((chance, row) => chance * weights[row])) / sum(weights));
}

/** The rows with one prediction. */
interface Share {
  call: Label;
  /** Those without an answer, and the weight of their mistakes by the guide. */
  weight: number;
  rows: number;
  wrong: number;
  /** The same in each band, as the guide has it. */
  bands: Record<'weight' | 'rows' | 'wrong', number>[];
  /** The weight of those with one, by their label. */
  answered: Map<AnswerLabel, number>;
}

/** Against the answers among its rows, the guide's guess for a prediction counts as this many mistakes. */
const GUESSED_MISTAKES = 2;
/** Likewise, the share of all answers that failed counts as this many rows. */
const POOLED_ROWS = 10;
/** No stratum is taken to be purer than this. */
const LEAST_SHARE = 1e-5;
/** A band's share of mistakes is drawn this far towards its group's, as the guide may be too sure. */
const SHRINKAGE = 0.25;

/** What the guide expects of a rule. None of it has a proof. */
export class Candidate {
  readonly rates: Omit<Rung, 'verdict'>;
  /** The deferred rows that have no answer. */
  readonly rowsToAsk: number;
  private readonly shares: Share[];
  private readonly total: number;
  private readonly freeUpTo: number;
  private readonly positions = new Map<string, Position>();
  private readonly answers: readonly Answered[];

  constructor(
    readonly rule: Rule,
    { size, sample, weights, rows, chances, answers, bands, freeUpTo }: Forecast,
  ) {
    const byCall: Share[] = [];
    const empty = (): Share['bands'][number] => ({ weight: 0, rows: 0, wrong: 0 });
    const shareOf = (call: Label): Share => {
      byCall[call] ??= { call, ...empty(), bands: Array.from({ length: BAND_COUNT }, empty), answered: new Map() };
      return byCall[call];
    };
    for (let row = 0; row < weights.length; row++) {
      const share = shareOf(applyRule(rule, sample.values, row));
      const band = share.bands[bands.ofSample[row]];
      band.weight += weights[row];
      band.rows += rows[row];
      if (share.call !== ASK) band.wrong += weights[row] * (1 - chances[share.call][row]);
    }
    for (const share of Object.values(byCall))
      for (const part of ['weight', 'rows', 'wrong'] as const) share[part] = sum(share.bands.map((band) => band[part]));
    for (const row of answers) {
      const { answered } = shareOf(predictionFor(rule, row));
      answered.set(row.label, (answered.get(row.label) ?? 0) + row.weight);
    }
    this.shares = Object.values(byCall);
    if (byCall[ASK]) for (const share of this.shares) share.wrong *= reliefFor(share, size.weight / size.rows);
    const failedShare = answers.filter(({ label }) => label === FAILED).length / (answers.length || 1);
    for (const share of this.shares)
      share.wrong += (share.weight - share.wrong) * failedShareOf(share, failedShare, size.weight / size.rows);
    this.total = size.weight;
    this.answers = answers;
    this.freeUpTo = freeUpTo;
    this.rowsToAsk = byCall[ASK]?.rows ?? 0;
    const deferred = answers.filter((row) => predictionFor(rule, row) === ASK);
    this.rates = {
      ...this.ratesOf(this.shares),
      deferredShare: Math.min(1, (this.rowsToAsk + deferred.length) / size.rows),
    };
  }

  /** The share of what a pledge allows that the rule uses up. Above 1 it breaks it. */
  riskOn({ kind, target }: Pledge): number {
    return kind === 'error' ? this.rates.errorRate / target : (1 - (this.rates[kind] ?? 0)) / (1 - target);
  }

  /** For each group and band, the rows without an answer. A skip counts as the part of a mistake that it costs. */
  strataFor(pledge: Pledge): Omit<Unread, 'rate'>[][] {
    const { answers } = this;
    const skipped = answers.filter(({ label }) => label === null).length / (answers.length || 1);
    return groupsOf(pledge, answers).map(({ has, right, wrong }) => {
      const inside = this.shares.filter(({ call }) => has(call));
      const mean = sum(inside.map((share) => share.wrong)) / weightOf(inside);
      const bands = Array.from({ length: BAND_COUNT }, (_, band) => inside.map(({ bands }) => bands[band]));
      const foreseen = sum(bands.flat().map((part) => part.wrong)) / weightOf(inside);
      return bands.map((parts) => {
        const weight = weightOf(parts);
        const relative = weight > 0 && foreseen > 0 ? sum(parts.map((part) => part.wrong)) / weight / foreseen : 1;
        const share = Number.isNaN(mean) ? 0.5 : mean * (SHRINKAGE + (1 - SHRINKAGE) * relative);
        const wrongShare = clamp((1 - skipped) * share + (skipped * right) / (right - wrong), [
          LEAST_SHARE,
          1 - LEAST_SHARE,
        ]);
        return { right, wrong, weight, rows: sum(parts.map(({ rows }) => rows)), wrongShare };
      });
    });
  }

  /** The draws that its test would have to pay for, were mistakes `doubt` times as common as the guide thinks. */
  drawsToPass(pledge: Pledge, delta: number, doubt: number): number {
    const { freeUpTo, positions } = this;
    const nats = -Math.log(delta);
    const key = JSON.stringify([pledge, delta]);
    const position =
      positions.get(key) ?? withRates(this.strataFor(pledge), { counted: this.countedFor(pledge), nats, freeUpTo });
    positions.set(key, position);
    return paidDraws(position, drawsToPass(withMistakesTimes(position, doubt), nats), freeUpTo);
  }

  private countedFor(pledge: Pledge): number {
    let counted = 0;
    for (const group of groupsOf(pledge, this.answers))
      for (const { call, answered } of this.shares.filter(({ call }) => group.has(call)))
        for (const [label, weight] of answered) counted += weight * scoreOf(group, call, label);
    return counted;
  }

  private ratesOf(shares: readonly Share[]): Pick<Rung, 'errorRate' | 'precision' | 'recall'> {
    const [missed, flagged] = [0, 1].map((wanted) => this.outcomesOf(shares.find(({ call }) => call === wanted)));
    const mistakes = sum(shares.map((share) => this.outcomesOf(share).wrong));
    const ratio = (others: number): number | null =>
      flagged.right + others > 0 ? flagged.right / (flagged.right + others) : null;
    return {
      errorRate: mistakes / this.total,
      precision: ratio(flagged.wrong),
      recall: ratio(missed.wrong),
    };
  }

  private outcomesOf(share: Share | undefined): { right: number; wrong: number } {
    if (!share) return { right: 0, wrong: 0 };
    const outcomes = { right: share.weight - share.wrong, wrong: share.wrong };
    for (const [label, weight] of share.answered)
      if (label !== null) outcomes[countsAgainst(share.call, label) ? 'wrong' : 'right'] += weight;
    return outcomes;
  }
}

/** The guide knows only classes, so the rows that the oracle will fail on are foreseen from those that it has. */
function failedShareOf({ answered }: Share, overall: number, perRow: number): number {
  const pooled = POOLED_ROWS * perRow;
  return ((answered.get(FAILED) ?? 0) + overall * pooled) / (sum([...answered.values()]) + pooled);
}

/**
 * The guide has a floor of doubt for all rows with a like vote, and a rule that defers may have set the noisy ones apart.
 * More mistakes than expected say little, as most answers are of doubtful rows.
 */
function reliefFor({ call, weight, wrong, answered }: Share, perRow: number): number {
  if (wrong === 0) return 1;
  const rows = [...answered].filter(([label]) => typeof label === 'number');
  const seen = sum(rows.map(([label, amount]) => (label === call ? 0 : amount)));
  const expected = (sum(rows.map(([, amount]) => amount)) * wrong) / weight;
  return Math.min(1, (GUESSED_MISTAKES * perRow + seen) / (GUESSED_MISTAKES * perRow + expected));
}

/** What must hold, and what is to be as good as possible beside it. */
export class Objective {
  readonly kind: Pledge['kind'] | 'both';
  readonly defers: boolean;
  /** What is returned until a candidate has passed. It keeps a recall or an error for certain, and no rule does a precision. */
  readonly safeRule: Rule;

  constructor(readonly pledges: readonly Pledge[]) {
    this.kind = pledges.length > 1 ? 'both' : pledges[0].kind;
    this.defers = this.kind === 'error';
    this.safeRule = this.defers ? ASK : this.kind === 'recall' ? 1 : 0;
  }

  riskOf(candidate: Candidate): number {
    return Math.max(...this.pledges.map((pledge) => candidate.riskOn(pledge)));
  }

  /** From 0 to 1. With both pledges, one rule is as good as another. */
  utilityOf({ rates }: Candidate): number {
    if (this.kind === 'both') return 1;
    return this.defers ? 1 - rates.deferredShare : (rates[this.kind === 'recall' ? 'precision' : 'recall'] ?? 0);
  }

  drawsToPass(candidate: Candidate, delta: number, doubt: number): number {
    return sum(this.pledges.map((pledge) => candidate.drawsToPass(pledge, delta, doubt)));
  }
}
