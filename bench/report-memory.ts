import { readFileSync, writeSync } from 'node:fs';

/** On Linux `maxRSS` starts at that of the parent, which may have just generated a large table. */
function peakKilobytes(): number {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

// Loaded into a measured process, whose descriptor 3 leads to the benchmark.
process.on('exit', () => writeSync(3, JSON.stringify({ ...process.resourceUsage(), maxRSS: peakKilobytes() })));
