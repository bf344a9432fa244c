import { z } from 'zod';
import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { compareIds, type RowId } from '../pool/pool.js';

/** A row's label. `null` is a skip: "cannot tell". */
export interface Answer {
  id: RowId;
  label: Label | boolean | null;
}

export const ANSWER = z.object(
  {
    id: z.union([z.int(), z.string()], 'a whole number or text'),
    label: z.literal([0, 1, false, true, null], '0, 1, false, true or null').transform(toLabel),
  },
  'an object with an id and a label',
);

export function toLabel(label: Label | boolean | null): Label | null {
  return label === null ? null : label ? 1 : 0;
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
