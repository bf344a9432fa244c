import { InputError } from '../base/errors.js';
import { show } from '../base/text.js';

/** Gives the next number of a message, which must be a whole number below `choices`. It costs log2(choices) bits. */
export type ReadMessage = (choices: number) => number;

/**
 * Runs a decoder and counts the bits that it reads. The decoder states the choices before it sees each number, and
 * cannot see where the message ends, so 2^−bits sums to at most 1 over all messages (Kraft's inequality).
 */
export function decode<T>(message: readonly number[], decoder: (read: ReadMessage) => T): { value: T; bits: number } {
  let position = 0;
  let bits = 0;
  let isCounting = true;
  const value = decoder((choices) => {
    if (!isCounting) throw new InputError('The message cannot be read after rebuild has returned.');
    const next = message[position];
    if (!Number.isInteger(next) || next < 0 || !(next + 1 <= choices)) {
      throw new InputError(`message.${position} must be a whole number below ${show(choices)}, got ${show(next)}`);
    }
    position++;
    bits += Math.log2(choices);
    return next;
  });
  isCounting = false;
  return { value, bits };
}
