import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, OracleError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { asciiJson, printable, quote, show } from '../base/text.js';
import {
  isAnswer,
  isMeantAsReply,
  keyOfId,
  labelIn,
  type Oracle,
  Overdue,
  parseJsonOrNothing,
} from '../oracle/oracle.js';
import { describeExit, LONGEST_REPLY, Shell } from './shell.js';

/** After its stdin is closed, the command gets this long to tidy up. */
const EXIT_MILLISECONDS = 2000;
const FORM = 'Each answer must be a line like {"id": 17, "label": 1}';

interface Waiting {
  resolve(label: Label | null): void;
  reject(error: unknown): void;
  /** Fails the call, but leaves its answer free to come. */
  giveUp(reason: string): void;
}

/** One long-running command that speaks JSON Lines. A row that it may still be working on is never sent again. */
export class LinesOracle {
  private shell: Promise<Shell> | undefined;
  private readonly waiting = new Map<string | undefined, Waiting>();
  /** Why no more rows are sent. */
  private trouble: string | undefined;
  /** The last line of logs, unless an answer has come since. */
  private lastLog: string | undefined;
  private labelNames: readonly string[] | undefined;

  constructor(private readonly command: string) {}

  readonly ask: Oracle = async (row, { id, signal, labelNames }) => {
    this.labelNames = labelNames;
    this.shell ??= this.start();
    const { stdin } = (await this.shell).child;
    if (this.trouble) throw new OracleError(this.trouble);
    return new Promise((resolveCall, rejectCall) => {
      const giveUp = (reason: string): void => {
        this.trouble ??= reason;
        // A command that does not flush, or that reads all of its input first, now gives the answers that it holds.
        stdin.end();
        rejectCall(new Overdue(reason, answer));
      };
      const answer = new Promise<Label | null>((resolve, reject) => {
        this.waiting.set(keyOfId(id), { resolve, reject, giveUp });
      });
      answer.then(resolveCall, rejectCall);
      signal.addEventListener('abort', () => giveUp(`${messageOf(signal.reason)}. ${this.adviceOnSilence()}`));
      stdin.write(`${asciiJson({ id, row })}\n`);
    });
  };

  async close(): Promise<void> {
    const shell = await this.shell?.catch(() => undefined);
    if (!shell) return;
    shell.child.stdin.end();
    await Promise.race([shell.ended, sleep(EXIT_MILLISECONDS, undefined, { ref: false })]);
    shell.kill();
    shell.child.stdout.destroy();
  }

  private async start(): Promise<Shell> {
    const shell = await Shell.start(this.command);
    const { stdout } = shell.child;
    let lineLength = 0;
    stdout.on('data', (chunk: string) => {
      lineLength = /[\r\n]/.test(chunk) ? 0 : lineLength + chunk.length;
      if (lineLength <= LONGEST_REPLY) return;
      this.die('it printed a line of more than 1 MB');
      stdout.destroy();
    });
    createInterface({ input: stdout }).on('line', (line) => this.receive(line.trim()));
    shell.ended.then((exit) => this.die(`${describeExit(exit)}, before it had answered`));
    return shell;
  }

  private receive(line: string): void {
    if (line === '') return;
    const reply = parseJsonOrNothing(line);
    if (!isMeantAsReply(line, this.labelNames)) {
      this.lastLog = line;
      process.stderr.write(`${printable(line)}\n`);
    } else if (!isAnswer(reply) || !('id' in reply)) this.complain(`it printed ${quote(line)}. ${FORM}.`);
    else this.answer(reply);
  }

  private answer(reply: { id?: unknown; label?: unknown }): void {
    const waiting = this.waiting.get(keyOfId(reply.id));
    if (!waiting) {
      this.complain(`it answered for the id ${show(reply.id)}, which is not waiting for an answer`);
      return;
    }
    this.waiting.delete(keyOfId(reply.id));
    this.lastLog = undefined;
    try {
      waiting.resolve(labelIn(reply, this.labelNames));
    } catch (error) {
      waiting.reject(error);
    }
  }

  private adviceOnSilence(): string {
    if (this.lastLog !== undefined) return `Instead it printed ${quote(this.lastLog)}. ${FORM}.`;
    return 'It must print one line for each line that it reads, and flush its output. If it is slow, raise --timeout.';
  }

  /** Stops the run. The rows that were sent may yet be answered, and are paid for. */
  private complain(reason: string): void {
    if (this.trouble) return;
    this.trouble = reason;
    [...this.waiting.values()].at(-1)?.giveUp(reason);
  }

  private die(reason: string): void {
    this.trouble ??= reason;
    for (const { reject } of this.waiting.values()) reject(new OracleError(this.trouble));
  }
}
