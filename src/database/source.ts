import { InputError } from '../base/errors.js';
import type { Label } from '../base/label.js';
import { count, quote } from '../base/text.js';
import { Bins } from '../pool/bins.js';
import type { RowId } from '../pool/pool.js';
import type { Answer } from '../run/answer.js';
import type { TreeSettings } from '../run/options.js';
import { type Dataset, type DatasetRoles, type Reserving, reservedBy } from '../source/dataset.js';
import { type RowBatch, Source, type StoredLabels } from '../source/source.js';
import { withSets } from '../table/column.js';
import { tableFromColumns } from '../table/columns.js';
import { type ColumnReport, checkUsable, type FeatureOptions } from '../table/features.js';
import { fingerprintOf } from '../table/fingerprint.js';
import { dialectFor } from '../table/first-release.js';
import { type LabelReading, readLabels } from '../table/labels.js';
import { readRows } from '../table/objects.js';
import type { Row, TableOptions } from '../table/table.js';
import type { Cell } from './connection.js';
import { SqlFeature } from './feature.js';
import { DatabasePool } from './pool.js';
import type { Profile } from './profile.js';
import type { Relation } from './relation.js';
import { weightsOf } from './weights.js';

/** A label column has two values, in a few spellings. The limit refuses a wrong column without fetching it. */
const MOST_LABEL_VALUES = 1000;
/** Known rows are all held in memory. */
const MOST_KNOWN_LABELS = 1_000_000;

export interface Opened {
  location: string;
  description: string;
  rows: number;
  /** A hash of every cell. */
  digest: Cell;
  /** Empty, unless the engine hashes in an unusual way. */
  hashMark: string;
  profile: Profile;
}

export class DatabaseSource extends Source {
  readonly columnNames: readonly string[];
  readonly rowCount: number;
  readonly location: string;
  readonly description: string;
  /** The rows that were handed out last. A page shows them again and again. */
  private readonly recent = new Map<RowId, Row>();

  constructor(
    private readonly relation: Relation,
    private readonly options: TableOptions,
    private readonly opened: Opened,
  ) {
    super();
    this.columnNames = relation.columns.map(({ name }) => name);
    this.rowCount = opened.rows;
    this.location = opened.location;
    this.description = opened.description;
  }

  async fingerprint(): Promise<string> {
    const { columns, id } = this.relation;
    const { digest, hashMark } = this.opened;
    const ofCells = await fingerprintOf([columns, id.name, this.rowCount, String(digest)]);
    return hashMark ? `${ofCells}-${hashMark}` : ofCells;
  }

  override whyIncomparable(fingerprint: string): string | undefined {
    const [, hashMark = ''] = fingerprint.split('-');
    if (hashMark === this.opened.hashMark) return undefined;
    const { name } = this.relation.engine;
    return `this version of ${name} hashes differently from the one used then, so it would draw other rows. Install that version to go on with the run, or to verify it`;
  }

  async report(options: FeatureOptions & Reserving, roles?: DatasetRoles): Promise<ColumnReport[]> {
    return (await this.opened.profile.report(options, reservedBy(options, roles))).report;
  }

  parseId(text: string): RowId {
    return this.relation.parseId(text);
  }

  async dataset(settings: TreeSettings, roles: DatasetRoles = {}): Promise<Dataset> {
    const { relation } = this;
    const { profile } = this.opened;
    const { dialect } = relation.engine;
    const { missing = [] } = this.options;
    const { report, features } = await profile.report(settings, reservedBy(settings, roles));
    checkUsable(report);
    const extraMissing = [...missing, ...(roles.extra?.missing ?? [])];
    const extraDialect = dialectFor(roles.extra, relation.engine.name, dialect);
    const extras = await profile.measure(roles.extra?.columns ?? [], extraMissing, extraDialect);
    const pool = new DatabasePool(relation, {
      features: [
        ...features.map(
          (type) => new SqlFeature(withSets(type, settings.categorySets), missing, dialect, relation.rangeOf(type)),
        ),
        ...extras.map(({ type }) => new SqlFeature(type, extraMissing, extraDialect, relation.rangeOf(type))),
      ],
      rows: this.rowCount,
      weights:
        settings.weightColumn === undefined ? undefined : await weightsOf(relation, settings.weightColumn, missing),
      rowsPerFetch: profile.rowsPerFetch,
      sampleIds: profile.sampleIds,
      onRow: (id, row) => this.remember(id, row),
    });
    return {
      pool,
      bins: await Bins.of(pool, settings.bins, features.length),
      report,
      missing,
      labelNames: ['0', '1'],
    };
  }

