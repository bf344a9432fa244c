import { applyRule, type FeatureValues, goesLeft, type Rule } from '../../tree/rule.js';

/**
 * Moves each threshold to the middle of the stretch in which no labelled row would change its prediction. The best
 * threshold is as likely anywhere in that stretch, so the middle halves the expected miss. `place` gives 0.5 for
 * that, or any other share of the stretch.
 */
export function centre(rule: Rule, values: FeatureValues, rows: readonly number[], place: () => number): Rule {
  if (typeof rule === 'number') return rule;
  const xs = values[rule.split.feature];
  let below = -Infinity;
  let above = Infinity;
  for (const row of rule.split.ordered ? rows : []) {
    if (applyRule(rule.left, values, row) === applyRule(rule.right, values, row)) continue;
    if (xs[row] <= rule.split.at) below = Math.max(below, xs[row]);
    else if (xs[row] > rule.split.at) above = Math.min(above, xs[row]);
  }
  const share = place();
  const middle = below * (1 - share) + above * share;
  const split =
    Number.isFinite(middle) && middle >= below && middle < above ? { ...rule.split, at: middle } : rule.split;
  const onSide = (left: boolean): number[] => rows.filter((row) => goesLeft(split, xs[row]) === left);
  return {
    split,
    left: centre(rule.left, values, onSide(true), place),
    right: centre(rule.right, values, onSide(false), place),
  };
}
