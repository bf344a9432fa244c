import { once } from 'node:events';
import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { count, quote, quoteList } from '../base/text.js';
import { readText } from '../node/files.js';
import { readBatches } from '../node/read-table.js';
import { csvLine, writeCsv } from '../table/spreadsheet.js';
import type { Table } from '../table/table.js';
import { parseAnyModel, readingVersionOf } from '../tree/model.js';
import { Predictor } from '../tree/predict.js';
import { ASK } from '../tree/rule.js';
import { FILE_ARGUMENT } from './flags.js';
import { checkWritable, note } from './output.js';
import { addTableFlags, type TableFlags, tableOptions } from './table-flags.js';

interface PredictFlags extends TableFlags {
  names?: boolean;
  as: string;
  escapeFormulas?: boolean;
}

const ROWS_PER_BATCH = 20_000;
const ROWS_PER_WRITE = 2000;

export function define(command: Command): void {
  command
    .argument('<model>', 'a model saved with --out')
    .argument('<table>', FILE_ARGUMENT)
    .option('--names', "print the classes' names instead of their positions")
    .option('--as <name>', 'what to call the new column', 'prediction')
    .option('--escape-formulas', "put ' before cells that a spreadsheet would evaluate");
  addTableFlags(command).action(runPredict);
}

async function runPredict(modelPath: string, tablePath: string, flags: PredictFlags): Promise<void> {
  checkWritable(undefined, [modelPath, tablePath]);
  const model = parseAnyModel(await readText(modelPath));
  const predictor = new Predictor(model);
  const names = model.labelNames.map((name, label) => (flags.names ? name : String(label)));
  names[ASK] = 'ask';
  const options = { ...tableOptions(flags), readingVersion: flags.readingVersion ?? readingVersionOf(model) };
  const write = async (csv: string): Promise<void> => {
    if (!process.stdout.write(csv)) await once(process.stdout, 'drain');
  };
  let isFirst = true;
  for await (const table of readBatches(tablePath, options, ROWS_PER_BATCH)) {
    const { storedNames, rowCount } = table;
    if (storedNames.includes(flags.as))
      throw new InputError(`The table has a column ${quote(flags.as)} already. Name the new one with --as.`);
    for (const text of table.notes) note(text);
    const predictions = predictor.predict(table);
    if (isFirst) await write(writeCsv([[...storedNames, flags.as]], flags.escapeFormulas ?? false));
    isFirst = false;
    const csvOf = rowWriter(table, predictions, names, flags.escapeFormulas);
    for (let first = 0; first < rowCount; first += ROWS_PER_WRITE)
      await write(csvOf(Array.from({ length: Math.min(ROWS_PER_WRITE, rowCount - first) }, (_, i) => first + i)));
  }
  predictor.end();
  for (const { column, rows, examples } of predictor.unseen.values()) {
    note(
      `Column ${quote(column)} has a category that the model has not seen in ${count(rows, 'row')}, ` +
        `such as ${quoteList(examples)}. Such a value fails every test.`,
    );
  }
}

/** Writes rows with their predictions. A line that was read as CSV is not put together again. */
function rowWriter(
  table: Table,
  predictions: Uint8Array,
  names: string[],
  escapesFormulas = false,
): (ids: number[]) => string {
  const columns = table.storedNames.map((name) => table.source(name).cells);
  const cellsOf = (id: number): string[] => columns.map((cells) => cells.get(id));
  if (escapesFormulas) return (ids) => writeCsv(ids.map((id) => [...cellsOf(id), names[predictions[id]]]));
  const endings = names.map((name) => `,${csvLine([name])}\n`);
  const { csvLines = [] } = table;
  return (ids) => ids.map((id) => (csvLines[id] ?? csvLine(cellsOf(id))) + endings[predictions[id]]).join('');
}