  async labels(name: string, reading?: LabelReading): Promise<StoredLabels> {
    const { relation } = this;
    const { queries, engine, from } = relation;
    const column = relation.column(name);
    const cell = relation.cellSql(column);
    const distinct = await queries.query(`SELECT DISTINCT ${cell} FROM ${from} LIMIT ${MOST_LABEL_VALUES + 1}`);
    if (distinct.length > MOST_LABEL_VALUES)
      throw new InputError(
        `Column ${quote(name)} must hold labels, but has more than ${count(MOST_LABEL_VALUES, 'value')}.`,
      );
    const values = distinct.map(([one]) => relation.cellValue(one, column)).sort();
    const { labelOf, ...classes } = readLabels(
      tableFromColumns(
        { [name]: values },
        { missing: this.options.missing, ...(this.options.types?.[name] && { types: { [name]: 'category' } }) },
      ),
      name,
      reading,
    );
    const labels = new Map(values.map((value, i) => [value, labelOf(i)]));
    const labelFor = (value: unknown): Label | null => labels.get(value) ?? null;
    const all = async (): Promise<Answer[]> => {
      const rows = await queries.query(
        `SELECT ${engine.text(relation.id)}, ${cell} FROM ${from} WHERE ${engine.text(column)} <> '' LIMIT ${MOST_KNOWN_LABELS + 1}`,
      );
      if (rows.length > MOST_KNOWN_LABELS)
        throw new InputError(
          `Column ${quote(name)} has more than ${count(MOST_KNOWN_LABELS, 'known label')}, which is the limit.`,
        );
      const answers = rows.map(([id, one]) => ({
        id: this.parseId(String(id)),
        label: labelFor(relation.cellValue(one, column)),
      }));
      return answers.filter(({ label }) => label !== null);
    };
    return { ask: (row) => labelFor(row[column.name]), ...classes, all };
  }

  async rows(ids: readonly RowId[]): Promise<Row[]> {
    const found = new Map(ids.map((id) => [id, this.recent.get(id)]));
    for (const { id, cells = [] } of await this.relation.byId(ids.filter((id) => !found.get(id))))
      found.set(id, this.remember(id, this.relation.rowOf(cells)));
    return ids.map((id) => found.get(id) as Row);
  }

  async batchOf(ids: readonly RowId[]): Promise<RowBatch> {
    return this.batchFrom(ids, await this.rows(ids));
  }

  async *batches(): AsyncIterable<RowBatch> {
    const { relation } = this;
    const { rowsPerFetch } = this.opened.profile;
    for (let page = await relation.after(undefined, rowsPerFetch); page.length > 0; ) {
      const ids = page.map(({ id }) => id);
      yield this.batchFrom(
        ids,
        page.map(({ cells = [] }) => relation.rowOf(cells)),
      );
      page = page.length < rowsPerFetch ? [] : await relation.after(ids.at(-1), rowsPerFetch);
    }
  }

  private batchFrom(ids: readonly RowId[], rows: readonly Row[]): RowBatch {
    const table = readRows(rows, { missing: this.options.missing, isPlain: true });
    return { ids, table, positions: [...ids.keys()] };
  }

  close(): Promise<void> {
    return this.relation.queries.close();
  }

  private remember(id: RowId, row: Row): Row {
    const { recent } = this;
    recent.delete(id);
    recent.set(id, row);
    if (recent.size > this.opened.profile.rowsPerFetch) recent.delete(recent.keys().next().value as RowId);
    return row;
  }
}
