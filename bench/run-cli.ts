import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const REPORT_MEMORY = new URL('./report-memory.js', import.meta.url).href;

export interface Measured<T> {
  result: T;
  /** From the start of the process to its end, so with reading the table. */
  seconds: number;
  /** User and system time, over all threads. */
  cpuSeconds: number;
  megabytes: number;
}

/** The result is what the command prints: on stdout, or on stderr if it is expected to fail. */
export function measureCli(args: (string | number)[], stdout: 'pipe' | 'ignore', expectedStatus = 0): Measured<string> {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, MAIN, ...args.map(String)], {
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== expectedStatus) throw new Error(`asktree ${args.join(' ')} ended with ${status}:\n${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(output[3] as string);
  const result = output[status === 0 ? 1 : 2] ?? '';
  return { result, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

export function runCli<T>(...args: (string | number)[]): Measured<T> {
  const measured = measureCli([...args, '--json'], 'pipe');
  return { ...measured, result: JSON.parse(measured.result) };
}
