import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { InputError, messageOf, OptionError } from '../base/errors.js';
import { flagOf } from '../base/flags.js';
import { caller, listenToCaller } from './caller.js';
import { COMMANDS, openingOf, PROGRAM_OPENING } from './help.js';
import { releaseInterrupts } from './interrupt.js';
import { addVerboseFlag, EXIT, forgetInputs, note } from './output.js';

/** Runs one command line, and sets the process's exit code. It leaves no state behind for the next. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    await (await programFor(args)).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
    } else {
      const message = error instanceof OptionError ? error.inTerms(flagOf) : messageOf(error);
      if (caller) caller.send({ error: message });
      else note(`asktree: ${message}`);
      if (process.env.ASKTREE_DEBUG) console.error(error);
      process.exitCode ??= error instanceof InputError ? EXIT.badInput : EXIT.failure;
    }
  } finally {
    releaseInterrupts();
    forgetInputs();
  }
}

async function programFor(args: readonly string[]): Promise<Command> {
  const { version, description } = createRequire(import.meta.url)('../../package.json');
  const program = new Command('asktree').description(description).version(version).exitOverride();
  program.configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}` });
  program.addOption(new Option('--stdio').hideHelp()).on('option:stdio', listenToCaller);
  const wanted = args.find((word) => Object.hasOwn(COMMANDS, word));
  program.addHelpText('before', PROGRAM_OPENING);
  for (const [name, { usage, does }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(does).usage(`[options] ${usage}`.trim());
    if (name !== wanted) continue;
    (await import(`./${name}.js`)).define(command);
    addVerboseFlag(command).addHelpText('before', () => openingOf(command));
  }
  return program;
}
