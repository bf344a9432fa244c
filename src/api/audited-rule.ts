import { InputError } from '../base/errors.js';
import { allLabels, MOST_CLASSES } from '../base/label.js';
import { quote, quoteList } from '../base/text.js';
import type { Feature } from '../pool/pool.js';
import type { LabelOptions } from '../run/classes.js';
import type { AuditedRule, LearnerOptions } from '../run/options.js';
import { lossOf } from '../run/saved-rule.js';
import type { DatasetRoles } from '../source/dataset.js';
import { describeChoices, labelNamed, plainSpelling } from '../table/class-names.js';
import { type ColumnType, sourceNameOf } from '../table/column.js';
import { countNamed } from '../table/text/counts.js';
import { parseYesNo } from '../table/words.js';
import { MODEL_VERSION, type Model, parseModel } from '../tree/model.js';
import { ASK, type Rule } from '../tree/rule.js';
import { ruleFromTree, type Tree, type TreeSplit } from '../tree/tree.js';

/** The columns that the pool must hold for the rule, and the rule itself once it does. */
export interface AuditInput {
  roles: DatasetRoles;
  ruleOn(features: readonly Feature[], labelNames: readonly string[]): Rule;
}

export function auditInputOf(
  audited: AuditedRule,
  labelColumn: string | undefined,
  columnNames?: readonly string[],
): AuditInput {
  const input = inputFor(audited, columnNames);
  // A column may be named in another case. One of objects is there as its keys, and a path into a list as the list.
  const paths = columnNames?.map((name) => `${name.toLowerCase()}.`);
  const read = [...new Set(input.roles.extra?.columns.map(sourceNameOf))];
  const gone = read.filter((name) => {
    const own = `${name.toLowerCase()}.`;
    const isItemOf = (path: string): boolean => own.startsWith(path) && /^\d+\./.test(own.slice(path.length));
    return paths?.some((path) => path.startsWith(own) || isItemOf(path)) === false;
  });
  if (gone.length > 0 && 'model' in audited)
    throw new InputError(
      `There is no column ${quoteList(gone, 30)}, which the rule reads: ${gone.length > 1 ? 'they have' : 'it has'} gone missing. The columns are ${quoteList(columnNames ?? [], 30)}.`,
    );
  if (read.some((name) => name === labelColumn))
    throw new InputError(
      `The audited rule may not read ${quote(labelColumn as string)}, as that column holds the answers.`,
    );
  return input;
}

/** A model is judged by the costs and the classes that it was made for, unless others are given. */
export function withAuditedCosts<T extends LearnerOptions & LabelOptions>(options: T): T {
  const model = (options?.audit as { model?: unknown } | undefined)?.model;
  if (typeof model !== 'object' || model === null) return options;
  const loss = lossOf(model);
  const { falsePositiveCost = loss.falsePositiveCost, falseNegativeCost = loss.falseNegativeCost } = options;
  const { labelNames } = model as Partial<Model>;
  const hasClasses = Number(labelNames?.length) > 2 && !options.multiclass && !options.labelNames;
  return { ...options, falsePositiveCost, falseNegativeCost, ...(hasClasses && { labelNames }) };
}

function inputFor(audited: AuditedRule, columnNames: readonly string[] = []): AuditInput {
  if ('column' in audited) {
    return {
      roles: {
        ruleColumn: audited.column,
        extra: { columns: [{ name: audited.column, kind: 'category' }], missing: [] },
      },
      ruleOn: (features, labelNames) => ruleOfColumn(features, audited.positive, labelNames),
    };
  }
  const model = modelOfTree(audited.model, columnNames);
  const { tree, columns, labelNames: own } = model;
  const hasNames = 'format' in audited.model;
  return {
    roles: { extra: model },
    ruleOn: (features, labelNames) => {
      const first = features.length - columns.length;
      const types = columns.map((type, i) => ({ ...type, index: features[first + i].index }));
      return relabelled(shifted(ruleFromTree(tree, types), first), hasNames ? own : [], labelNames);
    },
  };
}

