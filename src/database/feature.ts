import type { Feature } from '../pool/pool.js';
import { type Condition, holds, type Tails } from '../pool/region.js';
import type { Dialect } from '../sql/dialect.js';
import { categoryLiterals, type SqlColumn, spellingsOf, sqlColumn } from '../sql/sql-column.js';
import { type GrowingHolders, GrowingIndex } from '../table/text/word-index.js';
import type { Cell } from './connection.js';
import { clamp, type Range } from './relation.js';

/** A column as the learner sees it. It is read by the very SQL that an exported rule has, so the two agree. */
export class SqlFeature {
  /** NULL where the value is missing. */
  readonly value: string;
  private readonly column: SqlColumn;
  /** Of categories, or of the texts that have been fetched. */
  private readonly positions: Map<string, number>;

  constructor(
    readonly type: Feature,
    missing: readonly string[],
    private readonly dialect: Dialect,
    /** A value beyond it counts as its nearer end. */
    private readonly range: Range,
  ) {
    if (type.kind === 'text') this.type = { ...type, index: new GrowingIndex(type.name, type.words ?? []) };
    this.column = sqlColumn(type, missing, dialect);
    const { value, isMissing } = this.column;
    this.value = type.hasMissing ? `CASE WHEN ${isMissing} THEN NULL ELSE ${value} END` : value;
    this.positions = new Map(
      type.categories?.flatMap((category, i) => spellingsOf(category).map((text) => [text, i] as const)),
    );
  }

  /** As in a file, a category that is not listed becomes −1. */
  parse(cell: Cell): number {
    const { index } = this.type;
    if (index instanceof GrowingIndex) {
      const text = String(cell ?? '');
      return this.positions.get(text) ?? (this.positions.set(text, index.add(text)).get(text) as number);
    }
    if (cell === null) return NaN;
    if (this.type.kind === 'category') return this.positions.get(String(cell)) ?? -1;
    return clamp(Number(cell), this.range) + 0;
  }

  /** SQL that is true just where the condition holds. */
  test(condition: Condition): string {
    const { value, type } = this;
    if ('holders' in condition) {
      const word = type.words?.[(condition.holders as GrowingHolders).word];
      const contains = this.column.passes({ column: type.name, op: 'contains', value: word, missing: 'no' });
      return `${condition.among ? '' : 'NOT '}COALESCE(${contains}, FALSE)`;
    }
    const onValues = this.type.categories ? this.membership(condition) : this.tails(condition as Tails);
    return condition.missing && this.type.hasMissing ? `(${value} IS NULL OR ${onValues})` : onValues;
  }

  private tails({ atMost, above }: Tails): string {
    const { value, dialect } = this;
    const [least, greatest] = this.range;
    if (atMost >= Math.min(above, greatest) || above < least) return `${value} IS NOT NULL`;
    const parts = [
      atMost >= least && `${value} <= ${dialect.double(atMost)}`,
      above < greatest && `${value} > ${dialect.double(above)}`,
    ];
    return `(${parts.filter(Boolean).join(' OR ') || '1 = 0'})`;
  }

  private membership(condition: Condition): string {
    const { value, dialect, type } = this;
    const isAmong = !holds(condition, -1);
    const listed = (type.categories ?? []).flatMap((category, i) => {
      if (holds(condition, i) !== isAmong) return [];
      return type.kind === 'boolean' ? String(i) : categoryLiterals(category, dialect);
    });
    if (listed.length === 0) return isAmong ? '1 = 0' : `${value} IS NOT NULL`;
    return `${value} ${isAmong ? 'IN' : 'NOT IN'} (${listed.join(', ')})`;
  }
}
