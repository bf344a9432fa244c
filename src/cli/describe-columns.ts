import { count, printable, quote, quoteList } from '../base/text.js';
import { formatDate, formatTime } from '../table/dates.js';
import type { ColumnReport } from '../table/features.js';
import { isVerbose, note } from './output.js';

const ROLES: Record<Exclude<ColumnReport['role'], 'feature'>, string> = {
  label: 'the labels',
  weight: 'the weights',
  rule: 'the rule to audit',
  guide: 'for the guide alone',
  vector: 'not used: it holds vectors (--guide uses them)',
  ignored: 'not split on, as asked',
  constant: 'not split on: it has one value',
  id: 'not split on: it looks like an id (--features overrides this)',
  text: 'not split on: it looks like free text (--text splits on its words)',
};

/** Why a column is left out, where the user did not ask for that. */
const UNASKED: ColumnReport['role'][] = ['vector', 'constant', 'id', 'text'];
const NOTATIONS = { point: '', comma: 'decimal comma', dmy: 'day first', mdy: 'month first' };
const WIDEST_CELL = 30;
const LONGEST_EXAMPLE = 20;

/** Before a run: the columns that are not used as the user would expect, or with --verbose all. */
export function noteColumns(columns: readonly ColumnReport[], rows: number): void {
  const odd = columns.filter(({ role, note }) => note || UNASKED.includes(role));
  if (isVerbose) note(describeColumns(columns, rows));
  else if (odd.length > 0) note([`Of the ${count(columns.length, 'column')}:`, ...tableOf(odd, ''), ''].join('\n'));
}

/** `usual` is what to say of a feature. */
export function describeColumns(columns: readonly ColumnReport[], rows: number, usual = ''): string {
  return [`${count(rows, 'row')}, with these columns:`, ...tableOf(columns, usual), ''].join('\n');
}

function tableOf(columns: readonly ColumnReport[], usual: string): string[] {
  const lines = columns.map((column) => {
    const { name, role, note, problem } = column;
    const use = problem ? 'in doubt' : role === 'feature' ? usual : ROLES[role];
    return [printable(name), kindOf(column), use, [valuesOf(column), note].filter(Boolean).join('; ')];
  });
  const widths = lines[0].map((_, i) => Math.min(WIDEST_CELL, Math.max(...lines.map((line) => line[i].length))));
  return lines.map((line) =>
    line
      .flatMap((cell, i) => (widths[i] > 0 ? `  ${cell.padEnd(widths[i])}` : []))
      .join('')
      .trimEnd(),
  );
}

function kindOf({ kind, role, missing, categories, words, unit, notation = {}, isVector }: ColumnReport): string {
  if (isVector) return 'vector';
  const written = notation.decimal ?? notation.dateOrder;
  const parts = [
    kind === 'category' && (role === 'id' || role === 'text') ? 'text' : kind,
    unit && `in ${printable(unit)}`,
    written && NOTATIONS[written],
    role === 'feature' && categories && count(categories, 'value'),
    words !== undefined && count(words, 'word or phrase', 'words and phrases'),
    missing && count(missing, 'missing', 'missing'),
  ];
  return parts.filter(Boolean).join(', ');
}

function valuesOf({ kind, range, examples = [] }: ColumnReport): string {
  if (range) return range.map(kind === 'date' ? formatDate : kind === 'time' ? formatTime : String).join(' to ');
  if (kind === 'band') return examples.map(quote).join(' to ');
  return quoteList(
    examples.map((text) => (text.length > LONGEST_EXAMPLE ? `${text.slice(0, LONGEST_EXAMPLE)}…` : text)),
  );
}
