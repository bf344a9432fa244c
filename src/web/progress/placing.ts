import { scaleLinear, scaleUtc } from 'd3-scale';
import type { Axis } from '../../server/protocol.js';
import { compact } from '../words.js';
import type { Ticks } from './chart.js';

const TICKS = 4;
const MOST_NAMED_CATEGORIES = 6;
/** This share at either end may be pushed to the edge, so that a few outliers do not squeeze the rest. */
const TAIL = 0.01;
const MARGIN = 0.06;
/** The multiples of these spread evenly over the unit square. */
const SPREAD = { x: 0.7548776662, y: 0.569840291 };

export interface Placing {
  ticks: Ticks;
  /** Where a row goes, or undefined if it has no value. */
  ofRow(row: number): number | undefined;
  /** Where a threshold of the tree goes, or undefined on an axis without order. */
  ofThreshold(value: unknown): number | undefined;
}

/** Lays a column along one side of the plot. Rows of one category, or of no column at all, are spread out. */
export function placing(axis: Axis | null, side: 'x' | 'y', range: [number, number]): Placing {
  if (axis?.kind === 'number' || axis?.kind === 'date') return orderedPlacing(axis, range);
  const values = axis?.values;
  const present = [...new Set(values ?? [0])].filter((value) => value !== null).sort((a, b) => a - b);
  const scale = scaleLinear([0, present.length], range);
  const named = axis && present.length <= MOST_NAMED_CATEGORIES ? present : [];
  return {
    ticks: named.map((value, band) => ({ at: scale(band + 0.5), text: axis?.categories?.[value] ?? '' })),
    ofRow: (row) => {
      const value = values ? values[row] : 0;
      return value === null ? undefined : scale(present.indexOf(value) + 0.1 + 0.8 * ((row * SPREAD[side]) % 1));
    },
    ofThreshold: () => undefined,
  };
}

function orderedPlacing({ kind, values }: Axis, range: [number, number]): Placing {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  const tail = Math.floor(TAIL * sorted.length);
  const [low = 0, high = 0] = [sorted[tail], sorted.at(-1 - tail)];
  const margin = MARGIN * (high - low) || 1;
  const domain = [low - margin, high + margin];
  const scale = scaleLinear(domain, range).clamp(true);
  const dates = scaleUtc(domain, range);
  return {
    ticks:
      kind === 'date'
        ? dates.ticks(TICKS).map((tick) => ({ at: dates(tick), text: dates.tickFormat()(tick) }))
        : scale.ticks(TICKS).map((tick) => ({ at: scale(tick), text: compact(tick) })),
    ofRow: (row) => (values[row] === null ? undefined : scale(values[row])),
    ofThreshold: (value) => scale(kind === 'date' ? Date.parse(String(value)) : Number(value)),
  };
}
