import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import killTree from 'tree-kill';
import { messageOf, OracleError } from '../base/errors.js';

export const isWindows = process.platform === 'win32';

/** A reply is a few bytes. Far more is a runaway command. */
export const LONGEST_REPLY = 1 << 20;
/** How long a command's output is still read after its exit, if something that it started holds the pipe open. */
const LINGER_MILLISECONDS = 500;
/** The system is short of processes, memory or files, which may pass. */
const PASSING_SHORTAGES = ['EAGAIN', 'ENOMEM', 'EMFILE', 'ENFILE'];

export interface Exit {
  status: number | null;
  signal: string | null;
}

interface ShellOptions {
  env?: NodeJS.ProcessEnv;
  /** By default the system's own. */
  shell?: string;
}

const running = new Set<Shell>();
process.on('exit', () => {
  for (const shell of running) shell.kill();
});

/**
 * A shell command in a process group of its own. Ctrl-C then reaches asktree alone, which can still collect the answers
 * under way, and `kill` reaches whatever the command started.
 */
export class Shell {
  /** Resolves once the command has exited and its output has been read. */
  readonly ended: Promise<Exit>;

  private constructor(readonly child: ChildProcessByStdio<Writable, Readable, Readable | null>) {
    // A command need not read its input. If it has died, its exit says so.
    child.stdin.on('error', () => {});
    child.stdout.setEncoding('utf8');
    child.stderr?.on('data', (chunk) => process.stderr.write(chunk));
    running.add(this);
    // The immediate gives what is in the pipe one more turn, however long the event loop was kept busy.
    const letGo = (): unknown => setImmediate(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()));
    child.on('exit', () => setTimeout(letGo, LINGER_MILLISECONDS).unref());
    this.ended = new Promise((resolve) =>
      child.on('close', (status, signal) => {
        running.delete(this);
        resolve({ status, signal });
      }),
    );
  }

  /** Throws if the shell itself cannot be started, so that this is never taken for the command's exit. */
  static async start(command: string, { env, shell }: ShellOptions = {}): Promise<Shell> {
    try {
      const child = spawn(command, {
        env,
        shell: shell ?? true,
        detached: !isWindows,
        windowsHide: true,
        // On Windows, a command that shares no stream of ours gets a console of its own, which Ctrl-C does not reach.
        stdio: ['pipe', 'pipe', isWindows ? 'pipe' : 'inherit'],
      }) as Shell['child'];
      if (child.pid === undefined) await new Promise((_, reject) => child.on('error', reject));
      return new Shell(child);
    } catch (cause) {
      const { code = '' } = cause as NodeJS.ErrnoException;
      const reason = code === 'E2BIG' ? 'its environment is larger than the system allows (E2BIG)' : messageOf(cause);
      throw new OracleError(`it could not be started: ${reason}`, { cause, retry: PASSING_SHORTAGES.includes(code) });
    }
  }

  kill(): void {
    const { exitCode, signalCode } = this.child;
    const pid = this.child.pid as number;
    if (isWindows) {
      // Windows has no process groups, and may give the id of a process that has ended to another.
      if (exitCode === null && signalCode === null) killTree(pid, 'SIGKILL', () => {});
      return;
    }
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

/** By convention a shell exits with 126 or 127 when it cannot run the program at all. */
export function couldNotStart({ status }: Exit): boolean {
  return status === 126 || status === 127;
}

export function describeExit(exit: Exit): string {
  if (exit.signal) return `it was killed by ${exit.signal}`;
  return `it exited with status ${exit.status}${couldNotStart(exit) ? ', so its program was not found or cannot be run' : ''}`;
}
