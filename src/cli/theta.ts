import type { Command } from 'commander';
import { optionsAmong, parseOptions } from '../base/options.js';
import { asciiJson, count, printable } from '../base/text.js';
import { readText } from '../node/files.js';
import {
  TREE_COEFFICIENT_OPTIONS,
  type TreeCoefficientOptions,
  type TreeCoefficients,
  treeCoefficients,
} from '../published/disagreement/tree-coefficients.js';
import type { ColumnReport } from '../table/features.js';
import { parseModel } from '../tree/model.js';
import { describeClass } from '../words/describe-class.js';
import { noteColumns } from './describe-columns.js';
import { addFlags, FILE_ARGUMENT, numberFlag } from './flags.js';
import { note, say } from './output.js';
import { addTableFlags, openTable, type TableFlags } from './source.js';

interface ThetaFlags extends Omit<TreeCoefficientOptions, 'model'>, TableFlags {
  model?: string;
  json?: boolean;
}

/** Algorithm 2 with Hoeffding's constants draws 128 θ² ln(2|H|/δ′) rows in a round, and the logarithm is above 1. */
const LABELS_PER_THETA_SQUARED = 128;

export function define(command: Command): void {
  command
    .argument('<table>', FILE_ARGUMENT)
    .option('--model <model>', 'also compute θ of this tree, saved with --out')
    .option('--label-column <column>', 'a column of labels, to be left out')
    .addOption(numberFlag('--effort <times>', 'multiply the limit on the work for each figure (default: 1)'))
    .option('--json', 'print the result as one JSON object');
  addTableFlags(addFlags(command, TREE_COEFFICIENT_OPTIONS)).action(runTheta);
}

async function runTheta(path: string, flags: ThetaFlags): Promise<void> {
  const { features, ignore, labelColumn } = flags;
  const options = optionsAmong(TREE_COEFFICIENT_OPTIONS, { ...flags, model: undefined });
  parseOptions(TREE_COEFFICIENT_OPTIONS, options);
  const model = flags.model === undefined ? undefined : parseModel(await readText(flags.model));
  const table = await openTable(path, flags);
  let columns: ColumnReport[] = [];
  const onColumns = (report: ColumnReport[]): void => {
    columns = report;
    noteColumns(report, table.rowCount);
    if (!features && !ignore && labelColumn === undefined)
      note('If a column holds labels, leave it out with --label-column or --ignore.\n');
  };
  const result = await treeCoefficients(table, { ...options, model, onColumns });
  say(flags.json ? asciiJson(result) : describeTheta(result, options, columns));
}

function describeTheta(result: TreeCoefficients, options: TreeCoefficientOptions, columns: ColumnReport[]): string {
  const { thetaZero, theta, thetaModel, modelInClass, labelings, rows } = result;
  const { weightColumn, ...treeClass } = options;
  const figure = (x: number): string => x.toLocaleString('en-US', { maximumFractionDigits: 3 });
  const atLeast = theta ?? Math.max(thetaZero, (modelInClass && thetaModel) || 0);
  const perRound = Math.floor(LABELS_PER_THETA_SQUARED * atLeast ** 2);
  const lines = [
    `θ of the all-zero rule: ${figure(thetaZero)}`,
    thetaModel !== undefined &&
      `θ of the model: ${figure(thetaModel)}${modelInClass ? '' : ' (its tree is not in the class, and counts as one more member)'}`,
    `θ of the class: ${theta === null ? `at least ${figure(atLeast)} (too many trees to try each; --bins makes them fewer)` : figure(theta)}`,
    '',
    ...describeClass({ ...treeClass, columns }),
    labelings !== null && `They label the rows in ${count(labelings, 'way')}.`,
    weightColumn !== undefined && `Distances and regions are weighted by ${printable(weightColumn)}.`,
    `Labels grow with θ²: with proven constants, one round of the published Algorithm 2 calls for over ${count(perRound, 'label')}, ` +
      `${perRound >= rows ? 'so it would label all' : 'of'} ${count(rows, 'row')}. The default learner does not use θ.`,
  ];
  return lines.filter((line) => line !== false).join('\n');
}
