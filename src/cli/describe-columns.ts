import type { ColumnReport } from '../table/features.js';
import { count, printable } from '../text.js';

const ROLES: Record<ColumnReport['role'], string> = {
  feature: '',
  label: 'the labels',
  weight: 'the weights',
  rule: 'The rule to audit',
  ignored: 'not split on, as asked',
  constant: 'not split on: it has one value',
  id: 'not split on: it looks like an id (--features overrides this)',
  text: 'not split on: it looks like free text (--features overrides this)',
};

const WIDEST_NAME = 30;

export function describeColumns(columns: readonly ColumnReport[], rows: number): string {
  const lines = columns.map(({ name, kind, role, missing, categories }) => {
    const values = role === 'feature' && categories ? `, ${count(categories, 'value')}` : '';
    const isText = kind === 'category' && (role === 'id' || role === 'text');
    return [
      printable(name),
      `${isText ? 'text' : kind}${values}${missing ? `, ${count(missing, 'missing', 'missing')}` : ''}`,
      ROLES[role],
    ];
  });
  const [names, kinds] = [0, 1].map((i) => Math.min(WIDEST_NAME, Math.max(...lines.map((line) => line[i].length))));
  const table = lines.map(([name, kind, role]) => `  ${name.padEnd(names)}  ${kind.padEnd(kinds)}  ${role}`.trimEnd());
  return [`${count(rows, 'row')}, with these columns:`, ...table, ''].join('\n');
}
