import { InputError, OracleError } from '../base/errors.js';
import { printable, quote } from '../base/text.js';
import type { Oracle } from '../oracle/oracle.js';
import { couldNotStart, describeExit, kill, startShell } from './shell.js';

/** As in `git bisect run`. */
const SKIP_STATUS = 125;
const FIRST_ABORTING_STATUS = 128;
const KEPT_OUTPUT = 2000;
/** A shell or a loader acts on these, so an input of that name would change what is run. */
const RESERVED = /^(?:PATH|IFS|ENV|BASH_ENV|SHELLOPTS|PS4|NODE_OPTIONS|(?:LD|DYLD)_\w+|ASKTREE_INPUT)$/;

/** The environment variable of each input: its name, with _ for each character that a shell does not allow there. */
function variablesOf(names: readonly string[]): Map<string, string> {
  const owners = new Map<string, string>();
  for (const name of names) {
    const variable = name.replace(/\W/g, '_').replace(/^\d/, '_$&');
    const owner = owners.get(variable);
    if (owner !== undefined)
      throw new InputError(`The inputs ${quote(owner)} and ${quote(name)} would both be the variable ${variable}.`);
    if (RESERVED.test(variable))
      throw new InputError(
        `The input ${quote(name)} would change how the command is run. Rename it, and set ${variable} in the command.`,
      );
    owners.set(variable, name);
  }
  return new Map(Array.from(owners, ([variable, name]) => [name, variable]));
}

export interface RunSettings {
  /** What a run that is killed after `seconds` counts as. By default it is no answer. */
  onTimeout?: { seconds: number; label: 1 | null };
  /** Whether the command's output is shown. */
  verbose?: boolean;
}

/** Runs a command for each input, which it finds in its environment. Exit status 0 passes, 125 cannot be run, and 1–124 fail. */
export function runOracle(command: string, names: readonly string[], { onTimeout, verbose }: RunSettings): Oracle {
  const variables = variablesOf(names);
  return (input, { signal }) =>
    new Promise((resolve, reject) => {
      const values = [...variables].map(([name, variable]) => [
        variable,
        input[name] === null ? undefined : String(input[name]),
      ]);
      const env = { ...process.env, ...Object.fromEntries(values), ASKTREE_INPUT: JSON.stringify(input) };
      const shell = startShell(`exec 2>&1\n${command}`, env);
      let output = '';
      let isLate = false;
      const giveUp = (): void => {
        isLate = true;
        kill(shell);
      };
      const timer = onTimeout && setTimeout(giveUp, 1000 * onTimeout.seconds);
      signal.addEventListener('abort', () => kill(shell));
      shell.stdout.on('data', (chunk: string) => {
        output = (output + chunk).slice(-KEPT_OUTPUT);
        if (verbose) process.stderr.write(chunk);
      });
      shell.on('error', (error) => reject(new OracleError(error.message)));
      // What the command left running would hold its output open, and could disturb the next run.
      shell.on('exit', () => kill(shell));
      shell.on('close', (status, killedBy) => {
        clearTimeout(timer);
        if (isLate && onTimeout) resolve(onTimeout.label);
        else if (status === null || status >= FIRST_ABORTING_STATUS || couldNotStart(status))
          reject(new OracleError(whyAborted(status, killedBy, output)));
        else resolve(status === SKIP_STATUS ? null : status === 0 ? 0 : 1);
      });
      shell.stdin.end();
    });
}

function whyAborted(status: number | null, killedBy: string | null, output: string): string {
  const lastLine = printable(output.trim().split('\n').at(-1) ?? '');
  const advice = couldNotStart(status)
    ? ''
    : '. If that is the failure that you are after, end the command with "|| exit 1"';
  return `${describeExit(status, killedBy)}${lastLine && ` (${lastLine})`}${advice}`;
}
