import { OracleError } from '../base/errors.js';
import { asciiJson, printable } from '../base/text.js';
import { isMeantAsReply, type Oracle, parseJsonOrNothing, parseReply } from '../oracle/oracle.js';
import { couldNotStart, describeExit, LONGEST_REPLY, Shell } from './shell.js';

/** Runs a command once for each row, with the row as JSON on its stdin, and reads the label from its stdout. */
export function eachOracle(command: string): Oracle {
  return async (row, { id, signal, labelNames }) => {
    const shell = await Shell.start(command);
    let output = '';
    signal.addEventListener('abort', () => shell.kill());
    shell.child.stdout.on('data', (chunk: string) => {
      if (output.length <= LONGEST_REPLY) output += chunk;
      if (output.length > LONGEST_REPLY) shell.kill();
    });
    shell.child.stdin.end(`${asciiJson(row)}\n`);
    const exit = await shell.ended;
    if (output.length > LONGEST_REPLY) throw new OracleError('it printed more than 1 MB, but a reply is one label');
    if (exit.status !== 0) throw new OracleError(describeExit(exit), { retry: !couldNotStart(exit) });
    return parseReply(withoutLogs(output, labelNames), id, labelNames);
  };
}

/** The last line, if no other could be the reply. Lines after a label may take it back, so those make no reply. */
function withoutLogs(output: string, labelNames?: readonly string[]): string {
  const isReply = (line: string): boolean => isMeantAsReply(line, labelNames);
  const logs = output.trim().split(/\s*[\r\n]\s*/);
  const last = logs.pop() as string;
  if (parseJsonOrNothing(output) !== undefined || !isReply(last) || logs.some(isReply)) return output;
  for (const line of logs) process.stderr.write(`${printable(line)}\n`);
  return last;
}
