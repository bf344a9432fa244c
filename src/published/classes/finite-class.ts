import { InputError } from '../../base/errors.js';
import type { BinaryLabel } from '../../base/label.js';
import { show } from '../../base/text.js';
import { digestOf } from '../../pool/keys.js';
import type { Table } from '../../table/table.js';

/** One bit for each row: row i is bit `i & 31` of word `i >>> 5`. The bits past the last row are 0. */
export type Labeling = Uint32Array;

/** Distinct labelings of `rowCount` rows, one after the other in `bits`. */
export interface Labelings {
  readonly rowCount: number;
  readonly words: number;
  readonly size: number;
  readonly bits: Uint32Array;
}

/** The distinct labelings that some rules give a table. Rules that agree on every row are one member. */
export class FiniteClass<R> {
  /** The number of members. A member is named by its position, from 0. */
  readonly size: number;
  /** @internal The length of a labeling. */
  readonly words: number;
  /** @internal */
  readonly rowCount: number;

  /** @internal `bits` holds the labelings one after the other. */
  constructor(
    readonly table: Table,
    /** @internal */
    readonly bits: Uint32Array,
    private readonly ruleOf: (member: number) => R,
  ) {
    this.rowCount = table.rowCount;
    this.words = Math.ceil(table.rowCount / 32);
    this.size = bits.length / this.words;
  }

  /** A rule that gives this member's labeling. Of a list of rules, the first. */
  rule(member: number): R {
    return this.ruleOf(this.checked(member));
  }

  label(member: number, id: number): BinaryLabel {
    return ((this.bits[member * this.words + (id >>> 5)] >>> (id & 31)) & 1) as BinaryLabel;
  }

  /** @internal */
  checked(member: number): number {
    if (Number.isInteger(member) && member >= 0 && member < this.size) return member;
    throw new InputError(`A member must be a whole number from 0 to ${this.size - 1}, got ${show(member)}`);
  }

  /** @internal Tells this class from any other, also from one made after seeing a run's answers. */
  digest(): Promise<number[]> {
    return digestOf(this.bits);
  }

  /** @internal */
  labeling(member: number): Labeling {
    return this.bits.subarray(member * this.words, (member + 1) * this.words);
  }
}
