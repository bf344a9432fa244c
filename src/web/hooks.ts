import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';

interface Fetched<T> {
  /** The last that arrived. It stays while the next is on its way, or fails. */
  value?: T;
  problem?: string;
}

interface Timing {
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
  { rest = 0, poll, retry }: Timing = {},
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

/** State that this browser remembers. `given` replaces what it remembered. */
export function useStored<T>(name: string, initial: T, given?: T): [T, (value: T) => void] {
  const key = `asktree.${name}`;
  const stored = (value: T): T => {
    localStorage.setItem(key, JSON.stringify(value));
    return value;
  };
  const [value, setValue] = useState<T>(() =>
    given ? stored(given) : (JSON.parse(localStorage.getItem(key) ?? 'null') ?? initial),
  );
  return [value, (next) => setValue(stored(next))];
}

export const CONTROL_Z = 'Control+z';

/** Runs the action of a key. */
export function useKeys(actions: Record<string, () => void>, isOn: boolean): void {
  useKeyDown(isOn, (event) => {
    const { repeat, altKey, ctrlKey, metaKey, shiftKey } = event;
    // A key that is held down would answer rows that nobody has seen.
    if (repeat || altKey) return;
    const letter = letterOf(event);
    const key = ctrlKey || metaKey ? (letter === 'z' && !shiftKey ? CONTROL_Z : '') : letter;
    if (!Object.hasOwn(actions, key) || (key === CONTROL_Z && event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    actions[key]();
  });
}

/** Hears the keys that are pressed outside any dialog or list. */
export function useKeyDown(isOn: boolean, listener: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isElsewhere = event.target instanceof HTMLSelectElement || document.querySelector('dialog[open]');
      if (isOn && !isElsewhere) listener(event);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

/** A keyboard in another script goes by the key's place. */
function letterOf({ key, code }: KeyboardEvent): string {
  return (/^(?!\p{Script=Latin})\p{L}$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}

/** Where the focus rests when nothing else should have it: there Space scrolls, and the keys answer. */
export function focusRow(): void {
  document.querySelector<HTMLElement>('.row, #finish')?.focus({ preventScroll: true, focusVisible: false });
}

/** Less than this is padding. */
const SLACK_PIXELS = 12;

/** Whether a box that scrolls has more below what it shows. */
export function useOverflow({ current: box }: RefObject<HTMLElement | null>): boolean {
  const [hasMore, setHasMore] = useState(false);
  useLayoutEffect(() => {
    if (!box) return;
    const measure = (): void => setHasMore(box.scrollHeight - box.scrollTop - box.clientHeight > SLACK_PIXELS);
    const listening = new AbortController();
    box.addEventListener('scroll', measure, listening);
    addEventListener('resize', measure, listening);
    measure();
    return () => listening.abort();
  });
  return hasMore;
}
