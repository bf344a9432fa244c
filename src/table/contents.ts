import { type Cells, type ColumnSource, FORM } from './cells.js';
import { CellsBuilder } from './cells-builder.js';
import { clockText } from './dates.js';
import { isObject } from './json-document.js';
import { isNearlyEmpty, MOST_COLUMNS } from './limits.js';

/** What a typed format says of a column, beyond what its cells show. */
export type StoredType = 'text' | { ticksPerSecond: number };

/** What a workbook stores, where the table's cell is worked out from it. Rows and columns are the table's. */
export interface StoredSheet {
  /** The workbook's attribute. */
  date1904: string | undefined;
  /** The number of days behind a date or a time. */
  serialAt(row: number, column: number): number | undefined;
  /** A cell's own value, mostly '', where a merged range has given it another. */
  coveredAt(row: number, column: number): unknown;
}

/** A table as a reader hands it over. */
export interface TableContents extends Pick<ColumnSource, 'locate' | 'remedy' | 'writesCommas' | 'isFromFile'> {
  names: string[];
  cells: Cells[];
  types?: (StoredType | undefined)[];
  notes?: string[];
  /** The objects that the table was made from. */
  originals?: readonly object[];
  /** For each row, its cells as a line of CSV, where the reader had that at hand. */
  lines?: (string | undefined)[];
  sheet?: StoredSheet;
}

export interface StoredColumn extends Pick<ColumnSource, 'name' | 'cells' | 'isText'> {
  /** The columns that stand for it, if it holds objects. */
  parts?: Map<string, Cells>;
}

export function storedColumns({ names, cells, types, locate }: TableContents, keepsObjects = false): StoredColumn[] {
  const taken = new Set(names);
  return names.map((name, i): StoredColumn => {
    const type = types?.[i];
    if (type === 'text') return { name, cells: cells[i], isText: true };
    if (type) {
      const times = new CellsBuilder(name, locate, cells[i].length);
      for (const ticks of cells[i].parts.numbers ?? []) {
        times.add(ticks >= 0 ? clockText(Math.floor((1000 * ticks) / type.ticksPerSecond)) : null);
      }
      return { name, cells: times.finish(cells[i].length) };
    }
    const parts = keepsObjects ? undefined : spreadObjects(name, cells[i], locate);
    const paths = [...(parts?.keys() ?? [])];
    if (paths.some((path) => taken.has(path)) || taken.size + paths.length > MOST_COLUMNS)
      return { name, cells: cells[i] };
    for (const path of paths) taken.add(path);
    return { name, cells: cells[i], parts };
  });
}

/** Past these, the keys are data and not names, and the objects stay in their cells. */
const MOST_KEYS = 1000;
const DEEPEST = 20;

type Locate = (row: number) => string;

/** A column of objects as a column for each key, such as `data.amount`. Undefined if it holds anything else. */
function spreadObjects(name: string, cells: Cells, locate: Locate): Map<string, Cells> | undefined {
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

/** The one column `name` out of the objects or lists in column `parent`. Undefined if there are some, and none has the key. */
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
  if (typeof object !== 'object' || object === null) return object === null ? null : undefined;
  const entries = Object.entries(object);
  const [key, inner] =
    entries.find(([own]) => own === path) ?? entries.find(([own]) => path.startsWith(`${own}.`)) ?? [];
  return key === undefined || key === path ? inner : valueUnder(inner, path.slice(key.length + 1));
}
