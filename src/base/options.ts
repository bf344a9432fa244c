import { z } from 'zod';
import { InputError } from './errors.js';
import { quoteList, show } from './text.js';

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  return numberWhere((x) => Number.isInteger(x) && x >= least && x <= most, `a whole number ${range}`);
}

export function numberWhere(test: (x: number) => boolean, expected: string): z.ZodType<number> {
  return z.custom<number>((x) => typeof x === 'number' && test(x), expected);
}

export function oneOf<const T extends string>(choices: readonly T[]): z.ZodType<T> {
  return z.custom<T>((x) => choices.includes(x as T), `one of ${choices.join(', ')}`);
}

export function callback<T>(): z.ZodType<T> {
  return z.custom<T>((x) => typeof x === 'function', 'a function');
}

export const positiveNumber = numberWhere((x) => x > 0 && x < Infinity, 'a number above 0');
export const flag = z.boolean('true or false');
export const text = z.string('text');
export const texts = z.array(text, 'a list of texts');
export const abortSignal = z.instanceof(AbortSignal, { error: 'an AbortSignal' });

const schemas = new WeakMap<z.ZodRawShape, z.ZodType>();

/** Checks options at the public boundary. Each schema's error text says what was expected. */
export function parseOptions<Shape extends z.ZodRawShape>(shape: Shape, given: unknown): z.output<z.ZodObject<Shape>> {
  const schema = schemas.get(shape) ?? z.strictObject(shape, 'an object');
  schemas.set(shape, schema);
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data as z.output<z.ZodObject<Shape>>;
  const issue = result.error.issues[0];
  if (issue.code === 'unrecognized_keys') {
    throw new InputError(`Unknown option ${quoteList(issue.keys)}. The options are ${Object.keys(shape).join(', ')}.`);
  }
  throw new InputError(`${issue.path.join('.') || 'options'} must be ${issue.message}, got ${show(issue.input)}`);
}
