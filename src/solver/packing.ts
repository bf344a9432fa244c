import { type Address, type Bits, EXTREMES, type Kernel, type Mark, VECTOR_BYTES } from './kernel.js';
import type { Axis, Totals } from './subset.js';

/** One way to divide the kernel's vectors into slots. Each slot prices one cut, whose points on one side are marked. */
export interface Packing {
  slots: number;
  mark: Mark;
  /** Starts to price the first `size` points of `order`, which are marked by now. */
  begin(order: Address, size: number): void;
  /** Takes in the stumps along one axis. */
  sweep(axis: Axis, size: number): void;
  /** What the best leaf costs on a slot's marked points or on the others, which have these totals. */
  leafCost(slot: number, isMarked: boolean, totals: Totals): number;
  /** The same for the best stump along the axes so far, without its split. */
  stumpCost(slot: number, isMarked: boolean, totals: Totals): number;
}

/** Makes a search's packings, once it has its kernel. */
export type Packer = (kernel: Kernel) => (bits: Bits) => Packing;

/** The four vectors in which a kernel leaves its results. */
export function resultsOf({ memory }: Kernel, bits: Bits): Int16Array | Int32Array | Float64Array {
  const Slots = { 16: Int16Array, 32: Int32Array, 64: Float64Array }[bits];
  return new Slots(memory.buffer, EXTREMES, 4 * slotsOf(bits));
}

export function slotsOf(bits: Bits): number {
  return (8 * VECTOR_BYTES) / bits;
}

export function twoClassLeafCost({ gain, weight }: Totals): number {
  return (weight - Math.abs(gain)) / 2;
}

export const twoClassPacker: Packer = (kernel) => (bits) => {
  const slots = slotsOf(bits);
  const sweep = kernel[`sweep${bits}`];
  // The least sum among each slot's marked points, then the greatest, then the same two among the others.
  const extremes = resultsOf(kernel, bits);
  return {
    slots,
    mark: kernel[`mark${bits}`],
    begin: () => void extremes.fill(0),
    sweep: ({ at, ends, source }, size) => sweep(at.order, ends[0], size, source.ordered, at.gain),
    leafCost: (_slot, _isMarked, totals) => twoClassLeafCost(totals),
    // A stump predicts 1 on the points that it cuts off and 0 on the rest, or the other way round.
    stumpCost: (slot, isMarked, { gain, weight }) => {
      const least = isMarked ? slot : slot + 2 * slots;
      return Math.min((weight + gain) / 2 - extremes[least + slots], (weight - gain) / 2 + extremes[least]);
    },
  };
};
