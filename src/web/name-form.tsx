import { useLayoutEffect, useRef } from 'preact/hooks';
import { LONGEST_NAME } from '../server/protocol.js';

interface Props {
  name: string;
  action: string;
  onName(name: string): void;
}

export function NameForm({ name, action, onName }: Props) {
  const input = useRef<HTMLInputElement>(null);
  // A dialog around it opens later in the same task.
  useLayoutEffect(() => queueMicrotask(() => input.current?.select()), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    onName(input.current?.value.replace(/[\s\p{Cc}]+/gu, ' ').trim() ?? name);
  };
  return (
    <form class="name-form" onSubmit={submit}>
      <label for="name">Your name</label>
      <div>
        <input
          ref={input}
          id="name"
          defaultValue={name}
          required
          pattern=".*\S.*"
          maxLength={LONGEST_NAME}
          autocomplete="name"
          aria-describedby="name-use"
        />
        <button type="submit" class="primary">
          {action}
        </button>
      </div>
      <p id="name-use" class="hint">
        It is saved with each of your answers. Two people need two names.
      </p>
    </form>
  );
}
