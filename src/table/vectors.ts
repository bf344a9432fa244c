import { InputError } from '../base/errors.js';
import { count, quote } from '../base/text.js';
import { ANY_FORM, type Cells, type ColumnSource } from './cells.js';
/** Undefined unless a cell holds a list of numbers, be it as text. */
export function vectorAt(cells: Cells, row: number): ArrayLike<number> | undefined {
  return cells.parts.vectors.get(row) ?? numbersOf(cells.get(row));
}

export function numbersOf(text: string): number[] | undefined {
  // PostgreSQL writes an array in braces, and NumPy without commas.
  const inside = /^\s*[[{]([^[\]{}]+)[\]}]\s*$/.exec(text)?.[1];
  const numbers = inside
    ?.trim()
    .split(/\s*,\s*|\s+/)
    .map((part) => (part === '' ? NaN : Number(part)));
  return numbers?.every(Number.isFinite) ? numbers : undefined;
}

/** The length of a column's vectors, by the first cell that starts as a list. Undefined if that is no vector, or comes after other text. */
export function dimensionsOf({ cells }: ColumnSource): number | undefined {
  const first = cells.find(ANY_FORM, (text) => !isBlank(text));
  return first >= 0 && /^[[{]\s*[-+.\d]/.test(cells.get(first).trim())
    ? (vectorAt(cells, first)?.length ?? 0)
    : undefined;
}

/** Undefined for a blank cell. */
export function readVector(
  { name, cells, locate }: ColumnSource,
  row: number,
  dimensions: number,
): ArrayLike<number> | undefined {
  const vector = vectorAt(cells, row);
  if (vector ? vector.length === dimensions : isBlank(cells.get(row).trim())) return vector;
  const found = vector ? count(vector.length, 'number') : quote(cells.get(row));
  const wanted = dimensions > 0 ? `lists of ${count(dimensions, 'number')}` : 'whole lists of numbers';
  throw new InputError(`Column ${quote(name)} must hold ${wanted}, but ${locate(row)} has ${found}.`);
}

function isBlank(text: string): boolean {
  return /^(?:|null|none|nan|n\/?a|\[\]|\{\})$/i.test(text);
}