function ruleOfColumn(features: readonly Feature[], positive: string | undefined, labelNames: readonly string[]): Rule {
  const feature = features.length - 1;
  const { name, categories = [], hasMissing } = features[feature];
  if (hasMissing) throw new InputError(`Column ${quote(name)} must hold a prediction for every row, but has blanks.`);
  if (labelNames.length > 2) return ruleOfClasses(features[feature], feature, positive, labelNames);
  const meaningOf = (text: string): string => String(parseYesNo(text) ?? text.trim().normalize().toLowerCase());
  const meanings = categories.map(meaningOf);
  const isYesNo = meanings.every((meaning) => meaning === '0' || meaning === '1');
  const yes = positive === undefined ? (isYesNo ? '1' : meaningOf(labelNames[1])) : meaningOf(positive);
  if (!meanings.includes(yes) && !(isYesNo && yes === '1')) {
    const cause = positive === undefined ? 'does not hold yes and no' : `has no value ${quote(positive)}`;
    throw new InputError(
      `Column ${quote(name)} ${cause}: it holds ${quoteList(categories)}. Name the value that means 1 with --rule-positive.`,
    );
  }
  return meanings.reduce<Rule>(
    (right, meaning, at) =>
      meaning === yes ? { split: { feature, ordered: false, at, missingLeft: false }, left: 1, right } : right,
    0,
  );
}

function ruleOfClasses(
  { name, categories = [] }: Feature,
  feature: number,
  positive: string | undefined,
  labelNames: readonly string[],
): Rule {
  if (positive !== undefined)
    throw new InputError(`--rule-positive must be left out, as there are ${labelNames.length} classes.`);
  return categories.reduce<Rule>((right, category, at) => {
    const left = labelNamed(category, labelNames);
    if (left === undefined)
      throw new InputError(
        `Column ${quote(name)} has ${quote(category)}, but a prediction is ${describeChoices(labelNames)}.`,
      );
    return at === 0 ? left : { split: { feature, ordered: false, at, missingLeft: false }, left, right };
  }, 0);
}

/** Where either side has more than two classes, they are matched by name. A bare tree has only positions. */
function relabelled(rule: Rule, own: readonly string[], labelNames: readonly string[]): Rule {
  if (typeof rule !== 'number')
    return { ...rule, left: relabelled(rule.left, own, labelNames), right: relabelled(rule.right, own, labelNames) };
  if (rule === ASK) return rule;
  const isNamed = own.length > 0 && Math.max(own.length, labelNames.length) > 2;
  const label = isNamed ? labelNames.map(plainSpelling).indexOf(plainSpelling(own[rule])) : rule;
  if (label >= 0 && label < labelNames.length) return label;
  throw new InputError(
    `The rule predicts ${isNamed ? quote(own[rule]) : rule}, but the classes are ${quoteList(labelNames, MOST_CLASSES)}.`,
  );
}

/** A bare tree's columns have the kinds that its questions imply. */
function modelOfTree(given: Model | Tree, columnNames: readonly string[]): Model {
  if ('format' in given) return parseModel(given);
  const splits = splitsIn(given);
  const columns = [...new Set(splits.map(({ column }) => column))].map((name): ColumnType => {
    const asked = splits.filter(({ column, op }) => column === name && op !== 'missing');
    const value = asked[0]?.value;
    const named = [...new Set(asked.flatMap((split) => split.values ?? String(split.value)))].sort();
    const count = columnNames.includes(name) ? undefined : countNamed(name);
    if (count) return { name, kind: 'number', count };
    if (asked[0]?.op === 'contains') return { name, kind: 'text', words: named };
    if (asked[0]?.op === '<=') return { name, kind: typeof value === 'string' ? 'date' : 'number' };
    if (typeof value === 'boolean') return { name, kind: 'boolean', categories: ['false', 'true'] };
    return { name, kind: 'category', categories: named };
  });
  const rest = { missing: [], labelNames: allLabels(MOST_CLASSES).map(String), origin: {} };
  return parseModel({
    format: 'asktree-model',
    version: MODEL_VERSION,
    tree: withMissingSide(given),
    columns,
    ...rest,
  });
}

function isSplit(node: unknown): node is TreeSplit {
  return typeof node === 'object' && node !== null && 'column' in node;
}

function splitsIn(node: Tree): TreeSplit[] {
  return isSplit(node) ? [node, ...splitsIn(node.yes), ...splitsIn(node.no)] : [];
}

/** Unless the tree says otherwise, a missing value fails a test, as it does in SQL. */
function withMissingSide(node: Tree): Tree {
  if (!isSplit(node)) return node;
  return { ...node, missing: node.missing ?? 'no', yes: withMissingSide(node.yes), no: withMissingSide(node.no) };
}

function shifted(rule: Rule, by: number): Rule {
  if (typeof rule === 'number') return rule;
  const split = { ...rule.split, feature: rule.split.feature + by };
  return { split, left: shifted(rule.left, by), right: shifted(rule.right, by) };
}
