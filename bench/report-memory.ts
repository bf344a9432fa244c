import { writeSync } from 'node:fs';

// Loaded into a measured process, whose descriptor 3 leads to the benchmark.
process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
