import { type LearnOptions, learn, predict, type Table, tableFromCsv } from 'asktree';
import { type Algorithm1Options, algorithm1 } from 'asktree/published';
import type { Method } from './trials.js';

const tables = new Map<number, Table>();

export function fastAlgorithm1(options: Algorithm1Options): Method {
  return ({ rows, labelOf, mistakesOf }, goal) => {
    const { labels, threshold } = algorithm1(rows, labelOf, { ...goal, ...options });
    return { labels, mistakes: mistakesOf(threshold) };
  };
}

/** `learn` on a table whose one column is the point's position. */
export function onTable(options: LearnOptions): Method {
  return async ({ rows, labelOf }, goal) => {
    const table = tables.get(rows) ?? tableFromCsv(`x\n${Array.from({ length: rows }, (_, x) => x).join('\n')}`);
    tables.set(rows, table);
    const { labels, model } = await learn(table, (_, { id }) => labelOf(id as number), { ...goal, ...options });
    let mistakes = 0;
    for (const [id, prediction] of predict(model, table).entries()) mistakes += Number(prediction !== labelOf(id));
    return { labels, mistakes };
  };
}

/** Trees of depth 1 are the thresholds of both orientations. */
export const defaultLearner = onTable({ depth: 1 });
