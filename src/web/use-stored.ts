import { useState } from 'preact/hooks';

/** State that this browser remembers. */
export function useStored<T>(name: string, initial: T): [T, (value: T) => void] {
  const key = `asktree.${name}`;
  const [value, setValue] = useState<T>(() => JSON.parse(localStorage.getItem(key) ?? 'null') ?? initial);
  const store = (next: T): void => {
    setValue(next);
    localStorage.setItem(key, JSON.stringify(next));
  };
  return [value, store];
}
