// Inside, a label is any class's position. Programs that were written for two classes see 0 or 1, and a pair of names.
// So each public type that holds labels takes their type: `Model` has two classes, and `Model<number>` any number.
import type { BinaryLabel } from '../base/label.js';
import type { TermRule } from './graph.js';
import type * as models from './model.js';
import type * as trees from './tree.js';

export type Label = BinaryLabel;

type Names<L> = number extends L ? string[] : [string, string];

export interface TreeLeaf<L extends number = Label> extends trees.TreeLeaf {
  prediction: L;
}

export interface TreeSplit<L extends number = Label> extends trees.TreeSplit {
  yes: Tree<L>;
  no: Tree<L>;
}

export type Tree<L extends number = Label> = TreeLeaf<L> | TreeSplit<L>;

export interface Model<L extends number = Label> extends Omit<models.Model, 'labelNames'> {
  tree: Tree<L>;
  /** What each class is called, by position. */
  labelNames: Names<L>;
}

export type ReadableRule = (TermRule | { form: 'tree'; tree: Tree }) & Pick<models.GraphModel['rule'], 'exact'>;

export interface GraphModel extends models.GraphModel {
  rule: ReadableRule;
  labelNames: [string, string];
}

export type AnyModel<L extends number = Label> = Model<L> | GraphModel;
