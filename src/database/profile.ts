import { InputError } from '../base/errors.js';
import { count, quote, quoteList } from '../base/text.js';
import type { Feature, KeySeed, RowId } from '../pool/pool.js';
import type { Dialect } from '../sql/dialect.js';
import { sqlColumn } from '../sql/sql-column.js';
import { type ColumnKind, type ColumnType, isOfText, specialReadingOf } from '../table/column.js';
import { readColumns, tableFromColumns } from '../table/columns.js';
import { type ColumnReport, type FeatureOptions, reportColumns } from '../table/features.js';
import { readRows } from '../table/objects.js';
import type { Table, TableOptions } from '../table/table.js';
import { SAMPLED, textFeatures } from '../table/text/vocabulary.js';
import type { Cell, Family } from './connection.js';
import { CELL_BYTES } from './query-queue.js';
import { clamp, type Relation } from './relation.js';

interface Measured {
  type: Feature;
  missing: number;
  range?: [number, number];
}

/** Runs derive their seeds by hashing, so this one is unrelated to their draws. */
const SEED: KeySeed = [0, 0];
/** More rows tell ids from categories more surely, and make a longer list of ids in the queries that read them again. */
const SAMPLE_SIZE = 2000;
/** Of all features together. Each is kept in memory, and may be spelled out in a predicate. */
const MOST_CATEGORIES = 10_000;
/** A larger fetch saves scans, and costs memory and transfer. The rows per fetch are part of a stored run. */
const FETCH = { bytes: 16e6, leastRows: 500, mostRows: 50_000 };

const KINDS: Record<Family, ColumnKind> = {
  integer: 'number',
  decimal: 'number',
  single: 'number',
  double: 'number',
  date: 'date',
  boolean: 'boolean',
  text: 'category',
  uuid: 'category',
  nested: 'category',
  other: 'category',
};

/** What a table's columns hold. A sample tells ids and prose from features, and scans do the rest. */
export class Profile {
  /** A larger sample of each column whose words are split on. */
  private readonly texts = new Map<string, Table>();

  private constructor(
    private readonly relation: Relation,
    private readonly options: TableOptions,
    private readonly sample: Table,
    readonly sampleIds: readonly RowId[],
    readonly rowsPerFetch: number,
  ) {}

  static async of(relation: Relation, options: TableOptions): Promise<Profile> {
    const rows = await relation.byKey({ seed: SEED, count: SAMPLE_SIZE, withCells: true });
    const cells = rows.map((row) => row.cells ?? []);
    const bytes =
      cells.flat().reduce((total: number, cell) => total + CELL_BYTES + String(cell).length, 0) / cells.length;
    const rowsPerFetch = Math.max(FETCH.leastRows, Math.min(FETCH.mostRows, Math.floor(FETCH.bytes / bytes)));
    for (const name of Object.keys(options.types ?? {})) relation.column(name);
    const sample = readRows(
      cells.map((row) => relation.rowOf(row)),
      // The engine's types say what a column is, so later guesses and columns made of keys do not apply.
      { missing: options.missing, isPlain: true },
    );
    const ids = rows.map(({ id }) => id);
    return new Profile(relation, options, sample, ids, rowsPerFetch);
  }

  /** Each column's role, and the measured type of each feature. */
  async report(
    options: FeatureOptions,
    reserved: ReadonlyMap<string, ColumnReport['role']>,
  ): Promise<{ report: ColumnReport[]; features: Feature[] }> {
    const { relation } = this;
    const guesses = reportColumns(this.sample, options, reserved).map(
      ({ name, kind: guessed, role, missing }): ColumnReport => {
        if (guessed === 'text') return { name, kind: guessed, role, missing };
        const kind = this.declaredKind(name) ?? KINDS[relation.column(name).family];
        return { name, kind, role: this.roleOf({ name, kind, role }, options), missing };
      },
    );
    const texts = new Map<string, Feature[]>();
    for (const { name, kind } of guesses)
      if (kind === 'text') texts.set(name, await this.textFeaturesOf(name, options.vocabulary));
    const wanted = guesses.flatMap(({ name, kind, role }) =>
      role === 'feature' && kind !== 'text' ? { name, kind } : [],
    );
    const measured = new Map(
      (await this.measure(wanted, this.options.missing ?? [])).map((one) => [one.type.name, one]),
    );
    const report = guesses.map((guess): ColumnReport => {
      const found = measured.get(guess.name);
      const words = texts.get(guess.name)?.[0].words?.length;
      if (!found) return { ...guess, missing: 0, ...(words !== undefined && { words }) };
      const { type, missing, range } = found;
      const values = type.kind === 'category' ? (type.categories?.length ?? 0) : range ? new Set(range).size : 0;
      const details = type.kind === 'category' ? { categories: values } : type.kind === 'boolean' ? {} : { range };
      return { ...guess, ...details, missing, role: values + Number(missing > 0) > 1 ? 'feature' : 'constant' };
    });
    return {
      report,
      features: report.flatMap(({ name, role }) =>
        role === 'feature' ? (texts.get(name) ?? (measured.get(name) as Measured).type) : [],
      ),
    };
  }

  /** One scan, and one more if there are categories to list. */
  async measure(
    given: readonly ColumnType[],
    missing: readonly string[],
    dialect = this.relation.engine.dialect,
  ): Promise<Measured[]> {
    const plain = await this.measurePlain(
      given.filter((type) => !isOfText(type)),
      missing,
      dialect,
    );
    // A text is never missing.
    return given.map((type) =>
      isOfText(type) ? { type: { ...type, hasMissing: false }, missing: 0 } : (plain.shift() as Measured),
    );
  }

