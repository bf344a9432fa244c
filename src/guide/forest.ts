import { countAtMost, distinctSorted } from '../base/doubles.js';
import { allLabels } from '../base/label.js';
import { Effort, type Task } from '../base/task.js';
import type { FeatureValues } from '../tree/rule.js';
import type { Chances, Classifier, Examples } from './classifier.js';
import { type Codes, castVotes, type Votes, votesOn } from './forest-tree.js';
import { FULL_GROWTH, type Growth, prunedGrowth } from './growth.js';

export interface ForestSettings {
  classCount: number;
  trees: number;
  /** Of the greater cost of a mistake to the lesser. */
  costRatio: number;
}

/** From this ratio of the two costs on, the forest is pruned. */
const UNEQUAL_COSTS = 2;

/** A random forest that votes on a fixed sample of `size` rows, at most 65,535. */
export class Forest implements Classifier {
  private readonly growth: Growth;
  private readonly levels: Float64Array[];
  private readonly codes: Codes;
  private readonly votes: Votes[] = [];
  private oldest = 0;

  constructor(
    sample: FeatureValues,
    private readonly size: number,
    private readonly ordered: readonly boolean[],
    private readonly settings: ForestSettings,
    private readonly uniform: () => number,
  ) {
    this.levels = ordered.map((_, feature) => distinctSorted(sample[feature]));
    this.codes = this.encode(sample);
    // Neighbouring thresholds make nearly the same cut, and the two values of a column the very same.
    const cuts = this.levels.map(({ length }, f) => (ordered[f] ? 1 + Math.log(Math.max(1, length)) : length - 1));
    this.growth = settings.costRatio >= UNEQUAL_COSTS ? prunedGrowth(settings.costRatio, cuts) : FULL_GROWTH;
  }

  get pickNoise(): number {
    return this.growth.pickNoise;
  }

  /** Replaces the oldest trees. */
  *vote({ values, labels, rows }: Examples, freshShare: number): Task<Chances> {
    const { ordered, growth, size } = this;
    const { classCount, trees } = this.settings;
    const training = { codes: this.encode(values), ordered, labels, classCount, rows, growth };
    const effort = new Effort();
    for (let i = 0; i < freshShare * trees && rows.length > 0; i++) {
      const { votes, work } = castVotes(training, this.codes, size, this.uniform);
      this.votes[this.oldest] = votes;
      this.oldest = (this.oldest + 1) % trees;
      if (effort.spend(work)) yield;
    }
    return this.chancesBy(this.votes, size);
  }

  /** The forest as it is now, for any rows. */
  freeze(): (values: FeatureValues, size: number) => Chances {
    const trees = [...this.votes];
    return (values, size) => {
      const codes = this.encode(values);
      return this.chancesBy(
        trees.map((tree) => votesOn(tree, this.ordered, codes, size)),
        size,
      );
    };
  }

  /** Class 0 has what the others leave. */
  private chancesBy(votes: readonly Votes[], size: number): Chances {
    const { classCount } = this.settings;
    const totals = new Float32Array(classCount * size);
    for (const tree of votes) addVotes(totals, tree, classCount);
    const chances = allLabels(classCount).map(() => new Float64Array(size));
    const rest = chances[0].fill(1);
    for (let label = 1; label < classCount; label++) {
      for (let row = 0; row < size; row++) {
        const chance = Math.fround(votes.length > 0 ? totals[row * classCount + label] / votes.length : 1 / classCount);
        chances[label][row] = chance;
        rest[row] = Math.max(0, rest[row] - chance);
      }
    }
    return chances;
  }

  private encode(values: FeatureValues): Codes {
    return this.levels.map((levels, f) =>
      new Uint16Array(values[f].length).map((_, row) =>
        Number.isNaN(values[f][row]) ? 0 : 1 + countAtMost(levels, values[f][row]),
      ),
    );
  }
}

function addVotes(totals: Float32Array, { leafOf, shares }: Votes, classCount: number): void {
  for (let row = 0, to = 0; row < leafOf.length; row++, to += classCount) {
    const from = leafOf[row] * classCount;
    for (let label = 1; label < classCount; label++) totals[to + label] += shares[from + label];
  }
}
