import { z } from 'zod';
import { InputError } from '../../base/errors.js';
import { count, quote, show } from '../../base/text.js';
import { parseYesNo } from '../../table/words.js';
import type { GraphColumn } from '../../tree/model.js';

/** `null` is "not set". */
export type InputValue = string | number | boolean | null;

/** The numbers `min`, `min + step` and so on, up to `max`. The default step is 1. */
export interface InputRange {
  min: number;
  max: number;
  step?: number;
}

/** Each input's values, by name. */
export type Inputs = Record<string, readonly InputValue[] | InputRange>;

/** One input. The learner knows its values only by their positions, which ascend with the numbers that they stand for. */
export interface Input {
  /** Its name, and how a table holds it. */
  column: GraphColumn;
  size: number;
  ordered: boolean;
  /** The position of the value that was given first. */
  first: number;
  valueAt(position: number): InputValue;
  /** −1 for a value that the input does not take. */
  positionOf(value: unknown): number;
}

const MOST_LISTED_VALUES = 10_000;
/** Every whole number of up to 15 digits is a double. */
const MOST_DIGITS = 15;

const RANGE = z.strictObject({ min: z.number(), max: z.number(), step: z.number().optional() });
const VALUE = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export function parseInput(name: string, values: unknown): Input {
  if (Array.isArray(values)) return listedInput(name, values);
  const { data: range } = RANGE.safeParse(values);
  if (range) return rangeInput(name, range);
  const got = show(values) === 'an object' ? quote(JSON.stringify(values)) : show(values);
  throw new InputError(
    `Input ${quote(name)} must be a list such as [0, 1] or a range such as {"min": 1, "max": 64, "step": 1}, got ${got}`,
  );
}

/** A value as a table's cell, where space around it does not count. */
export function categoryOf(value: unknown): string {
  return String(value).trim().normalize();
}

function inModel(value: InputValue): InputValue {
  return typeof value === 'string' ? categoryOf(value) : value;
}

function listedInput(name: string, given: InputValue[]): Input {
  if (given.length === 0 || given.length > MOST_LISTED_VALUES) {
    const limit = count(MOST_LISTED_VALUES, 'value');
    throw new InputError(`Input ${quote(name)} must list from 1 to ${limit}, but lists ${given.length}.`);
  }
  const misfit = given.findIndex((value) => !VALUE.safeParse(value).success);
  if (misfit >= 0) {
    throw new InputError(
      `A value of input ${quote(name)} must be text, a number, true, false or null, got ${show(given[misfit])}`,
    );
  }
  const ordered = given.every((value) => typeof value === 'number');
  const values = ordered ? given.toSorted((a, b) => Number(a) - Number(b)) : given;
  const keyOf = (value: unknown): string | null => (value === null ? null : categoryOf(value));
  const positions = new Map(values.map((value, position) => [keyOf(value), position]));
  const twice = values.findIndex((value, position) => positions.get(keyOf(value)) !== position);
  if (twice >= 0) throw new InputError(`Input ${quote(name)} lists the value ${show(values[twice])} twice.`);
  const isBoolean = values.every((value) => typeof value === 'boolean' || value === null);
  const categories = isBoolean ? ['false', 'true'] : [...positions.keys()].filter((key) => key !== null).sort();
  const isSwitch = isBoolean || (ordered && values.every((value) => value === 0 || value === 1));
  return {
    column: ordered
      ? { name, kind: 'number', values }
      : { name, kind: isBoolean ? 'boolean' : 'category', categories, values: values.map(inModel) },
    size: values.length,
    ordered,
    first: values.indexOf(given[0]),
    valueAt: (position) => values[position],
    positionOf(value) {
      const bit = isSwitch ? parseYesNo(String(value)) : undefined;
      return positions.get(keyOf(bit === undefined ? value : isBoolean ? bit === 1 : bit)) ?? -1;
    },
  };
}

function rangeInput(name: string, { min, max, step: givenStep }: InputRange): Input {
  const refuse = (problem: string): InputError => new InputError(`The range of input ${quote(name)} ${problem}.`);
  if (min > max) throw refuse(`has its min, ${min}, above its max, ${max}`);
  if (givenStep === undefined && (!Number.isInteger(min) || !Number.isInteger(max) || (min === 0 && max === 1)))
    throw refuse('needs a "step", such as 0.01, which says how finely to find its thresholds');
  const step = givenStep ?? 1;
  if (step <= 0) throw refuse(`must have a step above 0, got ${step}`);
  // Whole multiples of one decimal unit keep 0.1 + 0.2 from becoming 0.30000000000000004.
  const scale = 10 ** Math.max(decimalsOf(min), decimalsOf(step));
  if (Math.max(-min, max, step, 1e-7) * scale >= 10 ** MOST_DIGITS)
    throw refuse(`needs more than ${MOST_DIGITS} digits. Narrow it, or raise its step`);
  const [start, stride] = [Math.round(min * scale), Math.round(step * scale)];
  const valueAt = (position: number): number => (start + position * stride) / scale;
  const nearest = (value: number): number => Math.round((value * scale - start) / stride);
  const size = nearest(max) + (valueAt(nearest(max)) > max ? 0 : 1);
  return {
    column: { name, kind: 'number' },
    size,
    ordered: true,
    first: 0,
    valueAt,
    positionOf(value) {
      const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
      const position = typeof number === 'number' ? nearest(number) : -1;
      return position >= 0 && position < size && valueAt(position) === number ? Math.abs(position) : -1;
    },
  };
}

function decimalsOf(x: number): number {
  const [digits, exponent] = x.toExponential().split('e');
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent));
}

/** For a message about a value that the input does not take. */
export function describeValues({ size, valueAt }: Input): string {
  const shown = size <= 8 ? Array.from({ length: size }, (_, position) => position) : [0, 1, -1, size - 1];
  return shown.map((position) => (position < 0 ? '…' : show(valueAt(position)))).join(', ');
}
