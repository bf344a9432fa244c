import { constants } from 'node:os';
import { caller } from './caller.js';
import { note } from './output.js';

/** npm passes on a Ctrl-C that the terminal has sent already. */
const ECHO_MILLISECONDS = 500;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let listening: { signal: AbortSignal; listener(name: NodeJS.Signals): void } | undefined;

/** Aborts at the first Ctrl-C, so that the command can still print its result, and exits at the second. */
export function abortOnInterrupt(result = 'the best rule'): AbortSignal {
  if (listening) return listening.signal;
  const controller = new AbortController();
  const signal = caller ? AbortSignal.any([controller.signal, caller.signal]) : controller.signal;
  let firstAt = 0;
  const listener = (name: NodeJS.Signals): void => {
    if (signal.aborted) {
      if (performance.now() - firstAt > ECHO_MILLISECONDS) process.exit();
      return;
    }
    firstAt = performance.now();
    process.exitCode = 128 + constants.signals[name];
    note(`\nStopping with ${result} so far. Press Ctrl-C again to quit at once.`);
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, listener);
  listening = { signal, listener };
  return signal;
}

/** After an interrupt the listener stays, as its echo may still come while the output drains. */
export function releaseInterrupts(): void {
  if (listening?.signal.aborted === false) for (const name of SIGNALS) process.off(name, listening.listener);
  listening = undefined;
}
