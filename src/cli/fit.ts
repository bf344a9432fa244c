import type { Command } from 'commander';
import { FIT_OPTIONS, type FitOptions, type FitResult, fit } from '../api/fit.js';
import { amount, bound, chance, percent } from '../base/figures.js';
import { parseOptions } from '../base/options.js';
import { count } from '../base/text.js';
import type { TreeOptions } from '../contract/settings.js';
import type { ColumnReport } from '../table/features.js';
import { formatTree } from '../tree/format.js';
import { describeClass, hasCosts } from '../words/describe-class.js';
import { describeColumns } from './describe-columns.js';
import {
  addOutputFlags,
  addTableFlags,
  addTreeFlags,
  FILE_ARGUMENT,
  numberFlag,
  type OutputFlags,
  type TableFlags,
  treeOptions,
} from './flags.js';
import { abortOnInterrupt } from './interrupt.js';
import { checkWritable, note, saveModel, say } from './output.js';
import { openTable } from './source.js';

interface FitFlags extends TreeOptions, TableFlags, OutputFlags {
  labelColumn: string;
  positive?: string;
  delta?: number;
  timeLimit?: number;
  threads?: number;
}

export function addFitCommand(program: Command): void {
  const command = program
    .command('fit')
    .description('find the tree with the fewest mistakes on a labelled table')
    .argument('<table>', FILE_ARGUMENT)
    .requiredOption('--label-column <column>', 'the labels; a row with a blank one counts for nothing')
    .option('--positive <value>', 'the label that means 1')
    .addOption(numberFlag('--delta <d>', 'the chance that the bound on future rows is false (default: 0.05)'))
    .addOption(numberFlag('--time-limit <seconds>', 'then return the best tree so far (default: none)'))
    .addOption(numberFlag('--threads <n>', 'the most threads for a long search (default: one for each core)'));
  addOutputFlags(addTableFlags(addTreeFlags(command))).action(runFit);
}

async function runFit(path: string, flags: FitFlags): Promise<void> {
  const { labelColumn, positive, delta, timeLimit: timeLimitSeconds, threads } = flags;
  const options: FitOptions = { ...treeOptions(flags), labelColumn, positive, delta, timeLimitSeconds, threads };
  parseOptions(FIT_OPTIONS, options);
  checkWritable(flags.out, [path]);
  const table = await openTable(path, flags);
  let columns: ColumnReport[] = [];
  const result = await fit(table, {
    ...options,
    signal: abortOnInterrupt(),
    onColumns: (report) => {
      columns = report;
      note(describeColumns(report, table.rowCount));
    },
  });
  const { model, ...fields } = result;
  say(flags.json ? JSON.stringify(fields) : describeFit(result, options, columns));
  saveModel(flags.out, model);
}

function describeFit(result: FitResult, options: FitOptions, columns: readonly ColumnReport[]): string {
  const { mistakes, optimal, lowerBound, rows, solveSeconds } = result;
  const isPlainCount = options.weightColumn === undefined && !hasCosts(options);
  const seconds = `${solveSeconds.toFixed(2)} s`;
  return [
    formatTree(result.model),
    '',
    `Mistakes: ${amount(mistakes)} on ${count(rows, 'labelled row')}${isPlainCount ? ` (${percent(mistakes, rows)})` : ''}.`,
    optimal
      ? `Optimal: no tree makes fewer. The search took ${seconds}.`
      : `Stopped after ${seconds}, so a better tree may exist. Every tree makes at least ${amount(lowerBound)}.`,
    ...describeClass(options, columns),
    ...describeFutureError(result),
  ].join('\n');
}

function describeFutureError({ futureError, whyNoFutureError }: FitResult): string[] {
  if (!futureError) return [`Future rows: no bound, as ${whyNoFutureError}.`];
  const { errorRate, delta, assumption } = futureError;
  if (errorRate === 1) return ['Future rows: no bound below 100%, as the table has too few rows for this tree.'];
  return [
    `Future rows: with probability at least ${chance(delta)}, the error rate is at most ${bound(100 * errorRate, 'up')}%.`,
    `That assumes that ${assumption}.`,
  ];
}
