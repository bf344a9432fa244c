import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { allLabels, type BinaryLabel, type Label, MOST_CLASSES } from '../base/label.js';
import { compareIds, type RowId } from '../pool/pool.js';

/** A row's label. `null` is a skip: "cannot tell". */
export interface Answer {
  id: RowId;
  label: Label | boolean | null;
}

const ID = z.union([z.int(), z.string()], 'a whole number or text');

/** An answer in a run of this many classes or, without a count, of any. */
export function answerAmong(
  classCount?: number,
): z.ZodObject<{ id: typeof ID; label: z.ZodType<Label | null, Answer['label']> }> {
  const truths = (classCount ?? 2) === 2 ? [false, true] : [];
  const expected =
    classCount && classCount > 2
      ? `a class's position from 0 to ${classCount - 1}, or null`
      : `0, 1, false, true or null${classCount ? '' : ", or a class's position"}`;
  const label = z.literal([...allLabels(classCount ?? MOST_CLASSES), ...truths, null], expected).transform(toLabel);
  return z.object({ id: ID, label }, 'an object with an id and a label');
}

export const ANSWER = answerAmong();

export function toLabel<L extends Label>(label: L | boolean | null): L | BinaryLabel | null {
  return typeof label === 'boolean' ? (label ? 1 : 0) : label;
}

/** The known labels by rising id. */
export function knownLabels({
  known,
}: {
  known: readonly { id: RowId; label: Label | null }[];
}): Map<RowId, Label | null> {
  const labels = new Map<RowId, Label | null>();
  for (const { id, label } of known.toSorted((a, b) => compareIds(a.id, b.id))) {
    if (labels.has(id) && labels.get(id) !== label) {
      throw new InputError(`Row ${id} has two known labels: ${labels.get(id)} and ${label}.`);
    }
    labels.set(id, label);
  }
  return labels;
}
