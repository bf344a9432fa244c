import { classPacker } from './class-packing.js';
import {
  type Address,
  BARRED,
  borrowKernel,
  type Fill,
  type Kernel,
  MARKS,
  returnKernel,
  VECTOR_BYTES,
} from './kernel.js';
import { type Packing, twoClassPacker } from './packing.js';
import type { Gains } from './problem.js';
import type { RankedFeature } from './ranked-rows.js';
import type { Axis, Totals } from './subset.js';

/** The memory of one search: the gains, a vector of marks for each point, and the axes of each level. */
export class Workspace {
  readonly kernel: Kernel;
  readonly gains: Address;
  /** For each level, an axis for each feature. */
  readonly axes: Axis[][];
  readonly perSplit: number;
  readonly hasManyClasses: boolean;
  readonly fill: Fill;
  /** Holds any sum of gains. `fill` reads marks of this kind. */
  readonly wide: Packing;
  /** Bytes that are all set in the slots that a sweep must ignore. */
  readonly barred: Uint8Array;
  private readonly narrow: Packing;

  constructor(
    features: readonly RankedFeature[],
    { gains, byClass, perSplit }: Gains,
    { weight }: Totals,
    levels: number,
  ) {
    this.perSplit = perSplit;
    this.hasManyClasses = byClass !== undefined;
    const isWhole = weight < 2 ** 31 && (byClass?.gains ?? gains).every(Number.isInteger);
    const Sums = isWhole ? Int32Array : Float64Array;
    let end = MARKS + gains.length * VECTOR_BYTES;
    const reserveBytes = (bytes: number): Address => {
      const start = end;
      end += Math.ceil(bytes / VECTOR_BYTES) * VECTOR_BYTES;
      return start;
    };
    // Each array has one entry to spare, as `fill` writes before it knows whether to keep.
    const reserve = (length: number, Kind: typeof Sums): Address => reserveBytes((length + 1) * Kind.BYTES_PER_ELEMENT);
    this.gains = reserve(gains.length, Sums);
    const addresses = Array.from({ length: levels }, () =>
      features.map(({ levels: { length } }) => ({
        order: reserve(gains.length, Int32Array),
        ends: reserve(length + 1, Int32Array),
        gain: reserve(length + 1, Sums),
        weight: reserve(length + 1, Sums),
      })),
    );
    const mostRuns = features.reduce((most, { levels }) => Math.max(most, levels.length + 1), 0);
    const packer = byClass ? classPacker(byClass, isWhole, mostRuns, reserveBytes) : twoClassPacker;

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
    const packing = packer(kernel);
    this.fill = isWhole ? kernel.fill32 : kernel.fill64;
    this.wide = packing(isWhole ? 32 : 64);
    this.narrow = isWhole ? packing(16) : this.wide;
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
