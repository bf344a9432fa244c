import { useEffect, useReducer, useState } from 'preact/hooks';
import { Labeller } from './labeller.js';

export function useLabeller(name: string): Labeller {
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const [labeller] = useState(() => new Labeller(name, redraw));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('pagehide', () => labeller.leave(), listening);
    addEventListener('pageshow', ({ persisted }) => persisted && !labeller.turn.card && labeller.seek(), listening);
    // An action that waits for the server is kept nowhere else.
    addEventListener(
      'beforeunload',
      (event) => labeller.pending && labeller.problem && event.preventDefault(),
      listening,
    );
    labeller.seek();
    return () => {
      listening.abort();
      labeller.leave();
    };
  }, []);
  return labeller;
}
