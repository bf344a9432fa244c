import { localEmbedder } from '#embedder';
import { InputError, OptionError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import type { Parsed } from '../base/options.js';
import { quote, quoteList } from '../base/text.js';
import {
  type EMBEDDING_OPTIONS,
  type Embedder,
  serverEmbedder,
  storeInMemory,
  type VectorStore,
  vectorsOf,
} from '../oracle/embeddings.js';
import { checkHidden, isHidden } from '../oracle/hidden.js';
import { type AnswerClasses, oneClassOf } from '../run/classes.js';
import { type GoalOptions, type LearnerSettings, USUAL_EMBEDDER } from '../run/options.js';
import type { Dataset, DatasetRoles } from '../source/dataset.js';
import { GuideReader, hasColumn } from '../source/guide-reader.js';
import type { Source } from '../source/source.js';
import { ANY_FORM } from '../table/cells.js';
import { describeChoices, labelNamed, labelOfTruth } from '../table/class-names.js';
import type { ColumnReport } from '../table/features.js';
import { fingerprintOfTable } from '../table/fingerprint.js';
import { type TableInput, toTable } from '../table/objects.js';
import { looseName, type Table } from '../table/table.js';
import { parseYesNo } from '../table/words.js';
/** What a front end brings for the guide, beside the settings. */
export interface Guiding extends Parsed<typeof EMBEDDING_OPTIONS>, AnswerClasses {
  labelColumn?: string;
  /** The table that the setting `teach` names. */
  teach?: TableInput;
  /** By default vectors are kept for this run alone. */
  vectors?: VectorStore;
  signal?: AbortSignal;
  onNote?: (note: string) => void;
}

export function hasGuideInputs({ guide = [], embed = [], teach }: GoalOptions): boolean {
  return guide.length + embed.length > 0 || teach !== undefined;
}

/** A model whose errors are counted is the best guide to the answers. */
export function guideColumnsOf({ guide = [], errorsOf }: GoalOptions): string[] {
  return [...new Set([...guide, ...(errorsOf === undefined ? [] : [errorsOf])])];
}

export function checkGuideInputs(
  { guide = [], embed = [], embedModel, group, errorsOf }: GoalOptions,
  { labelColumn, embedUrl }: Guiding,
  columnNames: readonly string[],
): void {
  checkHidden(embed, columnNames, 'embed');
  const leak = [...guide, ...embed, ...[group ?? [], errorsOf ?? []].flat()].find(
    (name) => labelColumn !== undefined && looseName(name) === looseName(labelColumn),
  );
  if (leak !== undefined) throw new InputError(`${quote(leak)} holds the answers, so it can have no other use.`);
  if (embed.length === 0 && (embedModel ?? embedUrl) !== undefined)
    throw new OptionError('embed', (name) => `must name a column for ${name(embedModel ? 'embedModel' : 'embedUrl')}`);
  if (embedUrl !== undefined && embedModel === undefined)
    throw new OptionError('embedModel', (name) => `must name one of the models at ${name('embedUrl')}`);
}

/** The inputs, and what tells their contents from any others. */
export async function openGuideInputs(
  source: Source,
  dataset: Dataset,
  settings: LearnerSettings,
  guiding: Guiding,
): Promise<{ inputs: GuideReader; subject: unknown }> {
  const { embed = [], embedModel = USUAL_EMBEDDER, weightColumn } = settings;
  const guide = guideColumnsOf(settings);
  const { embedUrl, onNote, vectors = storeInMemory() } = guiding;
  const report = await reportForGuide(source, dataset, settings, guiding);
  const used = report.filter(({ role }) => role === 'feature');
  const [features, text] = [false, true].map((isText) =>
    used.flatMap(({ name, kind }) => ((kind === 'text') === isText ? name : [])),
  );
  let embedder: Embedder | undefined;
  const inputs = await GuideReader.of(source, dataset.pool, { features, text, guide, embed, weightColumn }, (texts) => {
    embedder ??= embedUrl === undefined ? localEmbedder(embedModel, onNote) : serverEmbedder(embedUrl, embedModel);
    return vectorsOf(texts, embedder, vectors, guiding);
  });
  const taught = guiding.teach && toTable(guiding.teach);
  if (taught) await inputs.teach(taught, labelsToTeach(taught, report, settings, guiding));
  // No user chose what the guide of a plain check sees, so the same rows give the same run in any format.
  if (settings.check && !hasGuideInputs(settings)) return { inputs, subject: null };
  const contents = [await source.fingerprint(), taught && (await fingerprintOfTable(taught))];
  return { inputs, subject: [contents, inputs.types.map(({ name, kind }) => [name, kind])] };
}

/** A check splits on no column, but its guide may use any that can be read. */
export async function reportForGuide(
  source: Source,
  { report }: Dataset,
  { check, guide, weightColumn }: LearnerSettings,
  { labelColumn }: Guiding,
): Promise<ColumnReport[]> {
  if (!check) return report;
  return (await source.report({ guide, weightColumn }, { labelColumn })).filter(({ problem }) => !problem);
}

/** The columns as `fill` takes them. It needs no rule that can be read, so free text counts too. */
export async function reportForGuessing(
  source: Source,
  settings: LearnerSettings,
  roles: DatasetRoles,
): Promise<ColumnReport[]> {
  const { features, ignore, weightColumn, text = [] } = settings;
  const guide = guideColumnsOf(settings);
  checkHidden(text, source.columnNames, 'read');
  const byLooks = await source.report({ ignore, guide, weightColumn }, roles);
  const chosen = features ? await source.report({ features, ignore, guide, weightColumn }, roles) : byLooks;
  const report = chosen.map((column): ColumnReport => {
    const looks = byLooks.find(({ name }) => name === column.name)?.role;
    const isFree = ['feature', 'text', 'id', 'constant', 'ignored'].includes(column.role);
    const isText = isHidden(column.name, text) ? isFree : looks === 'text' && column.role !== 'ignored';
    return isText ? { name: column.name, kind: 'text', role: 'feature', missing: column.missing } : column;
  });
  if (settings.fill && !hasGuideInputs(settings) && !report.some(({ role }) => role === 'feature'))
    throw new InputError('No column is left to guess from. Name some with --features, --text or --guide.');
  for (const { role, problem } of report) if (role === 'feature' && problem) throw new InputError(problem);
  return report;
}

/** Each row's label, if the table has all that the guide needs. It may lack the columns of `guide`. */
export function labelsToTeach(
  table: Table,
  report: readonly ColumnReport[],
  { embed = [] }: GoalOptions,
  guiding: Guiding,
): (Label | null)[] {
  const needed = [...report.flatMap(({ name, role }) => (role === 'feature' ? name : [])), ...embed];
  const lacking = [...new Set(needed)].filter((name) => !hasColumn(table, name));
  if (lacking.length > 0)
    throw new InputError(
      `The table to teach from has no column ${quoteList(lacking)}. Add it there, or leave it out with --ignore.`,
    );
  const labelOf = labelReaderOf(table, guiding);
  const labels = Array.from({ length: table.rowCount }, (_, row) => labelOf(row));
  if (labels.every((label) => label === null)) throw new InputError('The table to teach from has no label.');
  return labels;
}

/** Of `fill`'s output only the oracle's answers count, as its guesses would teach the last guide's mistakes. */
function labelReaderOf(
  table: Table,
  { labelColumn, labelNames = ['0', '1'], positiveClass }: Guiding,
): (row: number) => Label | null {
  const marks = table.columnNames.findLast((name) => name.endsWith('_by') && isMarked(table, name));
  const name = marks?.slice(0, -'_by'.length) ?? [labelColumn ?? 'label', 'label'].find((own) => hasColumn(table, own));
  if (name === undefined)
    throw new InputError(
      `The table to teach from needs its labels in a column ${quoteList([...new Set([labelColumn ?? 'label', 'label'])])}.`,
    );
  const rest = labelNames[0] === `not ${labelNames[1]}` ? 0 : undefined;
  return (row) => {
    const cell = table.text(row, name).trim();
    if (cell === '' || (marks && table.text(row, marks) !== 'oracle')) return null;
    // With one class against the rest, `fill` writes 0 and 1.
    const names = marks && positiveClass !== undefined ? oneClassOf(labelNames, positiveClass).labelNames : labelNames;
    const truth = names.length === 2 ? parseYesNo(cell) : undefined;
    const label = labelNamed(cell, names) ?? (truth === undefined ? rest : labelOfTruth(truth, names));
    if (label !== undefined)
      return names.length > 2 && positiveClass !== undefined ? Number(label === positiveClass) : label;
    throw new InputError(
      `In the table to teach from, ${table.source(name).locate(row)} has the label ${quote(cell)}, which is not ${describeChoices(names)}.`,
    );
  };
}

function isMarked(table: Table, name: string): boolean {
  const { cells } = table.source(name);
  return (
    hasColumn(table, name.slice(0, -'_by'.length)) &&
    cells.find(ANY_FORM, (text) => !/^(?:oracle|guess|skip|failed|rule|)$/.test(text)) < 0
  );
}