  /** Its words and counts. They come from a sample with a fixed seed, so the class is fixed before a run. */
  private async textFeaturesOf(name: string, vocabulary: number | undefined): Promise<Feature[]> {
    const { relation, texts } = this;
    if (!texts.has(name)) {
      const { value } = sqlColumn({ name, kind: 'text' }, [], relation.engine.dialect);
      const rows = await relation.byKey({
        seed: SEED,
        count: Math.min(SAMPLED.rows, this.rowsPerFetch),
        extras: [value],
      });
      texts.set(name, readColumns({ [name]: rows.map(({ extras }) => extras[0]) }, { isPlain: true }));
    }
    return textFeatures(texts.get(name) as Table, name, vocabulary).map(({ type: { index: _, ...type } }) => ({
      ...type,
      hasMissing: false,
    }));
  }

  private async measurePlain(
    given: readonly ColumnType[],
    missing: readonly string[],
    dialect: Dialect,
  ): Promise<Measured[]> {
    if (given.length === 0) return [];
    for (const type of given) {
      const reading = specialReadingOf(type);
      if (reading)
        throw new InputError(`In a database, column ${quote(type.name)} cannot be read as having ${reading}.`);
    }
    const { relation } = this;
    const types = await this.withCategories(
      given.map(({ name, kind, categories }) => ({ name: relation.column(name).name, kind, categories })),
      missing,
    );
    const cells = await relation.aggregate(
      types.flatMap((type) => {
        const { value, isMissing } = sqlColumn(type, missing, dialect);
        const present = `CASE WHEN ${isMissing} THEN NULL ELSE ${type.kind === 'category' ? 0 : value} END`;
        return [`COUNT(*) - COUNT(${present})`, `MIN(${present})`, `MAX(${present})`];
      }),
    );
    return types.map((type, i) => {
      const [absent, least, greatest] = cells.slice(3 * i, 3 * i + 3);
      const read = (cell: Cell): number =>
        type.kind === 'date' ? clamp(Number(cell), relation.rangeOf(type)) : Number(cell);
      const range: Measured['range'] = least === null ? undefined : [read(least), read(greatest)];
      return { type: { ...type, hasMissing: Number(absent) > 0 }, missing: Number(absent), range };
    });
  }

  private async withCategories(types: ColumnType[], missing: readonly string[]): Promise<ColumnType[]> {
    const { queries, engine, from } = this.relation;
    const unlisted = types.filter(({ kind, categories }) => kind === 'category' && !categories);
    const aliases = unlisted.map((_, i) => `c${i}`);
    const texts = unlisted.map((type, i) => `${sqlColumn(type, missing, engine.dialect).value} AS ${aliases[i]}`);
    const limit = MOST_CATEGORIES + unlisted.length;
    const sets = aliases.map((alias) => `(${alias})`);
    const sql = `SELECT ${aliases} FROM (SELECT ${texts} FROM ${from}) AS texts GROUP BY GROUPING SETS (${sets}) LIMIT ${limit + 1}`;
    const rows = unlisted.length > 0 ? await queries.query(sql) : [];
    if (rows.length > limit) {
      const names = quoteList(unlisted.map(({ name }) => name));
      throw new InputError(
        `The columns ${names} have more than ${count(MOST_CATEGORIES, 'value')}, which is the limit in a database. Leave some out with --ignore.`,
      );
    }
    return types.map((type) => {
      if (type.kind === 'boolean') return { ...type, categories: ['false', 'true'] };
      if (!unlisted.includes(type)) return type;
      const values = ['', ...rows.map((row) => row[unlisted.indexOf(type)])];
      const listed = tableFromColumns({ values }).readAs({ name: 'values', kind: 'category' }, [...missing]);
      const padded = values.find((value) => typeof value === 'string' && value !== value.trim());
      if (padded)
        throw new InputError(
          `Column ${quote(type.name)} has ${quote(String(padded))}, with a rare kind of space at an end. Trim it in --query.`,
        );
      return { ...type, categories: listed.type.categories };
    });
  }

  /** Given the role that the sample suggests. */
  private roleOf({ name, kind, role }: Omit<ColumnReport, 'missing'>, options: FeatureOptions): ColumnReport['role'] {
    if (!['feature', 'constant', 'id', 'text'].includes(role)) return role;
    if (options.features || this.declaredKind(name)) return 'feature';
    if (name === this.relation.id.name) return 'id';
    if (this.relation.column(name).family === 'nested') return 'text';
    return kind === 'category' ? this.roleOfText(name) : role === 'id' ? role : 'feature';
  }

  /** The engine's type says that it is text, even if it reads like numbers. */
  private roleOfText(name: string): ColumnReport['role'] {
    const texts = Array.from({ length: this.sample.rowCount }, (_, id) =>
      this.sample.text(id, name).replace(/^./s, '_$&'),
    );
    const [{ role }] = reportColumns(readColumns({ [name]: texts }, { isPlain: true }), {}, new Map());
    return role === 'constant' ? 'feature' : role;
  }

  private declaredKind(name: string): ColumnKind | undefined {
    return Object.entries(this.options.types ?? {}).find(([given]) => this.relation.column(given).name === name)?.[1];
  }
}
