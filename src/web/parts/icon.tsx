const PATHS = {
  check: 'M4 10.5l4 4 8-9',
  cross: 'M5 5l10 10M15 5L5 15',
  history: 'M10 3a7 7 0 100 14 7 7 0 000-14zM10 6.5V10l2.5 1.5',
  download: 'M10 3v9.5M6 9l4 4 4-4M4 16.5h12',
  help: 'M10 3a7 7 0 100 14 7 7 0 000-14zM8.2 8.3a1.8 1.8 0 113 1.3c-.7.5-1.2.8-1.2 1.5M10 13.5v.1',
  panel: 'M4.5 4h11A1.5 1.5 0 0117 5.5v9a1.5 1.5 0 01-1.5 1.5h-11A1.5 1.5 0 013 14.5v-9A1.5 1.5 0 014.5 4zM12 4v12',
  person: 'M10 3.5a3 3 0 100 6 3 3 0 000-6zM4 16.5c.5-2.7 2.8-4 6-4s5.5 1.3 6 4',
  play: 'M6.5 4.5v11l9-5.5z',
  pause: 'M7 4.5v11M13 4.5v11',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
