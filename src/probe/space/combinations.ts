import type { Input } from './input.js';
import { includes, joined, type Point, positionAt, type Span, sizeOf, type Term } from './term.js';

/** Exclusions that share inputs, directly or through others. */
export interface Group {
  members: Set<number>;
  terms: Term[];
}

/** Some values of a level's input, and the state of the next level that they lead to. */
interface Edge {
  spans: Span[];
  size: bigint;
  to: number;
}

/** A clause of an exclusion, with the clauses that come after it. Equal ones are one object. */
interface Rest {
  id: number;
  depth: number;
  spans: readonly Span[];
  next?: Rest;
}

/** Counting is #P-hard, so it is given up after about a second. */
const MOST_STEPS = 3_000_000;

/**
 * The combinations of a group's inputs that no exclusion holds on, counted and numbered. They are the paths of a
 * decision diagram with a level for each input, whose states are what is left of the exclusions that hold so far.
 */
export class Combinations {
  /** `counts[depth][state]` is the number of ways to go on from there. */
  private readonly counts: bigint[][] = [];

  /** `levels[depth][state]` lists the edges that complete no exclusion. */
  private constructor(
    private readonly order: readonly number[],
    private readonly levels: readonly Edge[][][],
  ) {
    this.counts[order.length] = [1n];
    for (let depth = order.length; depth-- > 0; ) {
      const below = this.counts[depth + 1];
      this.counts[depth] = levels[depth].map((edges) =>
        edges.reduce((sum, { size, to }) => sum + size * below[to], 0n),
      );
    }
  }

  /** Undefined if the exclusions are too entangled to count. */
  static of(inputs: readonly Input[], group: Group): Combinations | undefined {
    for (const order of [depthFirst(group), [...group.members].sort((a, b) => a - b)]) {
      const levels = levelsOf(inputs, order, group.terms);
      if (levels) return new Combinations(order, levels);
    }
    return undefined;
  }

  get count(): bigint {
    return this.counts[0][0];
  }

  /** Gives the group's inputs the combination of this number. Each has exactly one number below `count`. */
  assign(point: Point, number: bigint): void {
    let [state, left] = [0, number];
    for (const [depth, input] of this.order.entries()) {
      for (const { spans, size, to } of this.levels[depth][state]) {
        const ways = size * this.counts[depth + 1][to];
        if (left >= ways) left -= ways;
        else {
          point[input] = positionAt(spans, Number(left % size));
          [state, left] = [to, left / size];
          break;
        }
      }
    }
  }
}

export function groupsOf(exclusions: readonly Term[]): Group[] {
  let groups: Group[] = [];
  for (const term of exclusions) {
    const touched = groups.filter(({ members }) => term.some(({ input }) => members.has(input)));
    const terms = [...touched.flatMap((group) => group.terms), term];
    const members = new Set(terms.flat().map(({ input }) => input));
    groups = [...groups.filter((group) => !touched.includes(group)), { members, terms }];
  }
  return groups;
}

/** Inputs that share an exclusion come close together, which keeps the states few on chains, trees and stars. */
function depthFirst({ members, terms }: Group): number[] {
  const termsOf = new Map([...members].map((input) => [input, [] as Term[]]));
  for (const term of terms) for (const { input } of term) termsOf.get(input)?.push(term);
  const order = new Set<number>();
  for (const stack = [terms[0][0].input]; stack.length > 0; ) {
    const input = stack.pop() as number;
    if (order.has(input)) continue;
    order.add(input);
    for (const term of termsOf.get(input) ?? []) for (const clause of term) stack.push(clause.input);
  }
  return [...order];
}

function levelsOf(inputs: readonly Input[], order: readonly number[], terms: readonly Term[]): Edge[][][] | undefined {
  const { starting, all } = restsOf(order, terms);
  const levels: Edge[][][] = [];
  let states: Rest[][] = [[]];
  let steps = 0;
  for (const [depth, input] of order.entries()) {
    const cases = casesOf(all[depth], inputs[input].size);
    const numbers = new Map<string, number>();
    const nextStates: Rest[][] = [];
    const level: Edge[][] = [];
    for (const state of states) {
      const pending = [...state, ...starting[depth]];
      steps += cases.length * (pending.length + 1);
      if (steps > MOST_STEPS) return undefined;
      const edges = cases.flatMap((spans): Edge[] => {
        const left = restsAfter(pending, depth, spans[0][0]);
        if (!left) return [];
        const key = left.map(({ id }) => id).join();
        if (!numbers.has(key)) numbers.set(key, nextStates.push(left) - 1);
        return [{ spans, size: BigInt(sizeOf(spans)), to: numbers.get(key) as number }];
      });
      level.push(edges);
    }
    levels.push(level);
    states = nextStates;
  }
  return levels;
}

/** By depth, the rests that are whole exclusions, and all of them. */
function restsOf(order: readonly number[], terms: readonly Term[]): { starting: Rest[][]; all: Rest[][] } {
  const depths = new Map(order.map((input, depth) => [input, depth]));
  const [starting, all] = [order.map((): Rest[] => []), order.map((): Rest[] => [])];
  const known = new Map<string, Rest>();
  for (const term of terms) {
    const clauses = term.map(({ input, spans }) => ({ depth: depths.get(input) as number, spans }));
    let next: Rest | undefined;
    for (const { depth, spans } of clauses.sort((a, b) => b.depth - a.depth)) {
      const key = `${depth} ${spans} ${next?.id}`;
      next = known.get(key) ?? { id: known.size, depth, spans, next };
      if (!known.has(key)) all[depth].push(next);
      known.set(key, next);
    }
    if (next) starting[next.depth].push(next);
  }
  return { starting, all };
}

/** What is left of the exclusions once a level's input has its value. Undefined if that completes one. */
function restsAfter(pending: readonly Rest[], depth: number, position: number): Rest[] | undefined {
  const left = new Set<Rest>();
  for (const rest of pending) {
    if (rest.depth > depth) left.add(rest);
    else if (!includes(rest.spans, position)) continue;
    else if (rest.next) left.add(rest.next);
    else return undefined;
  }
  return [...left].sort((a, b) => a.id - b.id);
}

/** An input's values, in sets that every clause treats alike. */
function casesOf(clauses: readonly Rest[], size: number): Span[][] {
  const ends = clauses.flatMap(({ spans }) => spans.flatMap(([low, high]) => [low, high + 1]));
  const cuts = [...new Set([0, size, ...ends])].sort((a, b) => a - b);
  const cases = new Map<string, Span[]>();
  for (const [i, low] of cuts.slice(0, -1).entries()) {
    const key = clauses.flatMap(({ id, spans }) => (includes(spans, low) ? id : [])).join();
    cases.set(key, [...(cases.get(key) ?? []), [low, cuts[i + 1] - 1]]);
  }
  return [...cases.values()].map(joined);
}
