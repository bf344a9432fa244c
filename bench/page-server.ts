import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { MAIN } from './run-cli.js';

export interface Turn {
  card: { id: number; row: Record<string, string> } | null;
  done: boolean;
}

/** `asktree label` in a process of its own. */
export class PageServer {
  private constructor(
    private readonly child: ChildProcess,
    readonly link: URL,
  ) {}

  static async start(...args: (string | number)[]): Promise<PageServer> {
    const child = spawn(process.execPath, [MAIN, 'label', ...args.map(String), '--no-open'], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const lines: string[] = [];
    for await (const line of createInterface({ input: child.stderr })) {
      const link = /^Label at (\S+)/.exec(line)?.[1];
      if (link) return new PageServer(child, new URL(link));
      lines.push(line);
    }
    throw new Error(lines.join('\n'));
  }

  async call<T = Turn>(path: string, body?: object): Promise<T> {
    const headers = {
      Authorization: `Bearer ${this.link.searchParams.get('token')}`,
      'Content-Type': 'application/json',
    };
    const response = await fetch(new URL(`/api/${path}`, this.link), {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as T;
  }

  /** Waits for a row, or for the end. */
  async next(by: string): Promise<Turn> {
    const turn = await this.call('next', { by, wait: true });
    return turn.card || turn.done ? turn : this.next(by);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }
}
