import type { BinaryLabel } from '../../base/label.js';
import { spansOfCase } from '../graph.js';
import { type Clause, joined, sizeOf } from '../space/term.js';
import type { Diagram, Node } from './diagram.js';

/** A tree over points. Each clause is one value or, in an order, the values up to one. */
export type PointTree = BinaryLabel | { clause: Clause; yes: PointTree; no: PointTree };

export function clausesOf(tree: PointTree): Clause[] {
  return typeof tree === 'number' ? [] : [tree.clause, ...clausesOf(tree.yes), ...clausesOf(tree.no)];
}

/**
 * A tree that equals the function, unless it has more than `mostSplits`. Each split is the one after which its two
 * sides depend on the fewest inputs, which finds the root of a tree that tests no input twice.
 */
export function treeOf(diagram: Diagram, root: Node, mostSplits: number): PointTree | undefined {
  let splits = 0;
  const grow = (node: Node, open: readonly (readonly number[])[]): PointTree | undefined => {
    if (node <= 1) return node as BinaryLabel;
    if (++splits > mostSplits) return undefined;
    const candidates = diagram.depthsIn(node).flatMap((depth) =>
      waysToDivide(diagram, depth, open[depth]).map((sides) => {
        const nodes = sides.map((choices) => narrowed(diagram, node, depth, choices));
        return { depth, sides, nodes, score: diagram.depthsIn(nodes[0]).length + diagram.depthsIn(nodes[1]).length };
      }),
    );
    const { depth, sides, nodes } = candidates
      .filter(({ nodes }) => nodes[0] !== nodes[1])
      .reduce((best, candidate) => (candidate.score < best.score ? candidate : best));
    const yes = grow(nodes[0], open.with(depth, sides[0]));
    const no = yes === undefined ? undefined : grow(nodes[1], open.with(depth, sides[1]));
    if (yes === undefined || no === undefined) return undefined;
    const cases = diagram.levels[depth];
    const spans = joined(sides[0].flatMap((choice) => spansOfCase(cases, choice)));
    return { clause: { input: cases.input, spans: cases.ordered ? [[0, spans[0][1]]] : spans }, yes, no };
  };
  return grow(root, diagram.choices);
}

function waysToDivide(diagram: Diagram, depth: number, open: readonly number[]): number[][][] {
  const cases = diagram.levels[depth];
  if (cases.ordered) return open.slice(1).map((_, i) => [open.slice(0, i + 1), open.slice(i + 1)]);
  const single = open.filter((choice) => sizeOf(spansOfCase(cases, choice)) === 1);
  return (open.length === 2 ? single.slice(-1) : single).map((one) => [[one], open.filter((other) => other !== one)]);
}

/** The function, given that a level is in one of these cases. Its other cases copy the first of them. */
function narrowed(diagram: Diagram, root: Node, depth: number, choices: readonly number[]): Node {
  const bit = 1n << BigInt(depth);
  const results = new Map<Node, Node>();
  const visit = (node: Node): Node => {
    if ((diagram.supportOf(node) & bit) === 0n) return node;
    let result = results.get(node);
    if (result === undefined) {
      const branches = diagram.branchesOf(node);
      const isTarget = diagram.depthOf(node) === depth;
      result = diagram.make(
        diagram.depthOf(node),
        branches.map((branch, i) => (!isTarget ? visit(branch) : choices.includes(i) ? branch : branches[choices[0]])),
      );
      results.set(node, result);
    }
    return result;
  };
  return visit(root);
}
