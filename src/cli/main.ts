#!/usr/bin/env node
import { serveCaller } from './caller.js';
import { main } from './commands.js';
import { EXIT } from './output.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code === 'EPIPE') process.exit();
  console.error(`asktree: Cannot write the output: ${error.message}`);
  process.exit(EXIT.failure);
});
// Losing the progress line must not end a run.
process.stderr.on('error', () => {});

if (process.argv[2] === '--serve') serveCaller(main);
else await main(process.argv.slice(2));
