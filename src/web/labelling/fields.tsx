import type { RowId } from '../../pool/pool.js';
import type { Row } from '../../table/table.js';
import { cellText } from '../words.js';

/** Text of more characters than this gets the whole width. */
const SHORT = 20;
const LINE = 200;

export function Fields({ row, columns }: { row: Row; columns: string[] }) {
  // Below a long text, a short field would be out of sight.
  const isProse = (column: string): number =>
    Number(cellText(row[column]).length > LINE || cellText(row[column]).includes('\n'));
  return (
    <dl class="fields">
      {columns
        .toSorted((a, b) => isProse(a) - isProse(b))
        .map((column) => {
          const text = cellText(row[column]);
          return (
            <div key={column} class={text.length > SHORT || text.includes('\n') ? 'long' : ''}>
              <dt>{column}</dt>
              <dd dir="auto">{text === '' ? <i>empty</i> : text}</dd>
            </div>
          );
        })}
    </dl>
  );
}

/** A row in one line. */
export function Summary({ id, row, columns }: { id: RowId; row: Row; columns: string[] }) {
  const texts = columns.map((column) => cellText(row[column])).filter(Boolean);
  return (
    <span class="summary">
      <b>Row {id}</b> <bdi>{texts.join(' · ').slice(0, LINE)}</bdi>
    </span>
  );
}
