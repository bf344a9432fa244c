import { printable, quote } from '../base/text.js';
import type { Test } from './graph.js';
import type { Model } from './model.js';
import { asks, type Tree, type TreeSplit } from './tree.js';

/** One line of a printed tree. */
export interface Line {
  /** The strokes before its text. */
  strokes: string;
  text: string;
  /** If it ends in a leaf, that leaf's position, with yes before no. */
  leaf?: number;
}

/** No tree of the greatest `depth` has a chain this long. */
const SHORTEST_LIST = 5;

/** A model's tree as indented text. A long chain of splits becomes a list, of which the first that holds decides. */
export function formatTree(model: Pick<Model, 'tree' | 'labelNames'>): string {
  return textOf(linesOf(model));
}

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ strokes, text }) => strokes + text).join('\n');
}

export function linesOf(
  { tree, labelNames }: Pick<Model, 'tree' | 'labelNames'>,
  shortestList = SHORTEST_LIST,
): Line[] {
  const lines = (node: Tree, leaf: number): Line[] => {
    if ('prediction' in node) {
      const name = labelNames[node.prediction];
      if (asks(node)) return [{ strokes: '', text: 'ask', leaf }];
      const text = `predict ${node.prediction}${name === String(node.prediction) ? '' : ` (${printable(name)})`}`;
      return [{ strokes: '', text, leaf }];
    }
    const chain = chainFrom(node, leaf);
    const isList = chain.length > shortestList;
    const cases: Case[] = isList
      ? chain
      : [
          { opening: 'yes: ', tree: node.yes, leaf },
          { opening: 'no:  ', tree: node.no, leaf: leaf + leavesIn(node.yes) },
        ];
    const below = cases.flatMap(({ opening, tree, leaf }, i) => {
      const [fork, trunk] = i < cases.length - 1 ? ['├─ ', '│  '] : ['└─ ', '   '];
      const [first, ...rest] = lines(tree, leaf);
      return [
        { ...first, strokes: fork, text: opening + first.text },
        ...rest.map((line) => ({ ...line, strokes: trunk + line.strokes })),
      ];
    });
    return [{ strokes: '', text: isList ? 'the first that holds:' : `${formatTest(node)}?` }, ...below];
  };
  return lines(tree, 0);
}

interface Case {
  opening: string;
  tree: Tree;
  /** The position of its first leaf. */
  leaf: number;
}

/** Follows the larger side of each split, while the other has at most two leaves. The last case is what is left. */
function chainFrom(node: Tree, leaf: number): Case[] {
  const sizes = 'prediction' in node ? [Infinity, Infinity] : [leavesIn(node.yes), leavesIn(node.no)];
  if (Math.min(...sizes) > 2) return [{ opening: 'else: ', tree: node, leaf }];
  const { yes, no } = node as TreeSplit;
  const [ifYes, ifNo] = [formatTest(node as Test), formatOpposite(node as Test)].map((test) => `if ${test}: `);
  return sizes[0] <= sizes[1]
    ? [{ opening: ifYes, tree: yes, leaf }, ...chainFrom(no, leaf + sizes[0])]
    : [{ opening: ifNo, tree: no, leaf: leaf + sizes[0] }, ...chainFrom(yes, leaf)];
}

export function formatTest(test: Test): string {
  const name = printable(test.column);
  if (test.op === 'missing') return `${name} is missing`;
  return `${name} ${test.op} ${operandOf(test)}${test.missing === 'yes' ? ' or missing' : ''}`;
}

function formatOpposite(test: Test): string {
  const name = printable(test.column);
  if (test.op === 'missing') return `${name} is not missing`;
  if (test.op === 'contains') return `${name} does not contain ${operandOf(test)}`;
  const op = { '<=': '>', '=': '!=', in: 'not in' }[test.op];
  return `${name} ${op} ${operandOf(test)}${test.missing === 'no' ? ' or missing' : ''}`;
}

function operandOf({ op, value, values = [] }: Test): string {
  if (op === 'in') return `{${values.map(quote).join(', ')}}`;
  return op !== '<=' && typeof value === 'string' ? quote(value) : String(value);
}

function leavesIn(tree: Tree): number {
  return 'prediction' in tree ? 1 : leavesIn(tree.yes) + leavesIn(tree.no);
}
