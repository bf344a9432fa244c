import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { fit } from '../fit.js';
import { readTable } from '../node/read-table.js';
import { readLabels } from '../table/labels.js';
import { count } from '../text.js';
import { predict } from '../tree/predict.js';
import { amount, percent, times } from '../words/figures.js';
import { numberFlag } from './flags.js';
import { say } from './output.js';
import { watchLearning } from './watch.js';

const TABLE = fileURLToPath(new URL('../../demo/zip-codes.csv', import.meta.url));
const labelColumn = 'south';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('learn a rule on a real table, and check its certificate against every label')
    .addOption(numberFlag('--seed <n>', 'try another run').default(1))
    .action(runDemo);
}

async function runDemo({ seed }: { seed: number }): Promise<void> {
  const table = await readTable(TABLE);
  say(
    `Is a US zip code in the Census South? The table has the latitude and longitude of ${count(table.rowCount, 'zip code')}`,
  );
  say('(from GeoNames, CC BY 4.0). The answers are hidden, and asktree pays for each one that it looks at.\n');
  const { result, description } = await watchLearning(table, { labelColumn }, { seed });
  say(description);

  const { labelOf } = readLabels(table, labelColumn);
  const mistakes = predict(result.model, table).filter((prediction, id) => prediction !== labelOf(id)).length;
  const best = (await fit(table, { labelColumn })).mistakes;
  say('\nChecked against every label, which a real run never sees:');
  say(
    `  Labels used:    ${amount(result.labels)} of ${count(result.rows, 'row')} (${percent(result.labels, result.rows)})`,
  );
  say(`  True mistakes:  ${amount(mistakes)}, against the optimum of ${amount(best)} (${times(mistakes / best)})`);
}
