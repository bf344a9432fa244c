#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../errors.js';
import { addDemoCommand } from './demo.js';
import { addFitCommand } from './fit.js';
import { inFlagTerms } from './flags.js';
import { addLearnCommand } from './learn.js';
import { EXIT } from './output.js';
import { addPredictCommand } from './predict.js';
import { addThetaCommand } from './theta.js';

const { version, description } = createRequire(import.meta.url)('../../package.json');
const program = new Command('asktree').description(description).version(version).exitOverride();
for (const add of [addDemoCommand, addLearnCommand, addFitCommand, addPredictCommand, addThetaCommand]) add(program);

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code === 'EPIPE') process.exit();
  console.error(`asktree: Cannot write the output: ${error.message}`);
  process.exit(EXIT.failure);
});
// Losing the progress line must not end a run.
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else {
    console.error(`asktree: ${inFlagTerms(messageOf(error))}`);
    if (process.env.ASKTREE_DEBUG) console.error(error);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failure;
  }
}
