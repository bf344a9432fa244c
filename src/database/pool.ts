import { setTimeout } from 'node:timers/promises';
import type { DrawOrder, Feature, Gap, GapQuery, KeySeed, Pool, PoolRow, RowId, Sample, Size } from '../pool/pool.js';
import { quantilesOf, sampleOf } from '../pool/pool.js';
import type { Box, Region } from '../pool/region.js';
import { isOrdered } from '../table/column.js';
import type { Row } from '../table/table.js';
import { COMPARISONS, coarsen, comparisonsIn } from './coarsen.js';
import type { Cell } from './connection.js';
import { columnsOf, FetchedOrder, type KeyedRows, type Waiting } from './draw-order.js';
import type { SqlFeature } from './feature.js';
import type { Fetched, KeyQuery, Relation } from './relation.js';
import type { Weights } from './weights.js';

interface PoolParts {
  features: readonly SqlFeature[];
  rows: number;
  weights: Weights | undefined;
  /** How many rows with all their cells one query may bring back. */
  rowsPerFetch: number;
  /** Of some random rows. */
  sampleIds: readonly RowId[];
  /** Called with each row that is handed out. */
  onRow(id: RowId, row: Row): void;
}

/** Cut points come from this many rows. Engines' own quantiles are either slow or differ from run to run. */
const ROWS_FOR_QUANTILES = 100_000;
const MILLISECONDS_TO_GATHER = 5;
/** Fixed, so that the class of trees does not depend on a run's seed. */
const QUANTILE_SEED: KeySeed = [1, 0];
/** Fixed, so that counts tell nothing about a run's keys. */
const COUNTING_SEED: KeySeed = [2, 0];

/** A table that stays in its engine. Only counts, samples and the next rows by key come back. */
export class DatabasePool implements Pool {
  readonly features: Feature[];
  readonly size: Size;
  readonly hasWholeWeights: boolean;
  readonly heaviest: number;
  readonly isRemote = true;
  /** Each feature's value, and last the weight. */
  private readonly extras: string[];
  /** A guide picks rows from a sample, which would otherwise cost a scan each time. */
  private readonly sampled = new Map<RowId, Fetched>();
  private batch: { regions: Region[]; sizes: Promise<Size[]> } | undefined;

  constructor(
    private readonly relation: Relation,
    private readonly parts: PoolParts,
  ) {
    const { features, rows, weights } = parts;
    this.features = features.map(({ type }) => type);
    this.size = { rows, weight: weights?.total ?? rows };
    this.hasWholeWeights = weights?.areWhole ?? true;
    this.heaviest = weights?.largest ?? 1;
    this.extras = [...features.map(({ value }) => value), weights?.sql ?? '1'];
  }

  async rowsById(ids: readonly RowId[]): Promise<PoolRow[]> {
    const lacking = ids.filter((id) => !this.sampled.has(id));
    const fetched = await this.relation.byId(lacking, this.extras);
    const found = new Map(fetched.map((row) => [row.id, row]));
    return ids.map((id) => {
      const { key: _, row, ...rest } = this.waitingOf((found.get(id) ?? this.sampled.get(id)) as Fetched);
      return { ...rest, row: row() };
    });
  }

  drawOrder(seed: KeySeed, except: readonly RowId[]): DrawOrder {
    const { rowsPerFetch: count, weights } = this.parts;
    const rowsIn = async (region: Region, query: Omit<KeyQuery, 'count'>): Promise<Waiting[]> => {
      const where = this.sqlOf(await this.around(region));
      const rows = await this.relation.byKey({ ...query, count, extras: this.extras, where });
      return rows.map((row) => this.waitingOf(row));
    };
    const rows: KeyedRows = {
      whole: this.size,
      rowsPerFetch: count,
      fetch: (region, from) => rowsIn(region, { seed, from, withCells: true, weight: weights?.sql }),
      firstSample: () => this.profileSample(),
      sample: (region) => rowsIn(region, { seed: COUNTING_SEED }),
      measure: async (region) => this.measure(await this.around(region)),
    };
    return new FetchedOrder(rows, new Set(except));
  }

  async sample(seed: KeySeed, count: number): Promise<Sample> {
    const { rowsPerFetch, weights } = this.parts;
    const withCells = count < rowsPerFetch;
    const query = { seed, count: count + 1, extras: this.extras, withCells, weight: weights?.sql };
    const fetched = await this.relation.byKey(query);
    if (withCells) for (const row of fetched) this.sampled.set(row.id, row);
    const rows = fetched.slice(0, count).map((row) => this.waitingOf(row));
    const ids = rows.map(({ id }) => id);
    const ownWeights = rows.map(({ weight }) => weight);
    return sampleOf(ids, columnsOf(rows, this.features.length), ownWeights, fetched[count]?.key);
  }

