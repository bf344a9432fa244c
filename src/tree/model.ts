import { z } from 'zod';
import { InputError, messageOf } from '../errors.js';
import { COLUMN_KINDS, type ColumnType } from '../table/column.js';
import { DATE_ORDERS } from '../table/dates.js';
import { DECIMAL_MARKS } from '../table/numbers.js';
import { printable, quote } from '../text.js';
import { type Rule, splitsOf } from './rule.js';
import { ruleFromTree, type Tree, treeFromRule } from './tree.js';

const FORMAT = 'asktree-model';
const VERSION = 1;

/** A tree with all that is needed to apply it. `JSON.stringify` writes it and `parseModel` reads it back. */
export interface Model {
  format: typeof FORMAT;
  version: typeof VERSION;
  tree: Tree;
  /** How to read the columns that the tree uses. */
  columns: ColumnType[];
  /** The user's own spellings of a missing value. */
  missing: string[];
  /** What 0 and 1 are called. */
  labelNames: [string, string];
  /** How the tree was found, and what is proven of it. Prediction does not depend on it. */
  origin: Record<string, unknown>;
}

const TREE: z.ZodType<Tree> = z.lazy(() =>
  z.union([
    z.object({ prediction: z.literal([0, 1]) }),
    z.object({
      column: z.string(),
      op: z.enum(['<=', '=', 'missing']),
      value: z.union([z.number(), z.string(), z.boolean()]).optional(),
      missing: z.enum(['yes', 'no']),
      yes: TREE,
      no: TREE,
    }),
  ]),
);

const MODEL = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  tree: TREE,
  columns: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(COLUMN_KINDS),
      categories: z.array(z.string()).optional(),
      decimal: z.enum(DECIMAL_MARKS).optional(),
      dateOrder: z.enum(DATE_ORDERS).optional(),
    }),
  ),
  missing: z.array(z.string()),
  labelNames: z.tuple([z.string(), z.string()]),
  origin: z.record(z.string(), z.unknown()),
});

export function createModel(
  rule: Rule,
  types: readonly ColumnType[],
  details: Pick<Model, 'missing' | 'labelNames' | 'origin'>,
): Model {
  const used = new Set(splitsOf(rule).map(({ feature }) => feature));
  const columns = types.filter((_, feature) => used.has(feature));
  // The round trip leaves plain data, equal to what a saved model reads back as.
  return parseModel(
    JSON.stringify({ format: FORMAT, version: VERSION, tree: treeFromRule(rule, types), columns, ...details }),
  );
}

/** Checks a model, given as JSON text or as the parsed object. */
export function parseModel(json: unknown): Model {
  const data = typeof json === 'string' ? parseJson(json) : json;
  const header = z.object({ format: z.literal(FORMAT), version: z.number() }).safeParse(data);
  if (!header.success)
    throw new InputError(`This is not an asktree model: it lacks "format": "${FORMAT}" or a version.`);
  if (header.data.version > VERSION) {
    throw new InputError(
      `The model has format version ${header.data.version}, but this asktree reads up to ${VERSION}. Upgrade it.`,
    );
  }
  const { data: model, error } = MODEL.safeParse(data);
  if (!model)
    throw new InputError(`The model is damaged at ${error.issues[0].path.join('.')}: ${error.issues[0].message}`);
  const misfit = splitsOf(ruleFromTree(model.tree, model.columns)).find(({ at }) => Number.isNaN(at));
  if (!misfit) return model;
  const column = model.columns[misfit.feature];
  const cause = column
    ? `a split does not fit the ${column.kind} column ${quote(column.name)}`
    : 'its tree uses a column that it does not list';
  throw new InputError(`The model is damaged: ${cause}.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`The model is not valid JSON: ${printable(messageOf(error))}`);
  }
}
