import { OracleError } from '../base/errors.js';
import { type Oracle, parseReply } from '../oracle/oracle.js';
import { couldNotStart, describeExit, kill, LONGEST_REPLY, startShell } from './shell.js';

/** Runs a command once for each row, with the row as JSON on its stdin, and reads the label from its stdout. */
export function eachOracle(command: string): Oracle {
  return async (row, { id, signal }) => parseReply(await runOnce(command, `${JSON.stringify(row)}\n`, signal), id);
}

function runOnce(command: string, input: string, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const shell = startShell(command);
    let output = '';
    signal.addEventListener('abort', () => kill(shell));
    shell.on('error', reject);
    shell.stdout.on('data', (chunk: string) => {
      output += chunk;
      if (output.length <= LONGEST_REPLY) return;
      reject(new OracleError('it printed more than 1 MB, but a reply is one label'));
      kill(shell);
    });
    shell.on('close', (status, killedBy) => {
      if (status === 0) resolve(output);
      else reject(new OracleError(describeExit(status, killedBy), { retry: !couldNotStart(status) }));
    });
    shell.stdin.end(input);
  });
}
