import { InputError } from '../errors.js';
import { type TableInput, toTable } from '../table/objects.js';
import { type Model, parseModel } from './model.js';
import { applyRule } from './rule.js';
import { ruleFromTree } from './tree.js';

/** The model's 0 or 1 for each row. Columns are matched by name and read as the model's types. */
export function predict(model: Model, input: TableInput): Uint8Array {
  const { tree, columns, missing } = parseModel(model);
  if (Array.isArray(input) && input.length === 0) return new Uint8Array(0);
  const table = toTable(input);
  const values = columns.map((type) => {
    const { values, problem } = table.readAs(type, missing);
    if (problem) throw new InputError(problem);
    return values;
  });
  const rule = ruleFromTree(tree, columns);
  const predictions = new Uint8Array(table.rowCount);
  for (let row = 0; row < predictions.length; row++) predictions[row] = applyRule(rule, values, row);
  return predictions;
}
