import {
  type AsyncBuffer,
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../base/errors.js';
import { CellsBuilder } from '../table/cells-builder.js';
import { columnNames } from '../table/header.js';
import { checkSize } from '../table/limits.js';
import { fromDecimal } from '../table/numbers.js';
import type { TableContents } from '../table/table.js';

/** A path or a whole file, in parts of at least `batchRows` rows but for the last. */
export async function* readParquet(input: string | Buffer, batchRows: number): AsyncGenerator<TableContents, void> {
  const file = typeof input === 'string' ? await asyncBufferFromFile(input) : inMemory(input);
  const metadata = await parquetMetadataAsync(file);
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const names = columnNames(
    elements.map(({ name }) => name),
    'the schema',
  );
  const total = Number(metadata.num_rows);
  if (total === 0) throw new InputError('The table has a header but no rows.');
  checkSize(Math.min(total, batchRows), names.length);
  const converters = elements.map(converterFor);
  const scan = await parquetScan({ file, metadata, compressors });
  for (let first = 0; first < total; ) {
    const offset = first;
    const ranges = scan.ranges.filter(({ rowStart }) => rowStart >= offset && rowStart < offset + batchRows);
    const end = ranges[ranges.length - 1].rowEnd;
    const locate = (row: number): string => `record ${offset + row + 1}`;
    const cells = [];
    for (const [i, { name }] of elements.entries()) {
      const column = new CellsBuilder(names[i], locate, end - offset);
      for (const range of ranges) column.addAll(converters[i](await scan.readColumn({ column: name, ...range })));
      cells.push(column.finish());
    }
    yield { names, cells, locate };
    first = end;
  }
}

function inMemory(bytes: Buffer): AsyncBuffer {
  return { byteLength: bytes.length, slice: (start, end) => Uint8Array.from(bytes.subarray(start, end)).buffer };
}

/** The library turns a DECIMAL into a double, which would change a long id. So the annotation is taken off for it. */
function converterFor(element: SchemaElement): (values: ArrayLike<unknown>) => ArrayLike<unknown> {
  const { converted_type: annotation, type, scale = 0 } = element;
  if (annotation !== 'DECIMAL' || type === 'BYTE_ARRAY') return (values) => values;
  element.converted_type = element.logical_type = undefined;
  const unitsOf = (value: unknown): bigint =>
    value instanceof Uint8Array
      ? BigInt.asIntN(8 * value.length, BigInt(`0x${Buffer.from(value).toString('hex')}`))
      : BigInt(value as number | bigint);
  return (values) => Array.from(values, (value) => (value == null ? null : fromDecimal(unitsOf(value), scale)));
}
