import type { Rule } from '../tree/rule.js';
import { centre } from './centre.js';
import type { LabelledRows } from './labelled-rows.js';
import type { Prover } from './prover.js';
import type { TreeSpace } from './space.js';

/**
 * Guesses which survivor is best on the whole table. No statement rests on the guess being good.
 *
 * Known rows may be a fair sample or a very skewed one. So there are two fits: a trusting one that counts them like
 * draws, and a wary one that counts them for themselves alone. Whichever did better on later draws is used.
 */
export class Fitter {
  private readonly recipes: { isTrusting: boolean; rule: Rule; laterLoss: number }[];
  private readonly known: number;

  constructor(
    private readonly rows: LabelledRows,
    private readonly space: TreeSpace,
    private readonly prover: Prover,
  ) {
    this.known = rows.count;
    this.recipes = (this.known > 0 ? [true, false] : [true]).map((isTrusting) => ({
      isTrusting,
      rule: 0,
      laterLoss: 0,
    }));
  }

  take(row: number): void {
    for (const recipe of this.recipes) recipe.laterLoss += this.rows.loss(recipe.rule, row);
  }

  /** `key` is the last draw's. */
  async fit(key: number, work: number): Promise<Rule> {
    const { rows, known } = this;
    for (const recipe of this.recipes) {
      const costs = rows.costs((row) => {
        const weight = rows.weights[row];
        const isSample = key > 0 && weight > 0 && (row >= known || recipe.isTrusting);
        // Horvitz–Thompson: an open row is drawn by now with probability 1 − exp(−weight·key).
        return rows.penalties[row] * (isSample ? weight / -Math.expm1(-weight * key) : weight);
      });
      const { rule } = await this.prover.minimise(costs, work);
      const centred = centre(rule, rows.values, [...rows.weights.keys()]);
      recipe.rule = this.space.contains(centred) ? centred : rule;
    }
    return this.recipes.reduce((a, b) => (b.laterLoss < a.laterLoss ? b : a)).rule;
  }
}
