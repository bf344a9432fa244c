import { InputError } from '../errors.js';
import type { Answer, LearnerOptions } from '../run/settings.js';
import { readLabels } from '../table/labels.js';
import type { Table } from '../table/table.js';
import { count, quote } from '../text.js';
import { readAnswers } from './answers-file.js';
import { note } from './output.js';

export interface KnownFlags extends Pick<LearnerOptions, 'features' | 'ignore'> {
  known?: string;
  knownColumn?: string;
  positive?: string;
}

/** The labels that the user has already, and the columns to ignore, which must include the one that holds them. */
export async function knownLabels(table: Table, flags: KnownFlags): Promise<Pick<LearnerOptions, 'known' | 'ignore'>> {
  const { knownColumn, features, ignore } = flags;
  const stored = flags.known === undefined ? [] : await readAnswers(flags.known, table);
  const known: Answer[] = stored.map(({ id, label }) => ({ id, label }));
  if (knownColumn === undefined) return { known, ignore };
  if (features?.includes(knownColumn))
    throw new InputError(`${quote(knownColumn)} holds known labels, so it cannot be a feature.`);
  const { labelOf, names } = readLabels(table, knownColumn, flags.positive);
  for (let id = 0; id < table.rowCount; id++) if (labelOf(id) !== null) known.push({ id, label: labelOf(id) });
  const meaning = names[1] === '1' ? '' : `, where ${quote(names[1])} means 1 (--positive overrides this)`;
  note(`${count(known.length - stored.length, 'known label')} in column ${quote(knownColumn)}${meaning}.`);
  return { known, ignore: features ? undefined : [...(ignore ?? []), knownColumn] };
}
