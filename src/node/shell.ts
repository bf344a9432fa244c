import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

export type Shell = ChildProcessByStdio<Writable, Readable, null>;

const hasProcessGroups = process.platform !== 'win32';
const running = new Set<Shell>();
process.on('exit', () => running.forEach(kill));

/**
 * Starts a shell command in a process group of its own. Ctrl-C then reaches asktree alone, which can still collect
 * the answers under way, and `kill` reaches whatever the command started.
 */
export function startShell(command: string, env = process.env): Shell {
  const shell = spawn(command, { shell: true, env, detached: hasProcessGroups, stdio: ['pipe', 'pipe', 'inherit'] });
  // A command need not read its input. If it has died, its exit says so.
  shell.stdin.on('error', () => {});
  shell.stdout.setEncoding('utf8');
  running.add(shell);
  shell.on('close', () => running.delete(shell));
  return shell;
}

export function kill(shell: Shell): void {
  try {
    if (shell.pid !== undefined) process.kill(hasProcessGroups ? -shell.pid : shell.pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** By convention a shell exits with 126 or 127 when it cannot run the program at all. */
export function couldNotStart(status: number | null): boolean {
  return status === 126 || status === 127;
}

export function describeExit(status: number | null, signal: string | null): string {
  if (signal) return `it was killed by ${signal}`;
  return `it exited with status ${status}${couldNotStart(status) ? ', so its program was not found or cannot be run' : ''}`;
}

/** A reply is a few bytes. Far more is a runaway command. */
export const LONGEST_REPLY = 1 << 20;
