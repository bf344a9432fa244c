/**
 * Prices the trees of one node, whose rows are merged into cells. A tree's price is the sum of `surcharges` over the
 * cells where it predicts 1. Its distance from a rule h is then its price plus the weight of h's ones, if a cell's
 * surcharge is the weight of h's zeros in it less that of h's ones. A cell outside the node has surcharge 0.
 */
export interface Pricer {
  readonly surcharges: Float64Array;
  /** Entry 2 × cell + label: the least price of a tree that gives the cell that label. */
  readonly forced: Float64Array;
  /** The least price of any tree. `forced` is brought up to date only if asked for. */
  price(withForced: boolean): number;
}
