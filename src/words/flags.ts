/** The flag for a library option: timeLimitSeconds is --time-limit. */
export function flagOf(option: string): string {
  const name = option.replace(/Seconds$/, '').replace(/^types$/, 'type');
  return `--${name.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`)}`;
}
