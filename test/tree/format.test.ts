import { expect, it } from 'vitest';
import { formatTree, linesOf } from '../../src/tree/format.js';

const [no, yes] = [{ prediction: 0 }, { prediction: 1 }];
const split = (column, op, value, left, right) => ({ column, op, value, missing: 'no', yes: left, no: right });
const word = (value, left, right) => split('text', 'contains', value, left, right);
const labelNames = ['0', '1'];
const fourDeep = word('txt', split('x', '<=', 2, no, yes), word('you', word('won', yes, no), no));

it('prints a long chain as a list, and knows which leaf each line is', () => {
  const tree = word('prize', yes, split('x', '<=', 9, word('call', yes, fourDeep), no));
  expect(linesOf({ tree, labelNames }).map(({ strokes, text, leaf = '-' }) => `${leaf} ${strokes}${text}`)).toEqual([
    '- the first that holds:',
    '0 ├─ if text contains "prize": predict 1',
    '7 ├─ if x > 9 or missing: predict 0',
    '1 ├─ if text contains "call": predict 1',
    '- ├─ if text contains "txt": x <= 2?',
    '2 │  ├─ yes: predict 0',
    '3 │  └─ no:  predict 1',
    '6 ├─ if text does not contain "you": predict 0',
    '4 ├─ if text contains "won": predict 1',
    '5 └─ else: predict 0',
  ]);
});

it('prints a chain of depth 4 as a tree', () => {
  expect(formatTree({ tree: word('call', yes, fourDeep), labelNames })).not.toContain('if ');
});

it('does not say that a count may be missing, but does of a column with such a name', () => {
  const model = { tree: word('prize', yes, split('digits(text)', '<=', 9, fourDeep, no)), labelNames };
  const column = { name: 'digits(text)', kind: 'number' };
  const count = { what: 'digits', of: 'text' };
  for (const columns of [undefined, [{ ...column, count }]])
    expect(formatTree({ ...model, columns })).toContain('if digits(text) > 9: ');
  expect(formatTree({ ...model, columns: [column] })).toContain('if digits(text) > 9 or missing: ');
});
