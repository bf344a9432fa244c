import { InputError } from '../base/errors.js';
import { parseOptions } from '../base/options.js';
import { quote, show } from '../base/text.js';
import type { CellsBuilder } from './cells-builder.js';
import type { ColumnType } from './column.js';
import { tableOfColumns } from './columns.js';
import type { StoredType } from './contents.js';
import { fromDecimal } from './numbers.js';
import { TABLE_OPTIONS, type Table, type TableOptions } from './table.js';

interface ArrowType {
  readonly typeId: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly dictionary?: ArrowType;
}

interface ArrowVector extends Iterable<unknown> {
  readonly type: ArrowType;
  readonly nullCount: number;
  toArray(): ArrayLike<unknown>;
}

/** What asktree uses of a `Table` or `RecordBatch` of the apache-arrow package, on which it does not depend. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): ArrowVector | null;
}

/** From the union `Type` and the enum `Precision` of Arrow's Schema.fbs. */
const TYPE = { int: 2, float: 3, utf8: 5, decimal: 7, date: 8, time: 9, timestamp: 10, largeUtf8: 20, utf8View: 24 };
const HALF_PRECISION = 0;

/** Makes a table of a copy of an Arrow table. */
export function tableFromArrow(arrow: ArrowTable, options: TableOptions = {}): Table {
  if (!isArrowTable(arrow)) throw new InputError(`tableFromArrow needs an Arrow table, got ${show(arrow)}`);
  return readArrow(arrow, parseOptions(TABLE_OPTIONS, options));
}

export function isArrowTable(input: unknown): input is ArrowTable {
  const { getChildAt, schema } = (input ?? {}) as Partial<ArrowTable>;
  return typeof getChildAt === 'function' && Array.isArray(schema?.fields);
}

/** With `needed`, the table may lack all other columns. */
export function readArrow(arrow: ArrowTable, options: TableOptions, needed?: readonly ColumnType[]): Table {
  const names = arrow.schema.fields.map(({ name }) => name);
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated !== undefined) throw new InputError(`The Arrow table has two columns named ${quote(repeated)}.`);
  const vectorOf = (name: string): ArrowVector => arrow.getChildAt(names.indexOf(name)) as ArrowVector;
  const fill = (name: string, cells: CellsBuilder): void => addVector(vectorOf(name), cells);
  return tableOfColumns(names, arrow.numRows, options, needed, fill, (name) => storedTypeOf(vectorOf(name).type));
}

/** The enum `TimeUnit` counts from seconds in thousandths. */
function storedTypeOf(type: ArrowType): StoredType | undefined {
  const { typeId, unit = 0 } = type.dictionary ?? type;
  if (typeId === TYPE.time) return { ticksPerSecond: 1000 ** unit };
  return [TYPE.utf8, TYPE.largeUtf8, TYPE.utf8View].includes(typeId) ? 'text' : undefined;
}

function addVector(vector: ArrowVector, cells: CellsBuilder): void {
  const { type, nullCount } = vector;
  const isRaw = type.typeId === TYPE.int || (type.typeId === TYPE.float && type.precision !== HALF_PRECISION);
  if (isRaw && nullCount === 0) {
    cells.addAll(vector.toArray());
    return;
  }
  const { typeId, scale = 0 } = type.dictionary ?? type;
  for (const value of vector) {
    if (value === null) cells.add(null);
    else if (typeId === TYPE.date || typeId === TYPE.timestamp) cells.addDate(Number(value));
    else cells.add(typeId === TYPE.decimal ? fromDecimal(BigInt(String(value)), scale) : value);
  }
}
