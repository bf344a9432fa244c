import { lengthOf } from './cover.js';
import type { Cube, Diagram, Node } from './diagram.js';

/** Cubes of which an odd number hold exactly where the function is 1, unless they come to more than `most`. */
export function oddCubesOf(diagram: Diagram, root: Node, most: number): Cube[] | undefined {
  const expansions = new Map<Node, Expansion>([
    [0, { cubes: 0, conditions: 0, parts: [] }],
    [1, { cubes: 1, conditions: 0, parts: [] }],
  ]);
  // The best pseudo-Kronecker form: f = base ⊕ the sum over cases of [case]·(branch ⊕ base), for the cheapest base.
  const expansionOf = (node: Node): Expansion => {
    let best = expansions.get(node);
    if (best) return best;
    const branches = diagram.branchesOf(node);
    const distinct = [...new Set(branches)];
    for (const base of new Set([0, ...distinct])) {
      const parts: Expansion['parts'] = distinct.map((branch) => ({
        choices: [...branches.keys()].filter((choice) => branches[choice] === branch),
        rest: diagram.xor(branch, base),
      }));
      const expansion: Expansion = { cubes: 0, conditions: 0, parts: [...parts, { rest: base }] };
      for (const { choices, rest } of expansion.parts) {
        const { cubes, conditions } = expansionOf(rest);
        expansion.cubes += cubes;
        expansion.conditions += conditions + (choices ? cubes : 0);
      }
      if (!best || (expansion.cubes - best.cubes || expansion.conditions - best.conditions) < 0) best = expansion;
    }
    expansions.set(node, best as Expansion);
    return best as Expansion;
  };
  const cubesOf = (node: Node, cube: Cube): Cube[] =>
    node === 1
      ? [cube]
      : expansionOf(node).parts.flatMap(({ choices, rest }) =>
          cubesOf(rest, cube.with(diagram.depthOf(node), choices)),
        );
  if (expansionOf(root).cubes > most) return undefined;
  const free = diagram.levels.map(() => undefined);
  return shortened(diagram, cubesOf(root, free)).sort((a, b) => lengthOf(a) - lengthOf(b));
}

interface Expansion {
  cubes: number;
  conditions: number;
  parts: { choices?: number[]; rest: Node }[];
}

/** Joins cubes that differ in one level, and reshapes pairs that differ in two where that shortens or lets them join. */
function shortened(diagram: Diagram, start: readonly Cube[]): Cube[] {
  const casesAt = (cube: Cube, depth: number): readonly number[] => cube[depth] ?? diagram.choices[depth];
  /** The first three at most, as more are of no interest. */
  const differences = (a: Cube, b: Cube): number[] => {
    diagram.spend();
    const depths: number[] = [];
    for (let depth = 0; depth < a.length && depths.length < 3; depth++) {
      const [one, other] = [a[depth], b[depth]];
      if (one !== other && (one?.length !== other?.length || one?.some((choice, i) => choice !== other?.[i])))
        depths.push(depth);
    }
    return depths;
  };
  /** `cube`, with the cases of one level that exactly one of the two allows. */
  const toggled = (cube: Cube, other: Cube, depth: number): Cube => {
    const all = diagram.choices[depth];
    const kept = all.filter((one) => casesAt(cube, depth).includes(one) !== casesAt(other, depth).includes(one));
    return cube.with(depth, kept.length === all.length ? undefined : kept);
  };
  const plus = (cubes: readonly Cube[], cube: Cube): Cube[] => {
    const i = cubes.findIndex((other) => differences(cube, other).length <= 1);
    if (i < 0) return [...cubes, cube];
    const [depth] = differences(cube, cubes[i]);
    const rest = cubes.toSpliced(i, 1);
    return depth === undefined ? rest : plus(rest, toggled(cube, cubes[i], depth));
  };
  const conditionsIn = (cubes: readonly Cube[]): number => cubes.reduce((total, cube) => total + lengthOf(cube), 0);
  const improved = (cubes: readonly Cube[]): Cube[] | undefined => {
    for (const [i, a] of cubes.entries()) {
      for (const b of cubes.slice(0, i)) {
        const depths = differences(a, b);
        if (depths.length !== 2) continue;
        const rest = cubes.filter((cube) => cube !== a && cube !== b);
        for (const [first, second] of [depths, depths.toReversed()]) {
          const next = [toggled(a, b, first), toggled(b, a, second)].reduce(plus, rest);
          if ((next.length - cubes.length || conditionsIn(next) - conditionsIn(cubes)) < 0) return next;
        }
      }
    }
    return undefined;
  };
  let cubes = start.reduce<Cube[]>(plus, []);
  for (let next = improved(cubes); next; next = improved(cubes)) cubes = next;
  return cubes;
}
