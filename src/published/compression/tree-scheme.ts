import { InputError } from '../../errors.js';
import { fit } from '../../fit.js';
import { parseOptions } from '../../options.js';
import { TREE_OPTIONS, type TreeOptions } from '../../run/settings.js';
import { tableFromRows } from '../../table/objects.js';
import { quote } from '../../text.js';
import type { Model } from '../../tree/model.js';
import { predict } from '../../tree/predict.js';
import type { Label } from '../../tree/rule.js';
import type { CompressionScheme } from './scheme.js';
import { decodeTree, keptRow } from './tree-decoder.js';
import { encodeTree } from './tree-encoder.js';

const LABEL = 'asktree label';

/** `fit` as a scheme, for inputs that are rows. The bound is on the plain error rate, whatever `fit` minimises. */
export function treeScheme(options: TreeOptions = {}): CompressionScheme<object, Model> {
  const settings = parseOptions(TREE_OPTIONS, options);
  return {
    keptAs: 'sequence',
    async compress(examples) {
      const inputs = tableFromRows(examples.map(({ input }) => input));
      if (inputs.columnNames.includes(LABEL)) throw new InputError(`An input cannot have a column ${quote(LABEL)}.`);
      const labelled = examples.map(({ input, label }) => ({ ...input, [LABEL]: label }));
      const { model } = await fit(labelled, { ...settings, labelColumn: LABEL });
      return { hypothesis: model, ...encodeTree(model, inputs) };
    },
    rebuild(kept, read) {
      const rows = kept.map(({ input }) => keptRow(tableFromRows([input]), 0));
      return decodeTree(rows, read, []);
    },
    predict: (model, inputs) => predict(model, inputs) as ArrayLike<Label>,
  };
}
