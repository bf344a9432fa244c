import { type Address, classKernelOn, VECTOR_BYTES } from './kernel.js';
import { type Packer, resultsOf, slotsOf } from './packing.js';
import type { ClassGains } from './problem.js';

// These repeat the layout of `assembly/classes.ts`.
const PAIR_BYTES = 2 * VECTOR_BYTES;
const BLOCKS = 4;
/** An entry is a gain in 8 bytes, its class's place in a block, and the address of the point's next entry or 0. */
const ENTRY_BYTES = 16;

/** For more than two classes. `reserve` sets bytes aside in the kernel's memory, and no axis has more than `runs` runs. */
export function classPacker(
  { classCount, starts, labels, gains }: ClassGains,
  isWhole: boolean,
  runs: number,
  reserve: (bytes: number) => Address,
): Packer {
  const points = starts.length - 1;
  let entryCount = points;
  for (let point = 0; point < points; point++) entryCount += Math.max(0, starts[point + 1] - starts[point] - 1);
  const blocks = reserve(BLOCKS * (classCount + 1) * PAIR_BYTES);
  const entries = reserve(entryCount * ENTRY_BYTES);
  const [rising, falling] = [0, 1].map(() => reserve((runs + 2) * PAIR_BYTES));
  return (kernel) => {
    const { buffer } = kernel.memory;
    new Uint8Array(buffer, blocks, rising - blocks).fill(0);
    const words = new Uint32Array(buffer, entries, 4 * entryCount);
    const doubles = new Float64Array(buffer, entries, 2 * entryCount);
    // A point's first entry is at its own position, and any others follow those of all points.
    for (let point = 0, free = points; point < points; point++) {
      for (let i = starts[point], entry = point; i < starts[point + 1]; i++) {
        if (isWhole) words[4 * entry] = gains[i];
        else doubles[2 * entry] = gains[i];
        words[4 * entry + 2] = labels[i] * PAIR_BYTES;
        if (i + 1 === starts[point + 1]) break;
        words[4 * entry + 3] = entries + free * ENTRY_BYTES;
        entry = free++;
      }
    }
    const own = classKernelOn(kernel);
    own.setUp(classCount, blocks, entries, rising, falling);
    return (bits) => {
      const slots = slotsOf(bits);
      const sweep = own[`sweep${bits}`];
      const captured = resultsOf(kernel, bits);
      return {
        slots,
        mark: kernel[`mark${bits}`],
        begin: own[`begin${bits}`],
        sweep: ({ at, runs, source }) => sweep(at.order, at.ends, runs, source.ordered),
        leafCost: (slot, isMarked, { weight }) => weight - captured[slot + (isMarked ? 0 : slots)],
        stumpCost: (slot, isMarked, { weight }) => weight - captured[slot + (isMarked ? 2 : 3) * slots],
      };
    };
  };
}
