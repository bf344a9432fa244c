import { useState } from 'preact/hooks';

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
