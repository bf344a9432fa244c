import type { Command } from 'commander';
import { FIT_OPTIONS, type FitOptions, type FitResult, fit } from '../api/fit.js';
import { amount, bound, chance, percent } from '../base/figures.js';
import { MOST_CLASSES } from '../base/label.js';
import { optionsAmong, parseOptions } from '../base/options.js';
import { asciiJson, count, quoteList } from '../base/text.js';
import { hasCosts } from '../run/options.js';
import type { ColumnReport } from '../table/features.js';
import { formatTree } from '../tree/format.js';
import { describeFewLeaves } from '../words/classes.js';
import { describeClass } from '../words/describe-class.js';
import { caller } from './caller.js';
import { noteColumns } from './describe-columns.js';
import { addFlags, addOutputFlags, FILE_ARGUMENT, type OutputFlags } from './flags.js';
import { abortOnInterrupt } from './interrupt.js';
import { checkWritable, saveModel, say } from './output.js';
import { addTableFlags, openTable, type TableFlags } from './source.js';

interface FitFlags extends FitOptions, TableFlags, OutputFlags {}

export function define(command: Command): void {
  command
    .argument('<table>', FILE_ARGUMENT)
    .requiredOption('--label-column <column>', 'the labels; a row with a blank one counts for nothing');
  addOutputFlags(addTableFlags(addFlags(command, FIT_OPTIONS))).action(runFit);
}

async function runFit(path: string, flags: FitFlags): Promise<void> {
  const options = optionsAmong(FIT_OPTIONS, flags) as FitOptions;
  parseOptions(FIT_OPTIONS, options);
  checkWritable(flags.out, [path]);
  const table = await openTable(path, flags);
  let columns: ColumnReport[] = [];
  const result = await fit(table, {
    ...options,
    signal: abortOnInterrupt(),
    onColumns: (report) => {
      columns = report;
      noteColumns(report, table.rowCount);
    },
  });
  const { model, ...fields } = result;
  if (caller) caller.send({ result: fields, text: describeFit(result, options, columns) });
  else say(flags.json ? asciiJson(fields) : describeFit(result, options, columns));
  saveModel(flags.out, model);
}

function describeFit(result: FitResult, options: FitOptions, columns: readonly ColumnReport[]): string {
  const { mistakes, score, optimal, lowerBound, rows, solveSeconds, unseenClasses = [] } = result;
  const isPlainCount = options.weightColumn === undefined && !hasCosts(options);
  const seconds = `${solveSeconds.toFixed(2)} s`;
  return [
    formatTree(result.model),
    '',
    `Mistakes: ${amount(mistakes)} on ${count(rows, 'labelled row')}${isPlainCount ? ` (${percent(mistakes, rows)})` : ''}.`,
    ...(score === undefined
      ? []
      : [
          `Score: ${amount(score)} with the penalty for its leaves${isPlainCount ? ` (${percent(score, rows)})` : ''}.`,
        ]),
    optimal
      ? `Optimal: no tree ${score === undefined ? 'makes fewer' : 'scores lower'}. The search took ${seconds}.`
      : `Stopped after ${seconds}, so a better tree may exist. Every tree ${score === undefined ? 'makes' : 'scores'} at least ${amount(lowerBound)}.`,
    ...describeClass({ ...options, labelNames: result.model.labelNames, columns }),
    ...describeFutureError(result),
    ...describeFewLeaves(result.model.labelNames.length, parseOptions(FIT_OPTIONS, options), false),
    ...(unseenClasses.length > 0 ? [`No row is labelled ${quoteList(unseenClasses, MOST_CLASSES)}.`] : []),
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
