import { useStored } from './use-stored.js';

const link = new URL(location.href);
const linked = link.searchParams.get('by') ?? undefined;
// The name leaves the address, so that a link which is copied from there asks the next person for theirs.
link.searchParams.delete('by');
history.replaceState(null, '', link);

/** The labeller's name: the one in the link, or else the one that this browser last used. Null if there is none. */
export function useName(): [string | null, (name: string) => void] {
  return useStored<string | null>('name', null, linked);
}
