import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { flagOf } from '../base/flags.js';
import { count } from '../base/text.js';
import { readText } from '../node/files.js';
import { readBatches } from '../node/read-table.js';
import { DRIVE_OPTIONS } from '../oracle/run-to-end.js';
import { readBudget } from '../run/options.js';
import { sourceNameOf } from '../table/column.js';
import { type AnyModel, defers, parseAnyModel, parseModel } from '../tree/model.js';
import { Predictor } from '../tree/predict.js';
import { ASK } from '../tree/rule.js';
import { caller } from './caller.js';
import type { CascadeFlags } from './cascade.js';
import { addFlags, addNames, FILE_ARGUMENT } from './flags.js';
import { addOracleFlags, namesAnOracle } from './oracle-flags.js';
import { checkWritable, note } from './output.js';
import {
  addCsvFlags,
  checkNewColumns,
  notePromiseElsewhere,
  noteUnseen,
  predictionTexts,
  printCsv,
  printRows,
  withNullForAsk,
} from './predicted-csv.js';
import { addResumingFlags } from './project-flags.js';
import { addSourceFlags, tableOptions } from './source.js';

const ROWS_PER_BATCH = 20_000;

export function define(command: Command): void {
  command
    .argument('<model>', 'a model saved with --out')
    .argument('<table>', `${FILE_ARGUMENT}; with an oracle, also a database`);
  addFlags(addOracleFlags(addCsvFlags(command)), DRIVE_OPTIONS)
    .optionsGroup('With an oracle, which is asked about the rows that the rule defers:')
    .option('--project <folder>', 'save each answer here, and use those that it holds (default: MODEL.asktree)')
    .option('--budget <n>', "ask about at most this many more rows; none lifts the project's cap", readBudget)
    .option('--retry-skips', 'ask again about the rows that were skipped, or that the oracle failed on')
    .option('--known <file>', 'answers that you have: a table with the columns id and label')
    .option('--positive <value>', 'the value of a label column that means 1')
    .option('--by <name>', 'who answers, for the log')
    .option('--question <text>', "what a person or a model is asked about each row (default: the model's)")
    .option('--hide <a,b>', 'columns that the oracle does not see', addNames);
  addSourceFlags(addResumingFlags(command)).action(runPredict);
}

async function runPredict(modelPath: string, tablePath: string, flags: CascadeFlags): Promise<void> {
  checkWritable(undefined, [modelPath, tablePath, flags.known]);
  const model = parseAnyModel(await readText(modelPath));
  if (namesAnOracle(flags))
    return (await import('./cascade.js')).runCascade(parseModel(model), modelPath, tablePath, flags);
  const usable = ['names', 'as', 'escapeFormulas', ...Object.keys(tableOptions(flags))];
  const stray = Object.keys(flags).find((name) => !usable.includes(name));
  if (stray) throw new InputError(`${flagOf(stray)} needs an oracle, such as --oracle or --oracle-llm.`);
  await streamPredictions(model, tablePath, flags);
}

async function streamPredictions(model: AnyModel, path: string, flags: CascadeFlags): Promise<void> {
  const predictor = new Predictor(model);
  const endings = predictionTexts(model, flags).map((text) => [text]);
  let isFirst = true;
  let [rows, deferred] = [0, 0];
  const reads = flags.escapeFormulas ? undefined : model.columns.map(sourceNameOf);
  for await (const table of readBatches(path, tableOptions(flags), ROWS_PER_BATCH, reads)) {
    checkNewColumns(table.storedNames, [flags.as]);
    for (const text of table.notes) note(text);
    const predictions = predictor.predict(table);
    rows += table.rowCount;
    if (caller) {
      caller.send({ predictions: withNullForAsk(predictions) });
      continue;
    }
    if (defers(model)) deferred += predictions.filter((prediction) => prediction === ASK).length;
    if (isFirst) await printCsv([[...table.storedNames, flags.as]], flags);
    isFirst = false;
    await printRows(table, predictions, endings, flags);
  }
  predictor.end();
  for (const unseen of predictor.unseen.values()) noteUnseen(unseen);
  // A table that is never held whole has no fingerprint, so only another size tells it from the model's.
  notePromiseElsewhere(model, rows === model.origin.rows);
  if (deferred > 0) note(`The rule defers ${count(deferred, 'row')}. Add an oracle to have them decided.`);
}
