import type { Cube, Diagram, Node } from './diagram.js';

/**
 * A guess at the cells where nothing can be run, so that a rule need not mention them: around each void, a short cube
 * that holds no cell that has run. A wrong guess costs no validity, since the rule is tested afterwards.
 */
export function guessVoids(diagram: Diagram, voids: readonly number[][], hasRun: readonly number[][]): Node {
  let guess = 0;
  for (const cell of voids) {
    if (diagram.valueAt(guess, cell) === 1) continue;
    const cube = cubeAvoiding(diagram, cell, hasRun, voids);
    if (cube) guess = diagram.or(guess, diagram.fromCube(cube));
  }
  return guess;
}

/** Greedy set cover: each step fixes the level that keeps the most voids for the cells that have run that it keeps. */
function cubeAvoiding(
  diagram: Diagram,
  cell: readonly number[],
  hasRun: readonly number[][],
  voids: readonly number[][],
): Cube | undefined {
  let cube: Cube = cell.map(() => undefined);
  const within = (cells: readonly number[][], area: Cube): number[][] => {
    diagram.spend(cells.length / 16);
    return cells.filter((other) => area.every((choices, depth) => !choices || choices.includes(other[depth])));
  };
  for (let [left, kept] = [hasRun, voids]; left.length > 0; [left, kept] = [within(left, cube), within(kept, cube)]) {
    diagram.spend((cell.length * (left.length + kept.length)) / 16);
    const scores = cell.map((choice, depth) => {
      const [run, dead] = [left, kept].map((cells) => cells.filter((other) => other[depth] === choice).length);
      return run < left.length ? dead / (run + 0.5) : -1;
    });
    const depth = scores.indexOf(Math.max(0, ...scores));
    if (depth < 0) return undefined;
    cube = cube.with(depth, [cell[depth]]);
  }
  for (const [depth, choices] of diagram.choices.entries()) {
    if (!cube[depth]) continue;
    const taken = within(hasRun, cube.with(depth, undefined)).map((other) => other[depth]);
    const free = choices.filter((choice) => !taken.includes(choice));
    cube = cube.with(depth, taken.length > 0 ? free : undefined);
  }
  return cube;
}

/** A function that equals `root` wherever `care` is 1, and is usually simpler (Coudert and Madre's restrict). */
export function simplified(diagram: Diagram, root: Node, care: Node): Node {
  const results = new Map<string, Node>();
  const visit = (node: Node, cared: Node): Node => {
    if (node <= 1 || cared <= 1) return node;
    const key = `${node},${cared}`;
    let result = results.get(key);
    if (result !== undefined) return result;
    const depth = diagram.depthOf(node);
    if (diagram.depthOf(cared) < depth) {
      const inAnyCase = diagram.branchesOf(cared).reduce((union, branch) => diagram.or(union, branch));
      result = visit(node, inAnyCase);
    } else {
      const cares = diagram.branchesOf(cared, depth);
      const branches = diagram.branchesOf(node);
      const inAnyCase = cares.reduce((union, branch) => diagram.or(union, branch));
      const merged = branches.reduce((union, branch, i) => diagram.or(union, diagram.and(branch, cares[i])), 0);
      // If the branches agree wherever each is cared for, the level is not needed at all.
      result = branches.every((branch, i) => diagram.and(diagram.xor(branch, merged), cares[i]) === 0)
        ? visit(merged, inAnyCase)
        : diagram.make(
            depth,
            branches.map((_, i) => {
              const like = cares[i] === 0 ? cares.findIndex((other) => other !== 0) : i;
              return visit(branches[like], cares[like]);
            }),
          );
    }
    results.set(key, result);
    return result;
  };
  return visit(root, care);
}
