#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../base/errors.js';
import { addAnswerCommand } from './answer.js';
import { addAuditCommand } from './audit.js';
import { addDemoCommand } from './demo.js';
import { addExportCommand } from './export.js';
import { addFitCommand } from './fit.js';
import { inFlagTerms } from './flags.js';
import { addInspectCommand } from './inspect.js';
import { addLabelCommand } from './label.js';
import { addLearnCommand } from './learn.js';
import { addNextCommand } from './next.js';
import { EXIT } from './output.js';
import { addPredictCommand } from './predict.js';
import { addProbeCommand } from './probe.js';
import { addReportCommand } from './report.js';
import { addStatusCommand } from './status.js';
import { addThetaCommand } from './theta.js';
import { addVerifyCommand } from './verify.js';

const { version, description } = createRequire(import.meta.url)('../../package.json');
const program = new Command('asktree').description(description).version(version).exitOverride();
const COMMANDS = [
  addDemoCommand,
  addInspectCommand,
  addLearnCommand,
  addLabelCommand,
  addNextCommand,
  addAnswerCommand,
  addStatusCommand,
  addAuditCommand,
  addProbeCommand,
  addFitCommand,
  addPredictCommand,
  addExportCommand,
  addReportCommand,
  addVerifyCommand,
  addThetaCommand,
];
for (const add of COMMANDS) add(program);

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
    process.exitCode ??= error instanceof InputError ? EXIT.badInput : EXIT.failure;
  }
}
