import { sum } from '../base/doubles.js';
import { InputError } from '../base/errors.js';
import { quote } from '../base/text.js';
import type { Table } from './table.js';

/** Within these limits no key, sum or product of weights overflows or loses its precision to underflow. */
export const LEAST_WEIGHT = 1e-100;
export const GREATEST_WEIGHT = 1e100;

export function readWeights(table: Table, name: string): Float64Array {
  const { values, problem } = table.readAs({ name, kind: 'number' });
  if (problem) throw new InputError(problem);
  const bad = values.findIndex((x) => x !== 0 && !(x >= LEAST_WEIGHT && x <= GREATEST_WEIGHT));
  if (bad >= 0) {
    const cell = `${table.source(name).locate(bad)} of column ${quote(name)} has ${quote(table.text(bad, name))}`;
    throw new InputError(`A weight must be 0 or a positive number from 1e-100 to 1e100, but ${cell}.`);
  }
  if (sum(values) === 0) throw new InputError(`Every weight in column ${quote(name)} is 0.`);
  return values;
}
