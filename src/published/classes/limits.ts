import { InputError } from '../../base/errors.js';
import { count } from '../../base/text.js';

const MOST_BYTES = 400e6;
const BYTES_PER_SLOT = 8;
/** In words of labelings handled, which makes some seconds. A visit to the hash set counts as `WORK_PER_VISIT`. */
const MOST_WORK = 3e9;
const WORK_PER_VISIT = 20;

export interface ListingSize {
  labelings: number;
  /** How many labelings are formed on the way, repeats included. */
  candidates: number;
}

export function canList({ labelings, candidates }: ListingSize, rowCount: number): boolean {
  const words = Math.ceil(rowCount / 32);
  return labelings * (4 * words + BYTES_PER_SLOT) <= MOST_BYTES && candidates * (words + WORK_PER_VISIT) <= MOST_WORK;
}

export function checkListable(size: ListingSize, rowCount: number, alternative: string): void {
  if (canList(size, rowCount)) return;
  const rules = roughly(Math.max(size.labelings, size.candidates));
  throw new InputError(
    `The class is too large to list: about ${rules} rules on ${count(rowCount, 'row')}. ${alternative}`,
  );
}

/** An estimate, to two digits. */
export function roughly(x: number): string {
  return x < 1e9 ? x.toLocaleString('en-US', { maximumSignificantDigits: 2 }) : x.toExponential(1).replace('+', '');
}
