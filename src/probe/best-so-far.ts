import { fitTree, graphOfTree } from './explain/fit-tree.js';
import { type Explanation, Reading } from './explain/reading.js';
import { constantGraph, type ParityGraph } from './graph.js';
import type { Inquiry } from './learn/inquiry.js';
import type { Tools } from './learn/learner.js';
import { mistakesOf, type Referee } from './referee.js';

/** The most draws that measure the rule of a run that has no proof. */
export const MEASURING_DRAWS = 300;
/** Fitting takes time in proportion to the examples times the inputs. */
const MOST_FITTED_CELLS = 2e6;

/**
 * The rules that a stopped run chooses from, the likeliest first. A graph that is still being repaired can be far worse
 * than an earlier one, and on a box with no small rule a plain tree may beat them all.
 */
export function candidatesOf({ space, box }: Tools, inquiry: Inquiry | undefined): Explanation[] {
  const examples = box.examples();
  const inputs = space.inputs.map((_, input) => input);
  const stride = Math.ceil((examples.length * inputs.length) / MOST_FITTED_CELLS);
  const tree = fitTree(
    space,
    examples.filter((_, i) => i % stride === 0),
    inputs,
  );
  const plain = [graphOfTree(space, tree), constantGraph(0), constantGraph(1)];
  const longest = [...(inquiry?.streaks ?? [])].reverse().sort(([, a], [, b]) => b - a)[0]?.[0];
  const graphs = new Set([inquiry?.learner.graph, longest].filter((graph) => graph !== undefined));
  const explain = (graph: ParityGraph): Explanation =>
    new Reading(graph, graphs.has(graph) ? (inquiry?.learner.voids ?? []) : [], () => examples).explain();
  return [...(inquiry?.tested.slice(-1) ?? []), ...[...graphs, ...plain].map(explain)];
}

/** The one with the fewest mistakes on all the draws. Any choice is valid, since the bounds hold for all at once. */
export function bestOf(candidates: readonly Explanation[], referee: Referee): Explanation {
  const mistakes = candidates.map(({ graph }) => mistakesOf(graph, referee.examples));
  return candidates[mistakes.indexOf(Math.min(...mistakes))];
}