  /** Calls that are made together share one scan, also if they come from another thread one message at a time. */
  async measure(region: Region): Promise<Size> {
    if (!this.batch) {
      const regions: Region[] = [];
      const sizes = setTimeout(MILLISECONDS_TO_GATHER).then(() => {
        this.batch = undefined;
        return this.measureAll(regions);
      });
      this.batch = { regions, sizes };
    }
    const { regions, sizes } = this.batch;
    const position = regions.push(region) - 1;
    return (await sizes)[position];
  }

  async findEmpty(regions: readonly Region[]): Promise<number> {
    return (await this.measureAll(regions)).findIndex(({ rows }) => rows === 0);
  }

  async gaps(queries: readonly GapQuery[]): Promise<Gap[]> {
    if (queries.length === 0) return [];
    const cells = await this.relation.aggregate(queries.flatMap((query) => this.gapSql(query)));
    return queries.map(({ feature }, i) => {
      const [below, above, missing] = cells.slice(3 * i, 3 * i + 3);
      const read = (cell: Cell): number =>
        isOrdered(this.features[feature]) ? this.parts.features[feature].parse(cell) : Number(cell);
      return {
        below: below === null ? -Infinity : read(below),
        above: above === null ? Infinity : read(above),
        missing: Number(missing),
      };
    });
  }

  async quantiles(feature: number, parts: number): Promise<number[]> {
    const { features } = this.parts;
    const ordered = features.filter(({ type }) => isOrdered(type));
    const extras = ordered.map(({ value }) => value);
    const rows = await this.relation.byKey({ seed: QUANTILE_SEED, count: ROWS_FOR_QUANTILES, extras });
    const column = ordered.indexOf(features[feature]);
    const values = Float64Array.from(rows, (row) => features[feature].parse(row.extras[column]));
    return quantilesOf(values, parts);
  }

  confirm(): Promise<void> {
    return this.relation.queries.confirm();
  }

  /** The region, or if its predicate would be slow, a simpler one that holds it. */
  private async around(region: Region): Promise<Region> {
    if (comparisonsIn(region) <= COMPARISONS.few) return region;
    const hasMissing = this.features.map((feature) => feature.hasMissing);
    return coarsen(region, hasMissing, columnsOf(await this.profileSample(), this.features.length));
  }

  private async profileSample(): Promise<Waiting[]> {
    return (await this.relation.byId(this.parts.sampleIds, this.extras)).map((row) => this.waitingOf(row));
  }

  private async measureAll(regions: readonly Region[]): Promise<Size[]> {
    if (regions.length === 0) return [];
    const { weights } = this.parts;
    const tests = regions.map((region) => this.sqlOf(region));
    const cells = await this.relation.aggregate([
      ...tests.map((test) => `COUNT(CASE WHEN ${test} THEN 1 END)`),
      ...(weights ? tests.map((test) => weights.sumWhere(test)) : []),
    ]);
    return tests.map((_, i) => ({
      rows: Number(cells[i]),
      weight: weights ? weights.read(cells[tests.length + i]) : Number(cells[i]),
    }));
  }

  /** A category goes by its position, and words have no gaps. */
  private gapSql({ box, feature, at }: GapQuery): string[] {
    const column = this.parts.features[feature];
    if (column.type.kind === 'text') return ['MAX(0)', 'MIN(0)', 'MAX(0)'];
    const inBox = this.sqlOfBox(box);
    const { categories } = column.type;
    const side = (atMost: number, above: number): string =>
      `${inBox} AND ${column.test({ feature, missing: false, atMost, above })}`;
    const is = (position: number): string =>
      column.test({ feature, missing: false, categories: [position], among: true });
    const value = categories
      ? `CASE ${categories.map((_, i) => `WHEN ${is(i)} THEN ${i}`).join(' ')} END`
      : column.value;
    const [below, above] = categories
      ? [`${inBox} AND ${value} <= ${Math.max(-1, at)}`, `${inBox} AND ${value} > ${Math.max(-1, at)}`]
      : [side(at, Infinity), side(-Infinity, at)];
    return [
      `MAX(CASE WHEN ${below} THEN ${value} END)`,
      `MIN(CASE WHEN ${above} THEN ${value} END)`,
      `COUNT(CASE WHEN ${inBox} AND ${column.value} IS NULL THEN 1 END)`,
    ];
  }

  private sqlOf({ yes, no }: Region): string {
    const { anyOf = (tests) => tests.join(' OR ') } = this.relation.engine;
    return [yes, no].map((boxes) => `(${anyOf(boxes.map((box) => this.sqlOfBox(box))) || '1 = 0'})`).join(' AND ');
  }

  private sqlOfBox(box: Box): string {
    return box.map((condition) => this.parts.features[condition.feature].test(condition)).join(' AND ') || '1 = 1';
  }

  private waitingOf({ id, key, extras, cells = [] }: Fetched): Waiting {
    const { features, onRow } = this.parts;
    const row = (): Row => {
      const whole = this.relation.rowOf(cells);
      onRow(id, whole);
      return whole;
    };
    const values = features.map((feature, i) => feature.parse(extras[i]));
    return { id, key, row, weight: Number(extras[features.length]), values };
  }
}
