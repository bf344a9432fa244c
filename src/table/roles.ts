// What a column looks like: a feature, an id, free text or vectors.

import { distinctSorted } from '../base/doubles.js';
import { ANY_FORM, type ColumnSource } from './cells.js';
import type { Column } from './column.js';
import type { Table } from './table.js';
import { UNSPACED } from './text/vocabulary.js';
import { dimensionsOf, numbersOf } from './vectors.js';

const MOST_CATEGORIES = 1000;
const LONGEST_MEAN_CATEGORY = 60;
/** In a smaller table even a true category may seldom repeat. */
const ROWS_TO_JUDGE_REPEATS = 20;
const ID_WORD =
  /(?:^|[^a-z])(?:id|uuid|guid|hash|checksum|digest|crc(?:32)?|md5|sha\d*)$|^id[^a-z]|^(?:rowid|index|idx|key|#|row(?:.?(?:num|number|no))?|column 1|unnamed: 0|__index_level_0__)$/i;
const ID_SUFFIX = /[a-z](?:Id|ID|Hash)$/;
const SERIAL_WORD =
  /(?:^|[^a-z])(?:number|num|no|nr|nbr|serial|seq|sequence|record|line|case|obs|observation|respondent|participant)\.?$|#$/i;
const LEAST_SERIAL = 1000;
const YEARS = [1500, 2200];
const SERIAL_SUFFIX = /[a-z](?:Number|Num|No|Nr)$/;
const PROSE = new RegExp(`[\\s${UNSPACED}]`, 'u');
/** Two numbers in brackets may be a band. */
const SHORTEST_VECTOR = 3;
const CELLS_TO_JUDGE_VECTORS = 50;
const ROWS_TO_JUDGE_HASHES = 1000;
const HASH_RANGES = [
  [-(2 ** 31), 2 ** 31],
  [0, 2 ** 31],
  [0, 2 ** 32],
];

/**
 * In a file, a count in the order of the rows needs no telling name if it is 1 to n, n to 1, or too high for ages and
 * no run of years. Other runs of whole numbers do.
 */
export function numbersTheRows(table: Table, name: string): boolean {
  const { type, values, problem } = table.column(name);
  if (type.kind !== 'number' || type.unit || problem || values.length < ROWS_TO_JUDGE_REPEATS) return false;
  const [first, last] = [values[0], values[values.length - 1]];
  const step = first < last ? 1 : -1;
  const [least, greatest] = step > 0 ? [first, last] : [last, first];
  const isSerial = least === 1 || (least >= LEAST_SERIAL && (least < YEARS[0] || greatest > YEARS[1]));
  if (table.source(name).isFromFile && isSerial && values.every((x, row) => x === first + step * row)) return true;
  if (!(SERIAL_WORD.test(name) || SERIAL_SUFFIX.test(name)) || !values.every(Number.isInteger)) return false;
  const sorted = distinctSorted(values);
  const isDense = sorted[sorted.length - 1] - sorted[0] < 2 * sorted.length;
  return sorted.length === values.length && (isDense || values.every((x, row) => x === sorted[row]));
}

export function countMissing({ values }: Column): number {
  let missing = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missing++;
  return missing;
}

export function roleOf(column: Column, isChosen: boolean): 'constant' | 'feature' | 'id' | 'text' {
  const { type, values } = column;
  if (!column.problem && values.every((x) => Object.is(x, values[0]))) return 'constant';
  if (isChosen) return 'feature';
  const present = values.length - countMissing(column);
  const hasIdName = ID_WORD.test(type.name) || ID_SUFFIX.test(type.name);
  if (type.kind === 'number') {
    const isWhole = hasIdName && values.every((x) => Number.isNaN(x) || Number.isInteger(x));
    return (isWhole && distinctSorted(values).length > present / 2) || areHashes(values) ? 'id' : 'feature';
  }
  const { categories = [] } = type;
  const seldomRepeats = categories.length > present / 2 && (hasIdName || present >= ROWS_TO_JUDGE_REPEATS);
  const isLong = categories.reduce((total, text) => total + text.length, 0) > LONGEST_MEAN_CATEGORY * categories.length;
  if (!seldomRepeats && !isLong && categories.length <= MOST_CATEGORIES) return 'feature';
  return categories.some((text) => PROSE.test(text)) ? 'text' : 'id';
}

/** Whole numbers, odd as often as even, that are spread evenly over all that 32 bits can hold. */
function areHashes(values: Float64Array): boolean {
  const isLarge = values.subarray(0, ROWS_TO_JUDGE_HASHES).some((x) => Math.abs(x) > 2 ** 30);
  if (!isLarge || !values.every((x) => Number.isNaN(x) || Number.isInteger(x))) return false;
  const sorted = distinctSorted(values);
  // Kolmogorov's statistic passes 2/√n about once in 1,500 times.
  const slack = 2 / Math.sqrt(sorted.length);
  const isEven = ([low, high]: number[]): boolean =>
    sorted.every((x, i) => x >= low && x < high && Math.abs((x - low) / (high - low) - i / sorted.length) < slack);
  const odd = sorted.filter((x) => x % 2 !== 0).length / sorted.length;
  return sorted.length >= 2 * ROWS_TO_JUDGE_REPEATS && Math.abs(odd - 0.5) < slack && HASH_RANGES.some(isEven);
}

/** Whether the cells are lists of as many numbers, and not a few such lists again and again. */
export function holdsVectors(source: ColumnSource): boolean {
  if (source.cells.areVectors) return true;
  const dimensions = dimensionsOf(source) ?? 0;
  const texts = dimensions < SHORTEST_VECTOR ? [] : source.cells.sample(CELLS_TO_JUDGE_VECTORS, ANY_FORM);
  return (
    new Set(texts).size > texts.length / 2 &&
    texts.every((text) => (numbersOf(text)?.length ?? dimensions) === dimensions)
  );
}
