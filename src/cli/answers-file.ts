import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../errors.js';
import { fileProblem } from '../node/files.js';
import { readTable } from '../node/read-table.js';
import type { RowId } from '../pool/pool.js';
import type { Table } from '../table/table.js';
import { parseYesNo } from '../table/words.js';
import { quote } from '../text.js';
import type { Label } from '../tree/rule.js';

/** The header names the format: a later one must differ in it. */
const HEADER = 'id,label,seed,budget,fingerprint';
const SKIP = 'skip';

export interface StoredAnswer {
  id: RowId;
  label: Label | null;
  /** Those of the run that asked. */
  seed?: number;
  budget?: number;
}

/** Tells whether an id still means the same row. The letter keeps a spreadsheet from reading it as a number. */
function fingerprint(table: Table, id: RowId): string {
  const cells = table.columnNames.map((name) => table.text(id as number, name).trim());
  return `r${createHash('sha256').update(JSON.stringify(cells)).digest('hex').slice(0, 8)}`;
}

/** Reads a CSV file with the columns `id` and `label`. A row with a blank label is no answer. */
export async function readAnswers(path: string, table: Table): Promise<StoredAnswer[]> {
  try {
    const file = await readTable(path);
    return Array.from({ length: file.rowCount }, (_, row) => readAnswer(file, row, table) ?? []).flat();
  } catch (error) {
    throw new InputError(`In the answers file ${JSON.stringify(path)}: ${messageOf(error)}`);
  }
}

function readAnswer(file: Table, row: number, table: Table): StoredAnswer | undefined {
  const optional = (name: string): string => (file.columnNames.includes(name) ? file.text(row, name).trim() : '');
  const [idText, labelText] = ['id', 'label'].map((name) => file.text(row, name).trim());
  if (labelText === '') return undefined;
  const line = file.source('id').locate(row);
  const id = Number(idText);
  if (!/^\d+$/.test(idText) || id >= table.rowCount) {
    throw new InputError(
      `${line} has the id ${quote(idText)}, but an id is a row's position, from 0 to ${table.rowCount - 1}.`,
    );
  }
  const label = labelText.toLowerCase() === SKIP ? null : parseYesNo(labelText);
  if (label === undefined)
    throw new InputError(`${line} has the label ${quote(labelText)}, but a label is 0, 1 or ${SKIP}.`);
  if (!fingerprint(table, id).startsWith(optional('fingerprint'))) {
    throw new InputError(
      `${line} is about another row than the table's row ${id}. The table has been changed or re-sorted.`,
    );
  }
  const [seed, budget] = ['seed', 'budget'].map((name) =>
    /^\d+$/.test(optional(name)) ? Number(optional(name)) : undefined,
  );
  return { id, label, seed, budget };
}

/** Answers cost money, so each one is appended to a file the moment that it arrives. */
export class AnswersFile {
  readonly labels: Map<RowId, Label | null>;
  /** The seed of the run that wrote the last answer. */
  readonly seed: number | undefined;
  private descriptor: number | undefined;

  private constructor(
    readonly path: string,
    private readonly table: Table,
    private readonly stored: readonly StoredAnswer[],
    private readonly isNew: boolean,
  ) {
    this.labels = new Map(stored.map(({ id, label }) => [id, label]));
    this.seed = stored.at(-1)?.seed;
  }

  static async open(path: string, table: Table): Promise<AnswersFile> {
    const isNew = !existsSync(path);
    const text = isNew || !statSync(path).isFile() ? '' : readFileSync(path, 'utf8');
    const [header, ...lines] = text.trim().split(/\r?\n/);
    if (header && header !== HEADER) {
      throw new InputError(
        `${JSON.stringify(path)} does not start with ${HEADER}, so it cannot be added to. To use its labels, pass it as --known.`,
      );
    }
    const file = new AnswersFile(path, table, lines.length > 0 ? await readAnswers(path, table) : [], isNew);
    try {
      file.descriptor = openSync(path, 'a');
      appendFileSync(file.descriptor, header ? (text.endsWith('\n') ? '' : '\n') : `${HEADER}\n`);
    } catch (error) {
      throw new InputError(
        `Cannot save answers in ${JSON.stringify(path)}: ${fileProblem(error)}. Name a file with --answers.`,
      );
    }
    return file;
  }

  /** `stem`.answers.csv, with a number added if that is taken. */
  static unusedPath(stem: string): string {
    for (let n = 1; ; n++) {
      const path = `${stem}${n > 1 ? `-${n}` : ''}.answers.csv`;
      if (!existsSync(path)) return path;
    }
  }

  /** The budgets under which the stored answers of this seed were asked, in turn. */
  budgetsOf(seed: number): number[] {
    return [
      ...new Set(
        this.stored.filter((answer) => answer.seed === seed).map(({ budget }) => budget ?? Number.MAX_SAFE_INTEGER),
      ),
    ];
  }

  add({ id, label, seed, budget }: StoredAnswer): void {
    if (this.labels.has(id) || this.descriptor === undefined) return;
    appendFileSync(this.descriptor, `${id},${label ?? SKIP},${seed},${budget ?? ''},${fingerprint(this.table, id)}\n`);
    this.labels.set(id, label);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
    if (this.isNew && this.labels.size === 0) rmSync(this.path, { force: true });
  }
}
