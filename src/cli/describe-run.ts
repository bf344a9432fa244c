import type { AnyResult } from '../api/learner.js';
import { percent } from '../base/figures.js';
import { count, printable } from '../base/text.js';
import { describe, describeModel } from '../goals/index.js';
import { linesOf } from '../tree/format.js';
import type { Model } from '../tree/model.js';
import type { About, Described, Description, Ranges } from '../words/description.js';
import { describeChecks } from '../words/guesses.js';
import { isVerbose } from './output.js';

const EXAMPLES = 2;
const BAR_WIDTH = 30;
const WIDEST_LINE = 120;

/**
 * A run's result for a person: the verdict, the rule, how good it is, and what to do next. `usualStep` is for a run
 * that has no advice of its own.
 */
export function describeRun(result: AnyResult, about: About, usualStep?: string): string {
  const { model } = result;
  const description = model ? describeModel(model, result, about) : describe(result, about);
  const { whyStopped, asked, spending } = description;
  return [
    ...verdictLines(description),
    '',
    ...(!model || result.audit?.verdict === 'certified' ? [] : [...ruleLines(model, result), '']),
    ...proofLines(description),
    '',
    [asked, `Stopped because ${whyStopped}. Seed ${result.seed}.`].filter(Boolean).join(' '),
    ...(isVerbose ? spending : []),
    ...adviceLines(description, usualStep),
  ].join('\n');
}

export function verdictLines({ verdict }: Description): string[] {
  return listed(`Verdict: ${verdict.headline}.`, verdict.reasons);
}

/** Without --verbose each rate stands once, in a table if there is one. */
export function proofLines(description: Description): string[] {
  const { summary, proofs, rates, conclusion, tables, ranges = [], findings, scope, caveats = scope } = description;
  const isTable = rates && proofs.length > 0 && !isVerbose;
  const shown = isVerbose ? tables : tables.slice(0, 1);
  return [
    ...(isTable
      ? [...alignColumns([rates.head.with(0, rates.subject), ...rates.rows]), ...rates.gist]
      : [...summary, ...proofs.flatMap(({ opening, claims }) => listed(opening, claims))]),
    conclusion,
    ...shown.flatMap(({ caption, head, rows }) => ['', caption, ...alignColumns([head, ...rows])]),
    ...ranges.flatMap((own) => ['', ...rangeLines(own)]),
    ...(shown.length + ranges.length > 0 ? [''] : []),
    ...findings.filter((finding) => finding !== conclusion),
    ...(isVerbose ? scope : caveats),
  ];
}

export function adviceLines({ warnings, steps, advice }: Description, usualStep?: string): string[] {
  const isNews = advice && (isVerbose || advice.isUrgent) && !warnings.includes(advice.text);
  const [next = usualStep, ...others] = new Set([...steps, ...(isNews ? [advice.text] : [])]);
  return [...warnings, ...(next ? [`Next: ${next}`] : []), ...(isVerbose ? others : [])];
}

/** The tree, with the rows of each leaf. */
export function ruleLines(model: Model, { leafRows, leafChecks, examples, rows = 0 }: Described): string[] {
  return linesOf(model).flatMap(({ strokes, text: own, leaf }) => {
    const line = strokes + own;
    if (leaf === undefined || !leafRows) return line;
    const indent = (strokes + (/^(?:yes|no): +/.exec(own) ?? '')).replace('├', '│').replace(/[^│]/g, ' ');
    const shown = (examples?.[leaf] ?? []).slice(0, isVerbose ? EXAMPLES : 0).map(({ id, cells }) => {
      const text = printable(
        Object.entries(cells)
          .map(([name, cell]) => `${name} ${cell || '(blank)'}`)
          .join(', '),
      );
      const row = `${indent}  row ${printable(String(id))}: ${text}`;
      return row.length > WIDEST_LINE ? `${row.slice(0, WIDEST_LINE - 1)}…` : row;
    });
    const size = leafRows[leaf];
    return [
      `${line} · ${count(size, 'row')} (${percent(size, rows)})${leafChecks ? ` · ${describeChecks(leafChecks[leaf])}` : ''}`,
      ...shown,
    ];
  });
}

function rangeLines({ caption, most, lines }: Ranges): string[] {
  const placeOf = (share: number): number => Math.min(BAR_WIDTH - 1, Math.floor((BAR_WIDTH * share) / most));
  const barOf = ({ guess, interval: [low, high] }: Ranges['lines'][number]): string =>
    Array.from({ length: BAR_WIDTH }, (_, at) =>
      guess !== undefined && at === placeOf(guess) ? '●' : at >= placeOf(low) && at <= placeOf(high) ? '━' : '·',
    ).join('');
  const scale = ['', '', `0%${percent(most, 1).padStart(BAR_WIDTH - 2)}`, ''];
  return [
    printable(caption),
    ...alignColumns([scale, ...lines.map((line) => [line.name, line.figures, barOf(line), line.detail])]),
  ];
}

function listed(opening: string, items: readonly string[]): string[] {
  return [opening, ...items.map((item) => `  - ${item}`)];
}

function alignColumns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  return cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd());
}
