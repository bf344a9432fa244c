import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';

export interface Fetched<T> {
  /** The last that arrived. It stays while the next is on its way, or fails. */
  value?: T;
  problem?: string;
}

interface Pace {
  /** The least time between two loads, in milliseconds. */
  rest?: number;
  /** Load again after this long, even if nothing is known to have changed. */
  poll?: number;
  /** The same, but only after a failure. */
  retry?: number;
}

/** Loads whenever `causes` change, one load at a time. */
export function useFetched<T>(
  load: () => Promise<T>,
  causes: unknown[],
  { rest = 0, poll, retry }: Pace = {},
): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  const [round, setRound] = useState(0);
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      let again = poll;
      try {
        setFetched({ value: await load() });
      } catch (error) {
        setFetched(({ value }) => ({ value, problem: messageOf(error) }));
        again ??= retry;
      }
      if (again && isWanted) timer = setTimeout(() => setRound(round + 1), again);
      await sleep(rest);
    });
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [...causes, round]);
  return fetched;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
