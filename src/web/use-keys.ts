import { useLayoutEffect } from 'preact/hooks';

export const CONTROL_Z = 'Control+z';

/** Runs the action of a key that is pressed outside any dialog or list. */
export function useKeys(actions: Record<string, () => void>, isOn: boolean): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { repeat, altKey, ctrlKey, metaKey, shiftKey } = event;
      const isTyping = event.target instanceof HTMLSelectElement || document.querySelector('dialog[open]');
      // A key that is held down would answer rows that nobody has seen.
      if (!isOn || repeat || altKey || isTyping) return;
      const letter = letterOf(event);
      const key = ctrlKey || metaKey ? (letter === 'z' && !shiftKey ? CONTROL_Z : '') : letter;
      if (!Object.hasOwn(actions, key)) return;
      event.preventDefault();
      actions[key]();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

/** A keyboard in another script goes by the key's place. */
function letterOf({ key, code }: KeyboardEvent): string {
  return (/^(?!\p{Script=Latin})\p{L}$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}
