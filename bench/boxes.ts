import type { Row } from 'asktree';
import type { Inputs } from 'asktree/probe';

export interface Box {
  inputs: Inputs;
  fails(input: Row): boolean;
}

type Literal = [name: string, value: number];
type Uniform = () => number;

function flags(count: number): Inputs {
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`x${i}`, [0, 1]]));
}

function freshName(count: number, uniform: Uniform, taken: readonly Literal[]): string {
  const name = `x${Math.floor(count * uniform())}`;
  return taken.some(([other]) => other === name) ? freshName(count, uniform, taken) : name;
}

const holds = (term: readonly Literal[], input: Row): boolean => term.every(([name, value]) => input[name] === value);

/** Splits a random leaf on a random input that its path lacks, and gives the two new leaves opposite labels. */
export function randomTree(count: number, leaves: number, uniform: Uniform): Box {
  const paths: { term: Literal[]; label: number }[] = [{ term: [], label: 0 }];
  while (paths.length < leaves) {
    const [{ term }] = paths.splice(Math.floor(paths.length * uniform()), 1);
    const [name, label] = [freshName(count, uniform, term), Math.round(uniform())];
    paths.push({ term: [...term, [name, 0]], label }, { term: [...term, [name, 1]], label: 1 - label });
  }
  return { inputs: flags(count), fails: (input) => paths.some(({ term, label }) => label === 1 && holds(term, input)) };
}

/** Terms of these lengths that share no input. The box fails if any holds, or an odd number. */
export function randomTerms(
  count: number,
  lengths: readonly number[],
  form: 'any' | 'odd',
  uniform: Uniform,
): Box & { terms: Literal[][] } {
  const all: Literal[] = [];
  const terms = lengths.map((length) => {
    for (let i = 0; i < length; i++) all.push([freshName(count, uniform, all), Math.round(uniform())]);
    return all.slice(-length);
  });
  const holding = (input: Row): number => terms.filter((term) => holds(term, input)).length;
  return {
    inputs: flags(count),
    terms,
    fails: (input) => (form === 'any' ? holding(input) > 0 : holding(input) % 2 === 1),
  };
}

export function randomInputs({ inputs }: Box, count: number, uniform: Uniform): Row[] {
  const names = Object.keys(inputs);
  return Array.from({ length: count }, () => Object.fromEntries(names.map((name) => [name, Math.round(uniform())])));
}
