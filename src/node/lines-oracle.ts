import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { messageOf, OracleError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { quote, show } from '../base/text.js';
import { checkLabel, type Oracle, parseJsonOrNothing } from '../oracle/oracle.js';
import type { RowId } from '../pool/pool.js';
import { describeExit, kill, LONGEST_REPLY, type Shell, startShell } from './shell.js';

/** After its stdin is closed, the command gets this long to tidy up. */
const EXIT_MILLISECONDS = 2000;

interface Waiting {
  resolve(label: Label | null): void;
  reject(error: OracleError): void;
}

/** One long-running command that speaks JSON Lines. It may still be working on a row, so none is sent twice. */
export class LinesOracle {
  private shell: Shell | undefined;
  private readonly waiting = new Map<RowId, Waiting>();
  private death: OracleError | undefined;

  constructor(private readonly command: string) {}

  readonly ask: Oracle = (row, { id, signal }) =>
    new Promise((resolve, reject) => {
      if (this.death) throw this.death;
      this.shell ??= this.start();
      this.waiting.set(id, { resolve, reject });
      signal.addEventListener('abort', () => {
        const advice = 'It must print one line for each line that it reads, and flush its output.';
        reject(new OracleError(`${messageOf(signal.reason)}. ${advice}`));
      });
      this.shell.stdin.write(`${JSON.stringify({ id, row })}\n`);
    });

  async close(): Promise<void> {
    const { shell } = this;
    if (!shell) return;
    shell.stdin.end();
    const isRunning = shell.exitCode === null && shell.signalCode === null;
    if (isRunning) await once(shell, 'exit', { signal: AbortSignal.timeout(EXIT_MILLISECONDS) }).catch(() => {});
    kill(shell);
    shell.stdout.destroy();
  }

  private start(): Shell {
    const shell = startShell(this.command);
    let lineLength = 0;
    shell.stdout.on('data', (chunk: string) => {
      lineLength = chunk.includes('\n') ? 0 : lineLength + chunk.length;
      if (lineLength <= LONGEST_REPLY) return;
      this.die('it printed a line of more than 1 MB');
      shell.stdout.destroy();
    });
    createInterface({ input: shell.stdout }).on('line', (line) => this.receive(line.trim()));
    shell.on('error', (error) => this.die(error.message));
    shell.on('close', (status, signal) => this.die(`${describeExit(status, signal)}, before it had answered`));
    return shell;
  }

  private receive(line: string): void {
    if (line === '') return;
    const reply = parseJsonOrNothing(line);
    if (typeof reply !== 'object' || reply === null || !('id' in reply) || !('label' in reply)) {
      this.complain(
        `it printed ${quote(line)}, but each line must be like {"id": 17, "label": 1}. Send logs to stderr.`,
      );
      return;
    }
    const waiting = this.waiting.get(reply.id as RowId);
    if (!waiting) {
      this.complain(`it answered for the id ${show(reply.id)}, which is not waiting for an answer`);
      return;
    }
    this.waiting.delete(reply.id as RowId);
    try {
      waiting.resolve(checkLabel(reply.label));
    } catch (error) {
      waiting.reject(error as OracleError);
    }
  }

  /** Fails one call, which stops the run. The others may yet be answered, and are paid for. */
  private complain(reason: string): void {
    if (this.death) return;
    this.death = new OracleError(reason);
    [...this.waiting.values()].at(-1)?.reject(this.death);
  }

  private die(reason: string): void {
    this.death ??= new OracleError(reason);
    for (const { reject } of this.waiting.values()) reject(this.death);
  }
}
