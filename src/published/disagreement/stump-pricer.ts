import type { Pricer } from './pricer.js';

/**
 * Trees with at most one split, on one feature. Cell 0 holds the missing values and the others are the feature's
 * levels. A split picks a set of levels (a prefix, one category, or none), with or without cell 0, and the tree
 * predicts 1 either inside the set or outside it.
 */
export class StumpPricer implements Pricer {
  readonly surcharges: Float64Array;
  readonly forced: Float64Array;
  /** For each level, the sum of surcharges over the set that it ends. Entry 0 is for the empty set. */
  private readonly sums: Float64Array;

  constructor(
    levels: number,
    private readonly ordered: boolean,
  ) {
    this.surcharges = new Float64Array(levels + 1);
    this.sums = new Float64Array(levels + 1);
    this.forced = new Float64Array(2 * (levels + 1));
  }

  price(withForced: boolean): number {
    const { surcharges, sums, ordered } = this;
    let present = 0;
    let least = 0;
    let most = 0;
    for (let level = 1; level < sums.length; level++) {
      present += surcharges[level];
      const sum = ordered ? present : surcharges[level];
      sums[level] = sum;
      if (sum < least) least = sum;
      if (sum > most) most = sum;
    }
    // The missing values can take either label, whatever the others have.
    const ofPresent = Math.min(least, present - most);
    const ofMissing = Math.min(0, surcharges[0]);
    if (withForced) {
      this.forced[0] = ofPresent;
      this.forced[1] = ofPresent + surcharges[0];
      this.force(ofMissing, ofMissing + present);
    }
    return ofPresent + ofMissing;
  }

  /** Predicting 1 inside a set costs `inside` + its sum, and outside it `outside` − its sum. */
  private force(inside: number, outside: number): void {
    const { sums, forced, ordered } = this;
    // The sets that end before a level leave it out.
    let without = inside;
    let within = outside;
    for (let level = 1; level < sums.length; level++) {
      const ifInside = inside + sums[level];
      const ifOutside = outside - sums[level];
      forced[2 * level] = Math.min(ifOutside, without);
      forced[2 * level + 1] = Math.min(ifInside, within);
      if (ifInside < without) without = ifInside;
      if (ifOutside < within) within = ifOutside;
    }
    // Those that end after it hold it if they are prefixes, and leave it out if they are categories.
    const labelIfInside = ordered ? 1 : 0;
    let leastInside = Infinity;
    let leastOutside = Infinity;
    for (let level = sums.length - 1; level > 0; level--) {
      const entry = 2 * level + labelIfInside;
      if (leastInside < forced[entry]) forced[entry] = leastInside;
      if (leastOutside < forced[entry ^ 1]) forced[entry ^ 1] = leastOutside;
      if (inside + sums[level] < leastInside) leastInside = inside + sums[level];
      if (outside - sums[level] < leastOutside) leastOutside = outside - sums[level];
    }
  }
}
