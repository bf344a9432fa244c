import type { LabelledRows } from './labelled-rows.js';
import type { Prover } from './prover.js';
import type { Space } from './space.js';

/**
 * Guesses which survivor is best on the whole table. No statement rests on the guess being good.
 *
 * Known rows may be a fair sample or a very skewed one. So there are two fits: a trusting one that counts them like
 * draws, and a wary one that counts them for themselves alone. Whichever did better on later draws is used.
 */
export class Fitter<H> {
  private readonly recipes: { isTrusting: boolean; rule?: H; laterLoss: number }[];
  private readonly known: number;
  private readonly draws = new Set<number>();

  constructor(
    private readonly rows: LabelledRows<H>,
    private readonly space: Space<H>,
    private readonly prover: Prover<H>,
  ) {
    this.known = rows.count;
    this.recipes = (this.known > 0 ? [true, false] : [true]).map((isTrusting) => ({
      isTrusting,
      laterLoss: 0,
    }));
  }

  /** Takes a draw. */
  take(row: number): void {
    this.draws.add(row);
    for (const recipe of this.recipes) recipe.laterLoss += this.rows.loss(recipe.rule as H, row);
  }

  /** `key` is the last draw's. */
  async fit(key: number, work: number): Promise<H> {
    const { rows, known } = this;
    for (const recipe of this.recipes) {
      const costs = rows.costs((row) => {
        const weight = rows.weights[row];
        const isSample = key > 0 && weight > 0 && (row < known ? recipe.isTrusting : this.draws.has(row));
        // Horvitz–Thompson: an open row is drawn by now with probability 1 − exp(−weight·key).
        return rows.penalties[row] * (isSample ? weight / -Math.expm1(-weight * key) : weight);
      });
      const { rule } = await this.prover.minimise(costs, work);
      recipe.rule = this.space.polish(rule);
    }
    return this.recipes.reduce((a, b) => (b.laterLoss < a.laterLoss ? b : a)).rule as H;
  }
}
