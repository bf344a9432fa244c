import { type Cells, FORM } from './cells.js';
import { CellsBuilder } from './cells-builder.js';
import { isObject } from './json-document.js';
import { isNearlyEmpty } from './limits.js';

/** Past these, the keys are data and not names, and the objects stay in their cells. */
const MOST_KEYS = 1000;
const DEEPEST = 20;

type Locate = (row: number) => string;

/** A column of objects as a column for each key, such as `data.amount`. Undefined if it holds anything else. */
export function spreadObjects(name: string, cells: Cells, locate: Locate): Map<string, Cells> | undefined {
  if (cells.parts.used !== FORM.nested) return undefined;
  const columns = new Map<string, { cells: CellsBuilder; lastRow: number }>();
  let filled = 0;
  for (let row = 0; row < cells.length; row++) {
    const object = valueAt(cells, row);
    if (object === null) continue;
    if (!isObject(object)) return undefined;
    for (const [path, value] of leavesOf(name, object, DEEPEST)) {
      const column = columns.get(path) ?? { cells: new CellsBuilder(path, locate), lastRow: -1 };
      if (column.lastRow === row || columns.set(path, column).size > MOST_KEYS) return undefined;
      column.cells.addAt(row, value);
      column.lastRow = row;
      filled++;
    }
  }
  // Bytes come as an object with a key for each position.
  const areBytes = [...columns.keys()].every((path, i) => path === `${name}.${i}`);
  if (areBytes || isNearlyEmpty(cells.length, columns.size, filled)) return undefined;
  return new Map([...columns].map(([path, column]) => [path, column.cells.finish(cells.length)]));
}

/** The one column `name` out of the objects in column `parent`. Undefined if there are some, and none has the key. */
export function cellsUnder(name: string, parent: string, cells: Cells, locate: Locate): Cells | undefined {
  const column = new CellsBuilder(name, locate);
  let isFound = cells.parts.used === FORM.empty;
  for (let row = 0; row < cells.length; row++) {
    const object = valueAt(cells, row);
    const value = object === null ? undefined : valueUnder(object, name.slice(parent.length + 1));
    isFound ||= value !== undefined;
    column.add(value);
  }
  return isFound ? column.finish() : undefined;
}

function valueAt(cells: Cells, row: number): unknown {
  return cells.parts.forms[row] === FORM.nested ? JSON.parse(cells.get(row)) : null;
}

function leavesOf(path: string, value: unknown, depth: number): [string, unknown][] {
  if (!isObject(value) || depth === 0) return value === null ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(`${path}.${key}`, inner, depth - 1));
}

function valueUnder(object: unknown, path: string): unknown {
  if (!isObject(object)) return object === null ? null : undefined;
  if (Object.hasOwn(object, path)) return object[path];
  const key = Object.keys(object).find((key) => path.startsWith(`${key}.`));
  return key === undefined ? undefined : valueUnder(object[key], path.slice(key.length + 1));
}
