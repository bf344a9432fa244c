import { printable, quote } from '../base/text.js';
import type { Test } from './graph.js';
import type { Model } from './model.js';
import { asks, type Tree } from './tree.js';

/** A model's tree as indented text. */
export function formatTree({ tree, labelNames }: Pick<Model, 'tree' | 'labelNames'>): string {
  const lines = (node: Tree): string[] => {
    if ('prediction' in node) {
      if (asks(node)) return ['ask'];
      const name = labelNames[node.prediction];
      return [`predict ${node.prediction}${name === String(node.prediction) ? '' : ` (${printable(name)})`}`];
    }
    const [yes, ...belowYes] = lines(node.yes);
    const [no, ...belowNo] = lines(node.no);
    return [
      `${formatTest(node)}?`,
      `├─ yes: ${yes}`,
      ...belowYes.map((line) => `│  ${line}`),
      `└─ no:  ${no}`,
      ...belowNo.map((line) => `   ${line}`),
    ];
  };
  return lines(tree).join('\n');
}

export function formatTest({ column, op, value, values = [], missing }: Test): string {
  const name = printable(column);
  if (op === 'missing') return `${name} is missing`;
  const isQuoted = op !== '<=' && typeof value === 'string';
  const test = op === 'in' ? `in {${values.map(quote).join(', ')}}` : `${op} ${isQuoted ? quote(value) : value}`;
  return `${name} ${test}${missing === 'yes' ? ' or missing' : ''}`;
}
