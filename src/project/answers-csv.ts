import type { Label } from '../base/label.js';
import { writeCsv } from '../table/spreadsheet.js';
import type { ProjectState } from './state.js';

export const SKIP = 'skip';

export function labelText(label: Label | null): string {
  return String(label ?? SKIP);
}

/** Every answered row, in the order of answering. */
export function answersCsv({ entries }: ProjectState): string {
  const rows = Array.from(entries.values(), ({ id, check, first, final, seconds: [second] }) => [
    id,
    labelText(final.label),
    final.by,
    final.at,
    final === first ? '' : labelText(first.label),
    second ? labelText(second.label) : '',
    second?.by ?? '',
    check,
  ]);
  return writeCsv([['id', 'label', 'by', 'at', 'first_label', 'second_label', 'second_by', 'fingerprint'], ...rows]);
}
