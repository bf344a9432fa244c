import { type AnswerLabel, FAILED } from '../base/label.js';
import { labelNamed } from '../table/class-names.js';
import { writeCsv } from '../table/spreadsheet.js';
import type { ProjectState, Wording } from './state.js';

export const SKIPS = ['skip', '?', 's'];

/** How a file of answers says "cannot tell". One of many classes may itself be called skip. */
export function skipTextOf(labelNames: readonly string[]): string {
  return SKIPS.find((text) => labelNames.length <= 2 || labelNamed(text, labelNames) === undefined) ?? SKIPS[0];
}

/** How it says that the oracle failed on a row, which is no answer to read back. A class may itself be called failed. */
export function failedTextOf(labelNames: readonly string[]): string {
  return labelNamed(FAILED, labelNames) === undefined ? FAILED : '';
}

/** As a file of answers has it: 0 or 1 of two classes, and otherwise the name. */
export function labelText(label: AnswerLabel, { labelNames }: Wording): string {
  if (label === FAILED) return failedTextOf(labelNames);
  if (label === null) return skipTextOf(labelNames);
  return labelNames.length > 2 ? labelNames[label] : String(label);
}

/** Every answered row, in the order of answering. */
export function answersCsv({ entries, wording }: ProjectState): string {
  const rows = Array.from(entries.values(), ({ id, check, first, final, seconds: [second] }) => [
    id,
    labelText(final.label, wording),
    final.by,
    final.at,
    final === first ? '' : labelText(first.label, wording),
    second ? labelText(second.label, wording) : '',
    second?.by ?? '',
    check,
    final === first ? '' : first.by,
  ]);
  const head = ['id', 'label', 'by', 'at', 'first_label', 'second_label', 'second_by', 'fingerprint', 'first_by'];
  return writeCsv([head, ...rows]);
}
