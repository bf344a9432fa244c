import { freeTreeThetaLowerBound, gridThetaBounds } from 'asktree/published';
import { type LinePanel, linePlot, type Series } from '../plot.js';
import type { Experiment } from './experiment.js';
import { diagonal, grid, thetaZero } from './points.js';

/** Both squares and cubes. */
const SIZES = [2, 3, 4, 6, 8].map((root) => root ** 6);
/** The diagonal has as many values in a column as rows, which makes it the dearest. */
const DIAGONAL_SIZES = SIZES.slice(0, 3);
const DISTINCT = { depth: 2, distinctFeatures: true };
const LAMBDA = 4;

const square = (rows: number): number[][] => grid(Math.sqrt(rows), 2);
const cube = (rows: number): number[][] => grid(Math.round(Math.cbrt(rows)), 3);

/** Light near the border, where trees can flip few rows, and heavy on the rows that those flips just reach. */
function heavyInside(width: number): (point: number[]) => number {
  return (point) => (point.reduce((area, x) => area * Math.min(x, width + 1 - x), 1) > width / 3 ? LAMBDA : 1);
}

async function curve(
  name: string,
  valueAt: (rows: number) => number | Promise<number>,
  sizes = SIZES,
): Promise<Series> {
  const points: Series['points'] = [];
  for (const rows of sizes) points.push([rows, await valueAt(rows)]);
  return { name, points };
}

async function bound(name: string, valueAt: (rows: number) => number): Promise<Series> {
  return { ...(await curve(name, valueAt)), dashed: true };
}

/** Theorems 1.1, 3.6, 3.7 and D.14: θ of the all-zero rule against the number of rows. */
export const theta: Experiment = async () => {
  const plain = await curve('Square', (rows) => thetaZero(square(rows), DISTINCT));
  const plainAt = (rows: number): number => plain.points[SIZES.indexOf(rows)][1];
  const boundsAt = (rows: number) => gridThetaBounds({ width: Math.sqrt(rows), features: 2, depth: 2 });
  const groups: Record<string, Series[]> = {
    'Grids (Theorem 1.1)': [
      plain,
      await curve('Cube, depth 3', (rows) => thetaZero(cube(rows), { ...DISTINCT, depth: 3 })),
      await bound('Upper bound, square', (rows) => boundsAt(rows).upper),
    ],
    'Repeated features (Theorem 3.6)': [
      plain,
      await curve('Square, repeats', (rows) => thetaZero(square(rows), { depth: 2, distinctFeatures: false })),
      await bound('Lower bound, repeats', (rows) => freeTreeThetaLowerBound({ rows, features: 2 })),
    ],
    'The diagonal (Theorem 3.7)': [
      plain,
      await curve('Diagonal', (rows) => thetaZero(diagonal(rows), DISTINCT), DIAGONAL_SIZES),
    ],
    [`Weights 1 and λ = ${LAMBDA} (Theorem D.14)`]: [
      plain,
      await curve('Square, weighted', (rows) => thetaZero(square(rows), DISTINCT, heavyInside(Math.sqrt(rows)))),
      await bound('λ × square', (rows) => LAMBDA * plainAt(rows)),
      await bound('λ² × square', (rows) => LAMBDA ** 2 * plainAt(rows)),
    ],
  };
  const panels = Object.entries(groups).map(
    ([title, series]): LinePanel => ({
      title,
      x: { label: 'Rows', log: true },
      y: { label: 'θ of the all-zero rule', log: true },
      series,
    }),
  );
  const rows = [...new Set(Object.values(groups).flat())].map(({ name, points }) => [
    name,
    ...SIZES.map((size) => new Map(points).get(size) ?? ''),
  ]);
  return {
    markdown: '',
    data: [['Rows', ...SIZES], ...rows],
    svg: linePlot(panels),
  };
};
