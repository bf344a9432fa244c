import {
  type Address,
  BARRED,
  borrowKernel,
  EXTREMES,
  type Fill,
  type Kernel,
  MARKS,
  type Mark,
  returnKernel,
  type Sweep,
  VECTOR_BYTES,
} from './kernel.js';
import type { RankedFeature } from './ranked-rows.js';
import type { Axis, Totals } from './subset.js';

/** One way to divide the kernel's vectors into slots. Each slot prices one cut. */
export interface Packing {
  slots: number;
  mark: Mark;
  sweep: Sweep;
  /** The least sum among each slot's marked points, then the greatest, then the same two among the others. */
  extremes: Int16Array | Int32Array | Float64Array;
}

/** The memory of one search: the gains, a vector of marks for each point, and the axes of each level. */
export class Workspace {
  readonly kernel: Kernel;
  readonly gains: Address;
  /** For each level, an axis for each feature. */
  readonly axes: Axis[][];
  readonly fill: Fill;
  /** Holds any sum of gains. `fill` reads marks of this kind. */
  readonly wide: Packing;
  /** Bytes that are all set in the slots that a sweep must ignore. */
  readonly barred: Uint8Array;
  private readonly narrow: Packing;

  constructor(
    features: readonly RankedFeature[],
    gains: Float64Array,
    { weight }: Totals,
    levels: number,
    readonly perSplit: number,
  ) {
    const isWhole = weight < 2 ** 31 && gains.every(Number.isInteger);
    const Sums = isWhole ? Int32Array : Float64Array;
    let end = MARKS + gains.length * VECTOR_BYTES;
    // Each array has one entry to spare, as `fill` writes before it knows whether to keep.
    const reserve = (length: number, { BYTES_PER_ELEMENT }: typeof Sums): Address => {
      const start = end;
      end += Math.ceil(((length + 1) * BYTES_PER_ELEMENT) / VECTOR_BYTES) * VECTOR_BYTES;
      return start;
    };
    this.gains = reserve(gains.length, Sums);
    const addresses = Array.from({ length: levels }, () =>
      features.map(({ levels: { length } }) => ({
        order: reserve(gains.length, Int32Array),
        ends: reserve(length + 1, Int32Array),
        gain: reserve(length + 1, Sums),
        weight: reserve(length + 1, Sums),
      })),
    );

    const kernel = borrowKernel(end);
    const { buffer } = kernel.memory;
    this.kernel = kernel;
    new Sums(buffer, this.gains, gains.length).set(gains);
    this.axes = addresses.map((level) =>
      level.map((at, feature): Axis => {
        const source = features[feature];
        const runs = source.levels.length + 1;
        return {
          feature,
          source,
          at,
          runs: 0,
          order: new Int32Array(buffer, at.order, gains.length),
          ends: new Int32Array(buffer, at.ends, runs),
          gain: new Sums(buffer, at.gain, runs),
          weight: new Sums(buffer, at.weight, runs),
        };
      }),
    );
    this.barred = new Uint8Array(buffer, BARRED, VECTOR_BYTES).fill(0);
    const packing = (slots: number, mark: Mark, sweep: Sweep, Slots: typeof Sums | typeof Int16Array): Packing => {
      return { slots, mark, sweep, extremes: new Slots(buffer, EXTREMES, 4 * slots) };
    };
    this.fill = isWhole ? kernel.fill32 : kernel.fill64;
    this.wide = isWhole
      ? packing(4, kernel.mark32, kernel.sweep32, Sums)
      : packing(2, kernel.mark64, kernel.sweep64, Sums);
    this.narrow = isWhole ? packing(8, kernel.mark16, kernel.sweep16, Int16Array) : this.wide;
  }

  /** The packing with the most slots that is exact here. No sum of gains is beyond ±(weight + |gain|) / 2. */
  packingFor({ gain, weight }: Totals): Packing {
    return (weight + Math.abs(gain)) / 2 < 2 ** 15 ? this.narrow : this.wide;
  }

  /** Nothing in the workspace may be used afterwards. */
  release(): void {
    returnKernel(this.kernel);
  }
}
