import type { Axis } from './cells.js';
import type { Pricer } from './pricer.js';

/** A pricer as the child of a moving cut. It takes turns to price the cells behind the cut and those ahead of it. */
export class Child {
  private readonly whole: Float64Array;
  private readonly behind: Float64Array;
  /** Like `forced`, for the whole split: the least over the cuts so far, for a cell that was ahead of them all. */
  private readonly soFar: Float64Array;

  /** `cellOf` gives the pricer's cell for each of the parent's. */
  constructor(
    private readonly pricer: Pricer,
    private readonly cellOf: Int32Array,
  ) {
    this.whole = new Float64Array(pricer.surcharges.length);
    this.behind = new Float64Array(pricer.surcharges.length);
    this.soFar = new Float64Array(pricer.forced.length);
  }

  load(surcharges: Float64Array): void {
    const { whole, cellOf } = this;
    whole.fill(0);
    for (let cell = 0; cell < surcharges.length; cell++) whole[cellOf[cell]] += surcharges[cell];
  }

  startSweep(): void {
    this.behind.fill(0);
    this.soFar.fill(Infinity);
  }

  /** Puts the parent's cells that have this code behind the cut, or with `sign` −1 ahead of it again. */
  move({ order, starts }: Axis, code: number, surcharges: Float64Array, sign: 1 | -1): void {
    const { behind, cellOf } = this;
    for (let i = starts[code], end = starts[code + 1]; i < end; i++)
      behind[cellOf[order[i]]] += sign * surcharges[order[i]];
  }

  priceBehind(withForced: boolean): number {
    this.pricer.surcharges.set(this.behind);
    return this.pricer.price(withForced);
  }

  priceAhead(withForced: boolean, priceBehind: number): number {
    const { pricer, whole, behind, soFar } = this;
    const { surcharges, forced } = pricer;
    for (let cell = 0; cell < whole.length; cell++) surcharges[cell] = whole[cell] - behind[cell];
    const price = pricer.price(withForced);
    if (!withForced) return price;
    for (let i = 0; i < soFar.length; i++) if (forced[i] + priceBehind < soFar[i]) soFar[i] = forced[i] + priceBehind;
    return price;
  }

  /** Lowers the parent's `forced` for the cells with this code, which have been ahead of every cut so far. */
  reportAhead(axis: Axis, code: number, forced: Float64Array): void {
    this.report(axis, code, forced, this.soFar, 0);
  }

  /** The same for cells behind the cut, just after `priceBehind(true)`. */
  reportBehind(axis: Axis, code: number, forced: Float64Array, priceAhead: number): void {
    this.report(axis, code, forced, this.pricer.forced, priceAhead);
  }

  private report({ order, starts }: Axis, code: number, forced: Float64Array, from: Float64Array, extra: number): void {
    const { cellOf } = this;
    for (let i = starts[code], end = starts[code + 1]; i < end; i++) {
      const to = 2 * order[i];
      const own = 2 * cellOf[order[i]];
      if (from[own] + extra < forced[to]) forced[to] = from[own] + extra;
      if (from[own + 1] + extra < forced[to + 1]) forced[to + 1] = from[own + 1] + extra;
    }
  }
}
