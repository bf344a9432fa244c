import { InputError } from '../base/errors.js';
import { quote } from '../base/text.js';
import { FORM } from './cells.js';
import { type Column, type ColumnKind, withSets } from './column.js';
import { checkClassesRemain, leakWarner } from './label-checks.js';
import type { Notation } from './read-column.js';
import { countMissing, holdsVectors, numbersTheRows, roleOf } from './roles.js';
import type { Table } from './table.js';
import { textFeatures } from './text/vocabulary.js';

export interface FeatureOptions {
  /** Split on these columns and no others, even if they look like ids or free text. */
  features?: string[];
  /** Never split on these columns. */
  ignore?: string[];
  /** Split on the words and counts of these columns, whether or not `features` has them. */
  text?: string[];
  vocabulary?: number;
  categorySets?: boolean;
}

/** What a column was taken to be. */
export interface ColumnReport {
  name: string;
  kind: ColumnKind;
  /** Only a `feature` is split on. */
  role: 'feature' | 'label' | 'weight' | 'rule' | 'guide' | 'ignored' | 'id' | 'text' | 'vector' | 'constant';
  /** The number of rows without a value. */
  missing: number;
  /** For a category, the number of different values. */
  categories?: number;
  /** For text, the number of words and phrases that may be split on. */
  words?: number;
  /** For numbers or bands, the word that follows them, such as "kg". */
  unit?: string;
  /** A guess that the user may not expect, and the option that overrides it. */
  note?: string;
  /** @internal Why the column cannot be used as it is. This and what follows are for `inspect`. */
  problem?: string;
  /** @internal Of numbers, or of dates or times in milliseconds. */
  range?: [least: number, greatest: number];
  /** @internal The commonest categories, or the first and last band. */
  examples?: string[];
  /** @internal */
  notation?: Notation;
  /** @internal */
  isVector?: boolean;
}

type Role = ColumnReport['role'];

const WHOLE_TEXT = 'it looks like free text, but only whole cells are compared (--text splits on its words)';
/** Why a column is left out, with the flag that uses it. */
const USES = {
  id: (name: string) => `looks like an id. To split on it all the same, add --features ${quote(name)}`,
  text: (name: string) => `looks like free text. To split on its words, add --text ${quote(name)}`,
  vector: (name: string) =>
    `holds vectors, which no rule splits on. To have fill or learn guided by them, add --guide ${quote(name)}`,
};

/** Picks the columns to split on. `reserved` names those that have another job, such as holding the labels. */
export function chooseFeatures(
  table: Table,
  options: FeatureOptions,
  reserved: ReadonlyMap<string, Role>,
): { columns: Column[]; report: ColumnReport[] } {
  const report = reportColumns(table, options, reserved);
  checkUsable(report);
  const columns = report.flatMap(({ name, kind, role }) => {
    if (role !== 'feature') return [];
    if (kind === 'text') return textFeatures(table, name, options.vocabulary);
    const column = table.column(name);
    return { ...column, type: withSets(column.type, options.categorySets) };
  });
  return { columns, report };
}

export function checkUsable(report: readonly ColumnReport[]): void {
  const features = report.filter(({ role }) => role === 'feature');
  for (const { problem } of features) if (problem) throw new InputError(problem);
  const unusable = (['text', 'vector', 'id'] as const).flatMap((own) =>
    report.flatMap(({ name, role }) => (role === own ? `${quote(name)} ${USES[own](name)}` : [])),
  );
  if (features.length === 0 && unusable.length > 0)
    throw new InputError(`No column is left to split on: ${unusable[0]}.`);
}

