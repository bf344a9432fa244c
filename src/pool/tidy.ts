import type { ColumnKind } from '../table/column.js';
import { roundest } from '../tree/roundest.js';
import type { Branch, Rule } from '../tree/rule.js';
import type { Gap, GapQuery, Pool } from './pool.js';
import { type Box, disagreement, sideOf } from './region.js';

/**
 * The same prediction for every row of the table, with no needless split and the roundest thresholds. Whatever was
 * proven of the rule therefore holds for the result.
 */
export async function tidy(rule: Rule, pool: Pool): Promise<Rule> {
  const merged = await dropNeedlessSplits(rule, pool);
  const gaps = await pool.gaps(gapQueries(merged, []));
  const restate = (node: Rule): Rule => {
    if (typeof node === 'number') return node;
    const gap = gaps.shift() as Gap;
    const branch = { split: node.split, left: restate(node.left), right: restate(node.right) };
    return restateSplit(branch, gap, pool.features[node.split.feature].kind);
  };
  return restate(merged);
}

async function dropNeedlessSplits(rule: Rule, pool: Pool): Promise<Rule> {
  const shorter = withOneSplitDropped(rule);
  const same = await pool.findEmpty(shorter.map((other) => disagreement([rule, other])));
  return same < 0 ? rule : dropNeedlessSplits(shorter[same], pool);
}

function withOneSplitDropped(rule: Rule): Rule[] {
  if (typeof rule === 'number') return [];
  return [
    rule.left,
    rule.right,
    ...withNeighboursJoined(rule, 'left'),
    ...withNeighboursJoined(rule, 'right'),
    ...withSharedSplitRaised(rule),
    ...withOneSplitDropped(rule.left).map((left) => ({ ...rule, left })),
    ...withOneSplitDropped(rule.right).map((right) => ({ ...rule, right })),
  ];
}

/** A threshold moves to the next on its column, and the stretch between the two goes. No path gets longer. */
function withNeighboursJoined(rule: Branch, side: 'left' | 'right'): Rule[] {
  const inward = side === 'left' ? 'right' : 'left';
  const moves = (node: Rule): { at: number; rest: Rule }[] =>
    typeof node === 'number' || node.split.feature !== rule.split.feature
      ? []
      : [
          { at: node.split.at, rest: node[side] },
          ...moves(node[inward]).map(({ at, rest }) => ({ at, rest: { ...node, [inward]: rest } })),
        ];
  if (!rule.split.ordered) return [];
  return moves(rule[side]).map(({ at, rest }) => ({ ...rule, split: { ...rule.split, at }, [side]: rest }));
}

/** Where both sides make the same split, it comes first, and one of its outcomes needs no other. */
function withSharedSplitRaised({ split, left, right }: Branch): Rule[] {
  if (typeof left === 'number' || typeof right === 'number') return [];
  if (JSON.stringify(left.split) !== JSON.stringify(right.split)) return [];
  return (['left', 'right'] as const).map((side) => ({
    ...left,
    [side]: { split, left: left[side], right: right[side] },
  }));
}

function gapQueries(rule: Rule, box: Box): GapQuery[] {
  if (typeof rule === 'number') return [];
  return [
    { box, feature: rule.split.feature, at: rule.split.at },
    ...gapQueries(rule.left, [...box, sideOf(rule.split, true)]),
    ...gapQueries(rule.right, [...box, sideOf(rule.split, false)]),
  ];
}

/** Both sides of the split hold rows, so a side without values holds the missing ones. */
function restateSplit({ split, left, right }: Branch, { below, above, missing }: Gap, kind: ColumnKind): Branch {
  if (split.among || split.holders !== undefined)
    return { split: { ...split, missingLeft: missing > 0 && split.missingLeft }, left, right };
  const isMissing = { ...split, at: -Infinity, missingLeft: true };
  if (split.ordered && above === Infinity) return { split: isMissing, left: right, right: left };
  if (below === -Infinity || (!split.ordered && below !== split.at)) return { split: isMissing, left, right };
  const at = split.ordered ? roundest(kind, below, above) : split.at;
  // Where the table gives no reason for either side, a missing value fails the test, as it does in SQL.
  return { split: { ...split, at, missingLeft: missing > 0 && split.missingLeft }, left, right };
}
