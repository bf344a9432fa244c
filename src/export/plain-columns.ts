import { InputError } from '../base/errors.js';
import { quote } from '../base/text.js';
import { type ColumnType, specialReadingOf } from '../table/column.js';

/** For a format that has no way to take a cell's text apart as `predict` does. */
export function checkPlainColumns(columns: readonly ColumnType[], format: string): void {
  for (const { name, kind, unit } of columns) {
    const reading = specialReadingOf({ kind, unit });
    if (!reading) continue;
    throw new InputError(
      `The ${format} export cannot read column ${quote(name)}, which holds ${reading}. Export to TypeScript or Python, ` +
        `or learn from a column of plain numbers, or with --type ${quote(`${name}=category`)}.`,
    );
  }
}
