import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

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