/** As `chooseFeatures`, but a feature that is in doubt has a `problem` instead of being an error. */
export function reportColumns(
  table: Table,
  { features, ignore, text = [], vocabulary }: FeatureOptions,
  reserved: ReadonlyMap<string, Role>,
): ColumnReport[] {
  if (features && ignore) throw new InputError('Give features or ignore, not both.');
  const resolve = (name: string): string => table.source(name).name;
  const wanted = features && new Set(features.flatMap((name) => table.partsOf(name)));
  const unwanted = new Set(ignore?.flatMap((name) => table.partsOf(name)));
  const prose = new Set(text.flatMap((name) => table.partsOf(name)));
  const jobs = new Map([...reserved].map(([name, role]) => [resolve(name), role]));
  const labelColumn = [...jobs].find(([, role]) => role === 'label')?.[0];
  if (labelColumn !== undefined && !table.options.isPlain) checkClassesRemain(table, labelColumn);
  const leakIn = labelColumn === undefined ? undefined : leakWarner(table, labelColumn);
  // A path into a list is a column only once it is named, and one with a job stands for its list.
  const names = new Set([
    ...table.columnNames,
    ...[...jobs.keys()].flatMap((name) => table.partsOf(name)),
    ...(wanted ?? []),
    ...prose,
  ]);
  const holdsAJob = (name: string): boolean =>
    [...jobs.keys()].some((path) => path.startsWith(`${name}.`) && !table.columnNames.includes(path));
  const report = [...names]
    .filter((name) => wanted?.has(name) || !holdsAJob(name))
    .map((name): ColumnReport => {
      const job = jobs.get(name);
      if (job && (wanted?.has(name) || prose.has(name)))
        throw new InputError(`${quote(name)} is the ${job} column, so it cannot be a feature.`);
      if (prose.has(name)) return textReport(table, name, unwanted.has(name), vocabulary);
      const isLeftOut = unwanted.has(name) || wanted?.has(name) === false;
      const source = table.source(name);
      if (!table.declaredKind(name) && holdsVectors(source)) {
        if (wanted?.has(name)) throw new InputError(`Column ${quote(name)} ${USES.vector(name)}.`);
        const role = job ?? (isLeftOut ? 'ignored' : 'vector');
        const missing = source.cells.parts.forms.filter((form) => form === FORM.empty).length;
        return { name, kind: 'category', role, missing, isVector: true };
      }
      const column = table.column(name);
      const role = job ?? (isLeftOut ? 'ignored' : roleOf(column, Boolean(wanted ?? table.declaredKind(name))));
      const { type, problem } = column;
      const isWholeText = role === 'feature' && type.kind === 'category' && roleOf(column, false) === 'text';
      const note = [column.note, role === 'feature' && !problem && leakIn?.(column), isWholeText && WHOLE_TEXT]
        .filter(Boolean)
        .join('; ');
      const retype =
        type.kind === 'category' ? '' : ` To read the column as text add --type ${quote(`${name}=category`)}.`;
      return {
        name,
        kind: type.kind,
        role,
        missing: countMissing(column),
        ...(type.kind === 'category' && !problem && { categories: type.categories?.length }),
        ...(type.unit !== undefined && { unit: type.unit }),
        ...(note && !job && !isLeftOut && { note }),
        ...(problem &&
          role === 'feature' && { problem: `${problem}${retype} To leave it out add --ignore ${quote(name)}.` }),
      };
    });
  return wanted || table.options.isPlain ? report : withoutCounters(report, table);
}

function textReport(table: Table, name: string, isIgnored: boolean, vocabulary: number | undefined): ColumnReport {
  const hasOwnMissing = Object.keys(table.options.missingIn ?? {}).some((given) => table.source(given).name === name);
  const clash = isIgnored ? '--ignore' : table.declaredKind(name) ? '--type' : hasOwnMissing && '--missing-in';
  if (clash) throw new InputError(`Column ${quote(name)} is named by both --text and ${clash}. Leave one out.`);
  const [{ type }] = textFeatures(table, name, vocabulary);
  return { name, kind: 'text', role: 'feature', missing: 0, words: type.words?.length };
}

/** A column that numbers the rows is an id, unless nothing else is left to split on. */
function withoutCounters(report: ColumnReport[], table: Table): ColumnReport[] {
  const features = report.filter(({ role }) => role === 'feature');
  const counters = features.filter(
    ({ name, kind }) => kind === 'number' && !table.declaredKind(name) && numbersTheRows(table, name),
  );
  if (counters.length === features.length) return report;
  return report.map((column) =>
    counters.includes(column) ? { ...column, role: 'id', note: 'it numbers the rows' } : column,
  );
}
