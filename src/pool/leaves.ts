import { sum } from '../base/doubles.js';
import type { Label } from '../base/label.js';
import type { Rule } from '../tree/rule.js';
import type { Pool } from './pool.js';
import { type Box, sideOf } from './region.js';

/** The rows in each leaf, left before right, and the weight that the rule calls 0 and 1. */
export async function measureLeaves(rule: Rule, pool: Pool): Promise<{ leafRows: number[]; called: number[] }> {
  const leaves = await Promise.all(
    leavesOf(rule).map(async ({ label, box }) => ({ label, ...(await pool.measure({ yes: [box], no: [[]] })) })),
  );
  return {
    leafRows: leaves.map(({ rows }) => rows),
    called: [0, 1].map((call) => sum(leaves.map(({ label, weight }) => (label === call ? weight : 0)))),
  };
}

export function leavesOf(rule: Rule, box: Box = []): { label: Label; box: Box }[] {
  if (typeof rule === 'number') return [{ label: rule, box }];
  return [
    ...leavesOf(rule.left, [...box, sideOf(rule.split, true)]),
    ...leavesOf(rule.right, [...box, sideOf(rule.split, false)]),
  ];
}
