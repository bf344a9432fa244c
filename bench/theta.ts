import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from 'asktree/node';
import { builtInClass, disagreementCoefficient, type TreeCoefficients, treeCoefficients } from 'asktree/published';
import { runCli } from './run-cli.js';
import { type Bench, NEEDS_DATA, printHeader, printRow } from './suite.js';

type Point = number[];
type Figures = Pick<TreeCoefficients, 'labelings' | 'thetaZero' | 'theta'>;

const WEIGHTS: Record<string, ((point: Point) => number) | undefined> = {
  '1+((x1+x2) mod 3)': ([x1, x2]) => 1 + ((x1 + x2) % 3),
  x1: ([x1]) => x1,
};

/** Times `theta` on a million rows, and compares coefficients with those that another program found. */
export async function matchCoefficients({ data, scratch }: Bench): Promise<void> {
  const path = join(scratch, 'cube.csv');
  writeFileSync(path, `x1,x2,x3\n${grid([100, 100, 100]).join('\n')}\n`);
  const { result, seconds, megabytes } = runCli<TreeCoefficients>('theta', path, '--depth', 3, '--distinct-features');
  printHeader('Table', 'θ of the all-zero rule', 'Seconds', 'MB');
  printRow('100³, depth 3, distinct features', result.thetaZero, seconds.toFixed(1), Math.round(megabytes));
  console.log();
  if (!data) return console.log(NEEDS_DATA);

  const known = await readTable(join(data, 'theta.csv'));
  printHeader('Table', 'Class', 'Depth', 'Weights', 'Labelings', 'θ of all-zero', 'θ', 'Known values', 'Seconds');
  for (let id = 0; id < known.rowCount; id++) {
    const [dataset, name, depth, weights] = ['dataset', 'class', 'depth', 'weights'].map((key) => known.text(id, key));
    const start = performance.now();
    const { labelings, thetaZero, theta } = await figuresOf(pointsOf(dataset), name, Number(depth), WEIGHTS[weights]);
    const differing = Object.entries({ labelings, theta_zero: thetaZero, theta_sup: theta })
      .filter(([key, found]) => !matches(found, known.text(id, key)))
      .map(([key]) => `${key} ${known.text(id, key)}`);
    if (differing.length > 0) process.exitCode = 1;
    const verdict = differing.length > 0 ? `DIFFERS: ${differing.join(', ')}` : 'the same';
    const taken = ((performance.now() - start) / 1000).toFixed(2);
    printRow(dataset, name, depth, weights, labelings ?? '', thetaZero, theta ?? '', verdict, taken);
  }
}

async function figuresOf(
  points: Point[],
  name: string,
  depth: number,
  weigh?: (point: Point) => number,
): Promise<Figures> {
  const rows = points.map((point) => ({
    ...Object.fromEntries(point.map((x, axis) => [`x${axis + 1}`, x])),
    ...(weigh && { weight: weigh(point) }),
  }));
  const weightColumn = weigh && 'weight';
  if (name !== 'threshold')
    return treeCoefficients(rows, { depth, distinctFeatures: name === 'tree_distinct', weightColumn });
  const cls = await builtInClass(rows, 'thresholds', { features: ['x1'] });
  const member = Array.from({ length: cls.size }).findIndex((_, m) => rows.every((_, id) => cls.label(m, id) === 0));
  return {
    labelings: cls.size,
    thetaZero: disagreementCoefficient(cls, { weights: weightColumn, member }),
    theta: disagreementCoefficient(cls, { weights: weightColumn }),
  };
}

/** A known value is a whole number, a fraction, or blank. Both sides divide whole numbers once, so they are equal. */
function matches(found: number | null, known: string): boolean {
  const [numerator, denominator = 1] = known.split('/').map(Number);
  return known === '' || found === numerator / denominator;
}

/** "line 8", "grid 4x4" or "diagonal 8 in 2 dims". */
function pointsOf(dataset: string): Point[] {
  const sizes = (dataset.match(/\d+/g) ?? []).map(Number);
  return dataset.startsWith('diagonal') ? grid([sizes[0]]).map(([x]) => Array(sizes[1]).fill(x)) : grid(sizes);
}

function grid(sides: number[]): Point[] {
  return sides.reduce<Point[]>(
    (points, side) => points.flatMap((point) => Array.from({ length: side }, (_, i) => [...point, i + 1])),
    [[]],
  );
}
