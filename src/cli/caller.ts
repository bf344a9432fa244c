// With --stdio, the command talks to the program that started it, one JSON object to a line. This is how the Python
// package drives it, and no public interface: python/src/asktree/_command.py is the other end.

import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import type { FilledRows } from '../api/filled-rows.js';
import { InputError, OracleError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { keyOfId, labelIn, type Oracle } from '../oracle/oracle.js';
import type { RowId } from '../pool/pool.js';
import type { Row } from '../table/table.js';

/** For a progress bar. */
export interface Counts {
  labels: number;
  total?: number;
}

type Message =
  | { note: string }
  | ({ progress: string } & Partial<Counts>)
  | { question: { id: RowId; row: Row } }
  /** `ask` is null. */
  | { predictions: (Label | null)[] }
  | FilledRows
  /** The fields of --json, the words that a person would get, and the tree as SVG. */
  | { result: object; text: string; picture?: string }
  | { error: string }
  /** With --serve, a command has ended. */
  | { exit: number };

export interface Reply {
  id: RowId;
  label?: unknown;
  error?: string;
}

class Caller {
  private readonly controller = new AbortController();
  /** Aborted once the caller says `{"stop": true}`, or has gone. */
  readonly signal: AbortSignal = this.controller.signal;
  onReply: ((reply: Reply) => void) | undefined;
  onRun: ((request: { run: string[]; cwd: string }) => void) | undefined;

  constructor() {
    createInterface({ input: process.stdin })
      .on('line', (line) => {
        const message = JSON.parse(line);
        if (message.stop) this.controller.abort();
        else if (message.run) this.onRun?.(message);
        else this.onReply?.(message);
      })
      .on('close', () => this.controller.abort());
    // Listening must not keep a finished command alive. A call that waits for its answer has a timer that does.
    process.stdin.unref?.();
  }

  send(message: Message): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }
}

/** Undefined without --stdio. */
export let caller: Caller | undefined;

export function listenToCaller(): void {
  caller ??= new Caller();
}

/** For --serve: one process runs each command line that the caller sends, one at a time, until the caller has gone. */
export function serveCaller(main: (args: string[]) => Promise<void>): void {
  listenToCaller();
  const own = caller as Caller;
  process.stdin.ref?.();
  own.onRun = async ({ run, cwd }) => {
    process.chdir(cwd);
    await main(run);
    // On Windows, a folder that a process is in cannot be deleted.
    process.chdir(tmpdir());
    own.send({ exit: Number(process.exitCode ?? 0) });
    process.exitCode = undefined;
  };
}

/** For `--oracle -`: the program that started the command answers. It gives what it has before it stops the run. */
export function callerOracle(): Oracle {
  if (!caller) throw new InputError('--oracle needs a command, got "-".');
  const { signal } = caller;
  const waiting = new Map<string | undefined, (reply?: Reply) => void>();
  caller.onReply = (reply) => waiting.get(keyOfId(reply.id))?.(reply);
  signal.addEventListener('abort', () => {
    for (const resolve of waiting.values()) resolve();
  });
  return async (row, { id, labelNames }) => {
    const reply = await new Promise<Reply | undefined>((resolve) => {
      waiting.set(keyOfId(id), resolve);
      if (signal.aborted) resolve(undefined);
      else caller?.send({ question: { id, row } });
    });
    waiting.delete(keyOfId(id));
    if (!reply) throw new OracleError('the run stopped');
    return labelIn(reply, labelNames);
  };
}
