import type { Command } from 'commander';
import { LEARNER_OPTIONS, type LearnerOptions } from '../contract/settings.js';
import { addTreeFlags, flagsAmong, numberFlag } from './flags.js';
import type { KnownFlags } from './known-labels.js';
import { addMethodFlags } from './method-flags.js';
import { addSourceFlags, type SourceFlags } from './source.js';

/** What defines a run, for each command that can start one. */
export interface RunFlags extends Omit<LearnerOptions, 'known'>, KnownFlags, SourceFlags {}

export function addRunFlags(command: Command): Command {
  command
    .optionsGroup('Labels that you have:')
    .option('--known <file>', 'a table with the columns id and label')
    .option('--known-column <column>', 'a column of the table, blank where unknown')
    .option('--positive <value>', 'the value of a label column that means 1')
    .optionsGroup('When to stop:')
    .addOption(numberFlag('--epsilon <e>', "prove at most 1 + e times the best tree's mistakes (default: 0.1)"))
    .addOption(numberFlag('--delta <d>', 'the chance that the certificate is false (default: 0.05)'))
    .addOption(
      numberFlag('--tolerance <rate>', 'also accept an error rate (with costs: a cost per row) this near the best'),
    )
    .addOption(numberFlag('--budget <n>', 'never ask about more rows than this'))
    .addOption(numberFlag('--seed <n>', 'repeat a run (default: random)'))
    .addOption(numberFlag('--lookahead <n>', 'rows planned ahead; raise it with --concurrency (default: 8)'));
  return addSourceFlags(addMethodFlags(addTreeFlags(command)));
}

/** Without the known labels, which need the table. */
export function runOptions({ known: _, ...flags }: RunFlags): LearnerOptions {
  return flagsAmong(flags, LEARNER_OPTIONS);
}

/** Whether any flag is given that would make another run. */
export function statesSettings(flags: RunFlags): boolean {
  const { budget: _, seed: __, lookahead: ___, ...settings } = runOptions(flags);
  return Object.keys(settings).length > 0 || (flags.known ?? flags.knownColumn) !== undefined;
}
