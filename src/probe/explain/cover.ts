import type { Cube, Diagram, Node } from './diagram.js';

/** Finding the shortest cause is NP-hard. After this many steps, the shortest so far will do. */
const MOST_SEARCH_STEPS = 64;
/** More than any number of levels. Unlike Infinity it needs no memory of its own in a map. */
const FAR = 2 ** 20;
/** Visiting a node is cheaper than making one. */
const STEPS_PER_VISIT = 0.25;

/**
 * Cubes inside `allowed` that together hold all of `needed`, unless that takes more than `most`. No cube can be
 * widened, and none left out. They are grown from `seeds` first, so that they hold cells that were really tried.
 */
export function coverOf(
  diagram: Diagram,
  { needed, allowed }: { needed: Node; allowed: Node },
  seeds: readonly (readonly number[])[],
  most: number,
): Cube[] | undefined {
  const cubes: Cube[] = [];
  let left = needed;
  for (let next = 0; left !== 0; ) {
    if (cubes.length === most) return undefined;
    while (next < seeds.length && diagram.valueAt(left, seeds[next]) === 0) next++;
    const cube = shortestAround(diagram, allowed, seeds[next] ?? anyCellOf(diagram, left));
    cubes.push(cube);
    left = diagram.and(left, diagram.not(diagram.fromCube(cube)));
  }
  cubes.sort((a, b) => lengthOf(a) - lengthOf(b));
  // `lefts[i]` is what the cubes before the i-th leave uncovered. The longest are dropped first.
  const outsides = cubes.map((cube) => diagram.not(diagram.fromCube(cube)));
  const lefts = [needed];
  for (const outside of outsides) lefts.push(diagram.and(lefts[lefts.length - 1], outside));
  let outsideLater = 1;
  for (let i = cubes.length; i-- > 0; ) {
    if (diagram.and(lefts[i], outsideLater) === 0) cubes.splice(i, 1);
    else outsideLater = diagram.and(outsideLater, outsides[i]);
  }
  return cubes;
}

export function lengthOf(cube: Cube): number {
  return cube.reduce((length, choices) => length + (choices ? 1 : 0), 0);
}

/** A cube inside `allowed` that holds the cell, with as few levels as can be found and as many cases as fit. */
export function shortestAround(diagram: Diagram, allowed: Node, cell: readonly number[]): Cube {
  const escapeFrom = (cube: Cube): number[] | undefined => nearestEscape(diagram, allowed, cube, cell);
  let best: Cube = cell.map((choice) => [choice]);
  let steps = 0;
  // Any cube that will do fixes one of the levels in which a cell outside differs: a hitting set, by branch and bound.
  const search = (cube: Cube): void => {
    const differences = escapeFrom(cube);
    if (!differences) best = cube;
    for (const [i, depth] of differences?.entries() ?? []) {
      if (lengthOf(cube) + 1 >= lengthOf(best) || (i > 0 && steps > MOST_SEARCH_STEPS)) return;
      steps++;
      search(cube.with(depth, [cell[depth]]));
    }
  };
  search(cell.map(() => undefined));

  const tryCases = (depth: number, choices: readonly number[] | undefined): boolean => {
    const wider = best.with(depth, choices);
    if (escapeFrom(wider)) return false;
    best = wider;
    return true;
  };
  for (const depth of cell.keys()) if (best[depth]) tryCases(depth, undefined);
  for (const [depth, cases] of diagram.levels.entries()) {
    if (!best[depth] || cases.marks.length === 1) continue;
    const choices = diagram.choices[depth];
    // In an order the cases stay next to each other, so that they read as one range.
    for (const side of [choices.slice(0, cell[depth]).reverse(), choices.slice(cell[depth] + 1)])
      for (const choice of side) if (!tryCases(depth, [...(best[depth] ?? []), choice]) && cases.ordered) break;
  }
  return best;
}

/** The fewest levels in which a cell of the cube that is not `allowed` differs from `cell`, if there is such a cell. */
function nearestEscape(diagram: Diagram, allowed: Node, cube: Cube, cell: readonly number[]): number[] | undefined {
  const distances = new Map<Node, number>();
  const distanceBy = (node: Node, choice: number): number =>
    distanceOf(diagram.branchesOf(node)[choice]) + Number(choice !== cell[diagram.depthOf(node)]);
  const distanceOf = (node: Node): number => {
    if (node <= 1) return node === 0 ? 0 : FAR;
    let distance = distances.get(node);
    if (distance === undefined) {
      diagram.spend(STEPS_PER_VISIT);
      distance = FAR;
      for (const choice of choicesAt(node)) distance = Math.min(distance, distanceBy(node, choice));
      distances.set(node, distance);
    }
    return distance;
  };
  const choicesAt = (node: Node): readonly number[] =>
    cube[diagram.depthOf(node)] ?? diagram.choices[diagram.depthOf(node)];
  if (distanceOf(allowed) === FAR) return undefined;
  const differences: number[] = [];
  for (let node = allowed; node > 1; ) {
    const choice = choicesAt(node).find((one) => distanceBy(node, one) === distanceOf(node)) as number;
    if (choice !== cell[diagram.depthOf(node)]) differences.push(diagram.depthOf(node));
    node = diagram.branchesOf(node)[choice];
  }
  return differences;
}

function anyCellOf(diagram: Diagram, root: Node): number[] {
  let node = root;
  return diagram.levels.map((_, depth) => {
    const branches = diagram.branchesOf(node, depth);
    const choice = branches.findIndex((branch) => branch !== 0);
    node = branches[choice];
    return choice;
  });
}
