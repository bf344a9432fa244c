import { constants } from 'node:os';
import { caller } from './caller.js';
import { note } from './output.js';

/** npm passes on a Ctrl-C that the terminal has sent already. */
const ECHO_MILLISECONDS = 500;

let signal: AbortSignal | undefined;

/** Aborts at the first Ctrl-C, so that the command can still print its result, and exits at the second. */
export function abortOnInterrupt(result = 'the best rule'): AbortSignal {
  if (signal) return signal;
  const controller = new AbortController();
  signal = controller.signal;
  if (caller?.signal.aborted) controller.abort();
  caller?.signal.addEventListener('abort', () => controller.abort());
  let firstAt = 0;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) {
        if (performance.now() - firstAt > ECHO_MILLISECONDS) process.exit();
        return;
      }
      firstAt = performance.now();
      process.exitCode = 128 + constants.signals[name];
      note(`\nStopping with ${result} so far. Press Ctrl-C again to quit at once.`);
      controller.abort();
    });
  }
  return controller.signal;
}
