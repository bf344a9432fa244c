import { type Dataset, type DatasetRoles, datasetOf, type MemoryDataset } from './dataset.js';
import type { Oracle } from './oracle/oracle.js';
import type { RowId } from './pool/pool.js';
import type { TreeSettings } from './run/settings.js';
import { readLabels } from './table/labels.js';
import { type TableInput, toTable } from './table/objects.js';
import type { Row, Table } from './table/table.js';

/** A column that stands in for an oracle. `names` is what it calls 0 and 1. */
export interface StoredLabels {
  ask: Oracle;
  names: [string, string];
}

/** A table, wherever it lives. */
export abstract class Source {
  abstract readonly columnNames: readonly string[];
  abstract readonly rowCount: number;
  /** @internal */
  abstract dataset(settings: TreeSettings, roles?: DatasetRoles): Promise<Dataset>;
  /** @internal */
  abstract labels(column: string, positive?: string): Promise<StoredLabels>;
  /** @internal The rows as an oracle gets them, in the order of `ids`. An unknown id is bad input. */
  abstract rows(ids: readonly RowId[]): Promise<Row[]>;
  abstract close(): Promise<void>;
}

export class MemorySource extends Source {
  readonly columnNames: readonly string[];
  readonly rowCount: number;

  constructor(readonly table: Table) {
    super();
    this.columnNames = table.columnNames;
    this.rowCount = table.rowCount;
  }

  dataset(settings: TreeSettings, roles?: DatasetRoles): Promise<MemoryDataset> {
    return datasetOf(this.table, settings, roles);
  }

  async labels(column: string, positive?: string): Promise<StoredLabels> {
    const { labelOf, names } = readLabels(this.table, column, positive);
    return { ask: (_, { id }) => labelOf(id as number), names };
  }

  async rows(ids: readonly RowId[]): Promise<Row[]> {
    return ids.map((id) => this.table.row(id as number));
  }

  async close(): Promise<void> {}
}

export type SourceInput = TableInput | Source;

export function toSource(input: SourceInput): Source {
  return input instanceof Source ? input : new MemorySource(toTable(input));
}
