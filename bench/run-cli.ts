import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const REPORT_MEMORY = new URL('./report-memory.js', import.meta.url).href;

export interface Measured<T> {
  result: T;
  /** From the start of the process to its end, so with reading the table. */
  seconds: number;
  megabytes: number;
}

export function measureCli(args: (string | number)[], stdout: 'pipe' | 'ignore'): Measured<string> {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, MAIN, ...args.map(String)], {
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`asktree ${args.join(' ')} failed:\n${output[2]}`);
  return { result: output[1] ?? '', seconds, megabytes: (Number(output[3]) * 1024) / 1e6 };
}

export function runCli<T>(...args: (string | number)[]): Measured<T> {
  const measured = measureCli([...args, '--json'], 'pipe');
  return { ...measured, result: JSON.parse(measured.result) };
}
