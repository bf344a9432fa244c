import { once } from 'node:events';
import type { Command } from 'commander';
import Papa from 'papaparse';
import { InputError } from '../errors.js';
import { readText } from '../node/files.js';
import { readTable } from '../node/read-table.js';
import { quote } from '../text.js';
import { parseModel } from '../tree/model.js';
import { predict } from '../tree/predict.js';
import { addTableFlags, type TableFlags, tableOptions } from './flags.js';

interface PredictFlags extends TableFlags {
  names?: boolean;
  as: string;
  escapeFormulas?: boolean;
}

const ROWS_PER_WRITE = 10_000;
/** What a spreadsheet would evaluate, apart from a signed number. */
const FORMULA = /^(?![+-][\d.,]+(?:e[+-]?\d+)?$)[=+\-@\t\r]/i;

export function addPredictCommand(program: Command): void {
  const command = program
    .command('predict')
    .description("print a table as CSV, with the model's prediction as its last column")
    .argument('<model>', 'a model saved with --out')
    .argument('<table>', 'a CSV file with the columns that the tree uses')
    .option('--names', "print the labels' names instead of 0 and 1")
    .option('--as <name>', 'what to call the new column', 'prediction')
    .option('--escape-formulas', "put ' before cells that a spreadsheet would evaluate");
  addTableFlags(command).action(runPredict);
}

async function runPredict(modelPath: string, tablePath: string, flags: PredictFlags): Promise<void> {
  const model = parseModel(await readText(modelPath));
  const table = await readTable(tablePath, tableOptions(flags));
  const { columnNames, rowCount } = table;
  if (columnNames.includes(flags.as))
    throw new InputError(`The table has a column ${quote(flags.as)} already. Name the new one with --as.`);
  const predictions = predict(model, table);
  const names = flags.names ? model.labelNames : ['0', '1'];
  const write = async (rows: string[][]): Promise<void> => {
    const csv = Papa.unparse(rows, { newline: '\n', escapeFormulae: flags.escapeFormulas ? FORMULA : false });
    if (!process.stdout.write(`${csv}\n`)) await once(process.stdout, 'drain');
  };
  await write([[...columnNames, flags.as]]);
  for (let first = 0; first < rowCount; first += ROWS_PER_WRITE) {
    const ids = Array.from({ length: Math.min(ROWS_PER_WRITE, rowCount - first) }, (_, i) => first + i);
    await write(ids.map((id) => [...columnNames.map((name) => table.text(id, name)), names[predictions[id]]]));
  }
}
