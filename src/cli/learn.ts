import type { Command } from 'commander';
import { LEARN_OPTIONS, type LearnOptions } from '../learn.js';
import type { LearnResult } from '../learner.js';
import { readTable } from '../node/read-table.js';
import { parseOptions } from '../options.js';
import type { Oracle } from '../oracle/oracle.js';
import type { LearnerOptions } from '../run/settings.js';
import { count } from '../text.js';
import { AnswersFile } from './answers-file.js';
import {
  addOutputFlags,
  addTableFlags,
  addTreeFlags,
  numberFlag,
  type OutputFlags,
  type TableFlags,
  tableOptions,
  treeOptions,
} from './flags.js';
import { type KnownFlags, knownLabels } from './known-labels.js';
import { addMethodFlags, methodOptions } from './method-flags.js';
import { addOracleFlags, type OracleFlags, oracleFrom } from './oracle-flags.js';
import { checkWritable, EXIT, note, saveModel, say } from './output.js';
import { watchLearning } from './watch.js';

interface LearnFlags extends Omit<LearnerOptions, 'known'>, OracleFlags, KnownFlags, TableFlags, OutputFlags {
  answers?: string;
}

export function addLearnCommand(program: Command): void {
  const command = program
    .command('learn')
    .description('ask about few rows, and return a tree with a certificate')
    .argument('<table>', 'a CSV file with a header');
  addOracleFlags(command)
    .addOption(numberFlag('--lookahead <n>', 'rows planned ahead; raise it with --concurrency (default: 8)'))
    .option('--answers <file>', 'save each answer here, and go on from those that it holds')
    .option('--known <file>', 'labels that you have already, as CSV with the columns id and label')
    .option('--known-column <column>', 'the same in a column of the table, blank where unknown')
    .optionsGroup('When to stop:')
    .addOption(numberFlag('--epsilon <e>', "prove at most 1 + e times the best tree's mistakes (default: 0.1)"))
    .addOption(numberFlag('--delta <d>', 'the chance that the certificate is false (default: 0.05)'))
    .addOption(
      numberFlag('--tolerance <rate>', 'also accept an error rate (with costs: a cost per row) this near the best'),
    )
    .addOption(numberFlag('--budget <n>', 'never ask about more rows than this'))
    .addOption(numberFlag('--seed <n>', 'repeat a run (default: random)'));
  addOutputFlags(addTableFlags(addMethodFlags(addTreeFlags(command)))).action(runLearn);
}

async function runLearn(path: string, flags: LearnFlags): Promise<void> {
  const { epsilon, delta, tolerance, budget, lookahead, concurrency, retries, timeout: timeoutSeconds, out } = flags;
  const options: LearnOptions = {
    ...treeOptions(flags),
    ...methodOptions(flags),
    epsilon,
    delta,
    tolerance,
    budget,
    lookahead,
    concurrency,
    retries,
    timeoutSeconds,
  };
  // Slips show before a large table is read.
  const checked = parseOptions(LEARN_OPTIONS, { ...options, seed: flags.seed });
  const { oracle, close } = oracleFrom(flags);
  checkWritable(out, [path, flags.answers, flags.known]);
  const table = await readTable(path, tableOptions(flags));
  const known = await knownLabels(table, flags);

  const isPaid = typeof oracle === 'function';
  const stem = out?.replace(/\.json$/, '') ?? `asktree-${checked.seed}`;
  const answersPath = flags.answers ?? (isPaid ? AnswersFile.unusedPath(stem) : undefined);
  const file = answersPath === undefined ? undefined : await AnswersFile.open(answersPath, table);
  const seed = flags.seed ?? file?.seed ?? checked.seed;
  if (file?.labels.size) note(`Going on from ${count(file.labels.size, 'stored answer')}, with seed ${seed}.`);
  try {
    const { result, description } = await watchLearning(table, isPaid && file ? storedFirst(file, oracle) : oracle, {
      ...options,
      ...known,
      seed,
      earlierBudgets: file?.budgetsOf(seed),
      onAnswer: (answer) => file?.add({ ...answer, seed, budget }),
    });
    const { model, ...fields } = result;
    say(flags.json ? JSON.stringify(fields) : description);
    if (result.failure) note(`asktree: ${result.failure}`);
    if (result.stopped === 'failed') process.exitCode ??= EXIT.failure;
    if (file?.labels.size) note(whereAnswersAre(file, result));
    saveModel(out, model);
  } finally {
    file?.close();
    await close?.();
  }
}

/** A stored answer stays unknown to the learner until its row comes up, so reusing it is as good as asking. */
function storedFirst({ labels }: AnswersFile, oracle: Oracle): Oracle {
  return (row, context) => {
    const label = labels.get(context.id);
    return label === undefined ? oracle(row, context) : label;
  };
}

function whereAnswersAre({ path, labels }: AnswersFile, result: LearnResult): string {
  const saved = `${path} holds ${count(labels.size, 'answer')}.`;
  if (result.stopped === 'certified') return saved;
  return `${saved} To go on from them, repeat the command with --answers ${path}${result.stopped === 'budget' ? ' and a larger --budget' : ''}.`;
}
