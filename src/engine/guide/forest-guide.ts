import { countAtMost, distinctSorted, sum } from '../../base/doubles.js';
import { Effort, type Task } from '../../base/task.js';
import { allRows, rowsInRegion } from '../../pool/match.js';
import type { RowId, Sample } from '../../pool/pool.js';
import type { Region } from '../../pool/region.js';
import { type Costs, withLeafCost } from '../../solver/problem.js';
import { applyRule, type Rule } from '../../tree/rule.js';
import type { TreeSpace } from '../elimination/tree-space.js';
import type { LabelledRows } from '../labelled-rows.js';
import type { Policy } from '../policy.js';
import { type Codes, castVotes } from './forest.js';
import { FULL_GROWTH, type Growth, prunedGrowth } from './growth.js';
import type { Guide } from './guide.js';

/** Codes up to this fit in 16 bits. */
export const SAMPLE_SIZE = 30_000;
const TREES = 48;
/** Between suggestions only this many trees are regrown for each batch of picks. */
const FRESH_TREES = 12;
/** A suggestion is fitted to about this many rows, those with doubtful labels or few like them more often. */
const FITTED_ROWS = 8000;
/** A forest that was trained on doubtful rows is too unsure of the others, so its odds are raised to this power. */
const SHARPNESS = 3;
/** From this ratio of the two costs on, the forest is pruned. */
const UNEQUAL_COSTS = 2;
const ROWS_TO_JUDGE_A_REGION = 1000;

/** A random forest on the labelled rows, with its votes on a large sample of the table. */
export class ForestGuide implements Guide<Rule> {
  private readonly levels: Float64Array[];
  private readonly codes: Codes;
  private readonly votes: Float32Array[] = [];
  private readonly growth: Growth;
  private oldest = 0;
  private costs: Costs = [[], []];
  private judged: { region: Region; share: number } | undefined;

  constructor(
    private readonly sample: Sample,
    private readonly ordered: readonly boolean[],
    private readonly rows: LabelledRows<Rule>,
    private readonly space: TreeSpace,
    private readonly policy: Policy,
    private readonly uniform: () => number,
  ) {
    this.levels = ordered.map((_, feature) => distinctSorted(sample.values[feature]));
    this.codes = this.encode(sample.values);
    const costRatio = Math.max(...rows.penaltyFor) / Math.min(...rows.penaltyFor);
    // Neighbouring thresholds make nearly the same cut, and the two values of a column the very same.
    const cuts = this.levels.map(({ length }, f) => (ordered[f] ? 1 + Math.log(Math.max(1, length)) : length - 1));
    this.growth = policy.aimsAtCosts && costRatio >= UNEQUAL_COSTS ? prunedGrowth(costRatio, cuts) : FULL_GROWTH;
  }

  openShare(): number {
    const { region } = this.space;
    if (this.judged?.region !== region) {
      const rows = allRows(Math.min(ROWS_TO_JUDGE_A_REGION, this.sample.ids.length));
      this.judged = { region, share: rowsInRegion(region, this.sample.values, rows).length / rows.length };
    }
    return this.judged.share;
  }

  *picks(count: number, isTaken: (id: RowId) => boolean): Task<RowId[]> {
    const chances = yield* this.regrow(FRESH_TREES);
    const [ifZero, ifOne] = this.rows.penaltyFor;
    const least: { row: number; certainty: number }[] = [];
    for (let row = 0; row < chances.length; row++) {
      const [missed, flagged] = [chances[row] * ifOne, (1 - chances[row]) * ifZero];
      const lead = Math.abs(missed - flagged) / (this.policy.aimsAtCosts ? 2 * (missed + flagged) : ifZero + ifOne);
      if (least.length === count && lead >= least[count - 1].certainty) continue;
      // Doubtful rows often come in clumps of near copies.
      const certainty = lead + this.growth.pickNoise * this.uniform();
      if (isTaken(this.sample.ids[row])) continue;
      least.push({ row, certainty });
      least.sort((a, b) => a.certainty - b.certainty).splice(count);
    }
    return least.map(({ row }) => this.sample.ids[row]);
  }

