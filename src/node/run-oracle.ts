import { spawnSync } from 'node:child_process';
import { InputError, OracleError } from '../base/errors.js';
import { printable, quote } from '../base/text.js';
import type { Oracle } from '../oracle/oracle.js';
import type { Row } from '../table/table.js';
import { couldNotStart, describeExit, type Exit, isWindows, Shell } from './shell.js';

/** As in `git bisect run`. */
const SKIP_STATUS = 125;
const FIRST_ABORTING_STATUS = 128;
const KEPT_OUTPUT = 2000;
/** cmd.exe exits with 1 for a program that it cannot find, which would read as "fails". Git for Windows has an sh. */
const SH = isWindows ? 'sh' : '/bin/sh';
/** A shell or a loader acts on these, so an input of that name would change what is run. */
const RESERVED = /^(?:PATH|IFS|ENV|BASH_ENV|SHELLOPTS|PS4|OPTIND|NODE_OPTIONS|(?:LD|DYLD)_\w+|ASKTREE_INPUT)$/;

/** The environment variable of each input: its name, with _ for each character that a shell does not allow there. */
function variablesOf(names: readonly string[]): Map<string, string> {
  const owners = new Map<string, string>();
  const variables = new Map<string, string>();
  for (const name of names) {
    const variable = name.replace(/\W/g, '_').replace(/^\d/, '_$&');
    const key = isWindows ? variable.toUpperCase() : variable;
    const owner = owners.get(key);
    if (owner !== undefined)
      throw new InputError(`The inputs ${quote(owner)} and ${quote(name)} would both be the variable ${variable}.`);
    if (RESERVED.test(key))
      throw new InputError(
        `The input ${quote(name)} would change how the command is run. Rename it, and set ${variable} in the command.`,
      );
    owners.set(key, name);
    variables.set(name, variable);
  }
  return variables;
}

interface RunSettings {
  /** What a run that is killed after `seconds` counts as. By default it is no answer. */
  onTimeout?: { seconds: number; label: 1 | null };
  /** Whether the command's output is shown. */
  verbose?: boolean;
  /** By input, how the user wrote those numbers that JavaScript writes otherwise, such as 1.0. */
  spellings?: ReadonlyMap<string, ReadonlyMap<unknown, string>>;
}

/** Runs a command for each input, which it finds in its environment. Exit status 0 passes, 125 cannot be run, and 1–124 fail. */
export function runOracle(command: string, names: readonly string[], settings: RunSettings): Oracle {
  const { onTimeout, verbose, spellings } = settings;
  const variables = variablesOf(names);
  checkSyntax(command);
  const environmentOf = (input: Row): NodeJS.ProcessEnv => {
    const values = [...variables].map(([name, variable]) => {
      const value = input[name];
      if (String(value).includes('\0')) throw new OracleError(`no variable can hold the NUL in ${quote(name)}`);
      return [variable, value === null ? undefined : (spellings?.get(name)?.get(value) ?? String(value))];
    });
    return { ...process.env, ...Object.fromEntries(values), ASKTREE_INPUT: JSON.stringify(input) };
  };
  return async (input, { signal }) => {
    const options = { env: environmentOf(input), shell: SH };
    const shell = await Shell.start(`exec 2>&1\n${command}`, options).catch(adviseOnSize);
    let output = '';
    let isLate = false;
    const giveUp = (): void => {
      isLate = true;
      shell.kill();
    };
    const timer = onTimeout && setTimeout(giveUp, 1000 * onTimeout.seconds);
    signal.addEventListener('abort', () => shell.kill());
    shell.child.stdout.on('data', (chunk: string) => {
      output = (output + chunk).slice(-KEPT_OUTPUT);
      if (verbose) process.stderr.write(chunk);
    });
    shell.child.on('exit', () => {
      clearTimeout(timer);
      // What the command left running could disturb the next run.
      shell.kill();
    });
    shell.child.stdin.end();
    const exit = await shell.ended;
    const { status } = exit;
    if (isLate && onTimeout) return onTimeout.label;
    // On Windows a command that we have killed exits with 1.
    if (signal.aborted) throw signal.reason;
    if (status === null || status >= FIRST_ABORTING_STATUS || couldNotStart(exit))
      throw new OracleError(whyAborted(exit, output));
    return status === SKIP_STATUS ? null : status === 0 ? 0 : 1;
  };
}

/** A shell exits with 2 for a command that it cannot parse, which would read as "fails". */
function checkSyntax(command: string): void {
  const { error, status, stderr } = spawnSync(SH, ['-n', '-c', command], { encoding: 'utf8', windowsHide: true });
  if (error) {
    const advice = isWindows ? ' Run asktree in Git Bash or WSL, or use --oracle-each.' : '';
    throw new InputError(`--run needs the shell sh, which cannot be started (${error.message}).${advice}`);
  }
  if (status !== 0) throw new InputError(`The shell cannot read the command of --run: ${printable(stderr.trim())}`);
}

function adviseOnSize(error: OracleError): never {
  if ((error.cause as NodeJS.ErrnoException).code !== 'E2BIG') throw error;
  throw new OracleError(`${error.message}. Shorten the inputs, or use --oracle-each, which gets them on stdin.`);
}

function whyAborted(exit: Exit, output: string): string {
  const lastLine = printable(output.trim().split('\n').at(-1) ?? '');
  const advice = couldNotStart(exit)
    ? ''
    : '. If that is the failure that you are after, end the command with "|| exit 1"';
  return `${describeExit(exit)}${lastLine && ` (${lastLine})`}${advice}`;
}