  *suggest(effort: Effort): Task<Rule> {
    const { sample, rows } = this;
    const chances = yield* this.regrow(TREES);
    const costs = [new Float64Array(chances.length), new Float64Array(chances.length)] as const;
    for (const [row, id] of sample.ids.entries()) {
      const labelled = rows.positionOf(id);
      const [one, zero] =
        labelled === undefined ? this.sharpened(chances[row]) : [rows.labels[labelled], 1 - rows.labels[labelled]];
      const weight = labelled !== undefined && rows.penalties[labelled] === 0 ? 0 : sample.standsFor[row];
      costs[0][row] = weight * one * rows.penaltyFor[1];
      costs[1][row] = weight * zero * rows.penaltyFor[0];
    }
    this.costs = costs;
    const fitted = this.thin(chances);
    const values = sample.values.map((xs) => Float64Array.from(fitted, ({ row }) => xs[row]));
    const [ifZero, ifOne] = costs.map((cost) => Float64Array.from(fitted, ({ row, share }) => cost[row] / share));
    const { rule } = yield* this.space.minimiseOn(
      { values, count: fitted.length },
      withLeafCost([ifZero, ifOne], rows.perLeaf),
      { effort },
    );
    return this.space.polishOn({ values, count: fitted.length }, rule);
  }

  expectedLoss(rule: Rule): number {
    return sum(this.sample.ids.map((_, row) => this.costs[applyRule(rule, this.sample.values, row)][row]));
  }

  /** How much a row counts as a 1 and as a 0. Its two expected costs keep their sum, and the larger one grows. */
  private sharpened(chance: number): [number, number] {
    const [ifZero, ifOne] = this.policy.aimsAtCosts ? this.rows.penaltyFor : [1, 1];
    const [missed, flagged] = [chance * ifOne, (1 - chance) * ifZero];
    const share = missed ** SHARPNESS / (missed ** SHARPNESS + flagged ** SHARPNESS);
    const total = ifZero === ifOne ? ifOne : missed + flagged;
    return [(total * share) / ifOne, (total * (1 - share)) / ifZero];
  }

  /** An importance sample, with the probability that each row had of being in it. */
  private thin(chances: Float32Array): { row: number; share: number }[] {
    const ones = sum(chances) / chances.length;
    const interest = chances.map(
      (p) => 0.1 + 4 * p * (1 - p) + 0.1 * (p / (ones + 1e-4) + (1 - p) / (1 - ones + 1e-4)),
    );
    const scale = FITTED_ROWS / sum(interest);
    const shares = Array.from(interest, (x, row) => ({
      row,
      share: chances.length <= FITTED_ROWS ? 1 : Math.min(1, scale * x),
    }));
    return shares.filter(({ share }) => this.uniform() < share);
  }

  /** Replaces the oldest trees, and returns the forest's chance of a 1 for each row of the sample. */
  private *regrow(trees: number): Task<Float32Array> {
    const { rows, ordered, votes } = this;
    const size = this.sample.ids.length;
    const answered = [...rows.penalties.keys()].filter((row) => rows.penalties[row] > 0);
    const training = {
      codes: this.encode(rows.values),
      ordered,
      labels: rows.labels,
      rows: answered,
      growth: this.growth,
    };
    const effort = new Effort();
    for (let i = 0; i < trees && answered.length > 0; i++) {
      votes[this.oldest] ??= new Float32Array(size);
      if (effort.spend(castVotes(training, this.codes, votes[this.oldest], this.uniform))) yield;
      this.oldest = (this.oldest + 1) % TREES;
    }
    const chances = new Float32Array(size);
    for (const tree of votes) for (let row = 0; row < size; row++) chances[row] += tree[row];
    return chances.map((total) => (votes.length > 0 ? total / votes.length : 0.5));
  }

  private encode(values: readonly ArrayLike<number>[]): Codes {
    return this.levels.map((levels, f) =>
      Uint16Array.from(values[f], (x) => (Number.isNaN(x) ? 0 : 1 + countAtMost(levels, x))),
    );
  }
}
