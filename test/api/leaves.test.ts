import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { fit, learn } from '../../src/index.js';
import { toObjects } from '../support/brute-force.js';
import { toCsv, workspace } from '../support/cli.js';
import { leastObjective } from '../support/leaves.js';
import { randomFeatures, randomSource, range } from '../support/random.js';

/** The label is 1 above 60, and also on a slab of 3% of the rows. */
const SLAB = range(1000).map((i) => ({
  x: i % 100,
  y: Math.floor(i / 100),
  label: Number(i % 100 > 60 || i % 100 < 3),
}));
const UNLABELLED = SLAB.map(({ label: _, ...row }) => row);
const oracle = ({ x }) => x > 60 || x < 3;

describe('fit', () => {
  it('equals brute force, and counts rows with a blank label towards a leaf but not towards the penalty', async () => {
    for (const seed of range(60)) {
      const random = randomSource(seed);
      const features = randomFeatures(random, 40, 3, 6);
      const labels = range(40).map((row) => (row < 2 ? row : random.pick([0, 0, 1, 1, null])));
      const [depth, leafPenalty, minLeaf] = [1 + random.below(3), random.pick([0, 0.02, 0.05]), random.pick([1, 4, 9])];
      const options = { labelColumn: 'label', features: features.map(({ name }) => name), depth, leafPenalty, minLeaf };
      const result = await fit(
        toObjects(features, (row) => ({ label: labels[row] })),
        options,
      );
      const costs = [1, 0].map((wrong) => labels.map((label) => Number(label === wrong)));
      const best = leastObjective(features, costs, { depth, perLeaf: leafPenalty * result.rows, least: minLeaf });
      expect(result.score ?? result.mistakes, `seed ${seed}`).toBeCloseTo(best, 9);
      expect(result.lowerBound).toBeCloseTo(best, 9);
      expect(result.optimal).toBe(true);
      expect(Math.min(...result.model.origin.leafRows)).toBeGreaterThanOrEqual(minLeaf);
    }
  });

  it('does not count rows of weight 0 towards a leaf', async () => {
    const rows = SLAB.map((row) => ({ ...row, w: Number(row.y < 5) }));
    const mistakesWith = async (minLeaf) =>
      (await fit(rows, { labelColumn: 'label', weightColumn: 'w', features: ['x'], minLeaf })).mistakes;
    expect([await mistakesWith(15), await mistakesWith(16)]).toEqual([0, 5]);
  });
});

describe('the learner', () => {
  it.each([
    [{ leafPenalty: 0.01, method: 'algorithm2' }, 'leafPenalty must be left out for algorithm2'],
    [{ minLeaf: 5, method: 'algorithm1', features: ['x'] }, 'minLeaf must be left out for algorithm1'],
    [{ minLeaf: 5, class: 'line-trees' }, 'minLeaf must be left out for a listed class'],
    [{ leafPenalty: 0.01, audit: { column: 'y', positive: '1' } }, 'leafPenalty must be left out to audit a column'],
    [{ minLeaf: 501 }, "minLeaf must be at most half of the table's 1,000 rows"],
    [{ leafPenalty: 1 }, 'leafPenalty must be a rate of at least 0 and below 1'],
  ])('refuses %j before it asks', async (options, message) => {
    const never = () => expect.unreachable();
    await expect(learn(UNLABELLED, never, options)).rejects.toThrow(message);
  });

  it.each([{ leafPenalty: 0.05 }, { minLeaf: 200 }])('gives up the slab in a database, with %j', async (options) => {
    const { dir } = workspace({ 'rows.csv': toCsv(UNLABELLED.map((row, id) => ({ id, ...row }))) });
    const { DuckDBInstance } = await import('@duckdb/node-api');
    const instance = await DuckDBInstance.create(join(dir, 'rows.duckdb'));
    const connection = await instance.connect();
    await connection.run(`CREATE TABLE t AS FROM '${join(dir, 'rows.csv')}'`);
    connection.closeSync();
    instance.closeSync();
    const source = await openDatabase(join(dir, 'rows.duckdb'), { table: 't', idColumn: 'id' });
    onTestFinished(() => source.close());
    const { stopped, model } = await learn(source, oracle, { ...options, seed: 1, epsilon: 0.01 });
    expect(stopped).toBe('certified');
    expect(model.origin.leafRows).toEqual([610, 390]);
  });

  it('shows no count of checks that hides the mistakes which the learner has found', async () => {
    const { run } = workspace({ 't.csv': toCsv(SLAB) });
    const { stdout } = await run('learn', 't.csv', '--label-column', 'label', '--leaf-penalty', '0.05', '--seed', '1');
    const [, wrong, more] = /predict 0 .* checked, (\d) wrong; (\d+) more known wrong/.exec(stdout);
    expect(Number(wrong) + Number(more)).toBeGreaterThan(15);
    expect(Number(wrong) + Number(more)).toBeLessThanOrEqual(30);
    expect(stdout).toMatch(/predict 1 .* checked, 0 wrong\n/);
    expect(stdout).toMatch(/Error rate +between .* and \S+ +[234](\.\d)?% /);
  });

  it('words its claim to match, and passes verify', { tags: 'long' }, async () => {
    const { run } = workspace({ 't.csv': toCsv(SLAB) });
    const flags = ['--label-column', 'label', '--leaf-penalty', '0.05', '--min-leaf', '20'];
    const learned = await run('learn', 't.csv', ...flags, '--seed', '1', '--project', 'p', '--out', 'm.json');
    const fitted = await run('fit', 't.csv', ...flags);
    for (const { stdout } of [learned, fitted]) {
      expect(stdout).toContain('with at least 20 rows in each leaf.');
      expect(stdout).toContain("A tree's score is its error rate plus 5 percentage points for each leaf.");
    }
    expect(learned.stdout).toMatch(/the best tree's score|no higher a score/);
    expect(learned.stdout).not.toContain('mistakes');
    expect(fitted.stdout).toContain('Score: 130 with the penalty for its leaves (13%).');
    expect((await run('verify', 'm.json', 't.csv', '--project', 'p')).status).toBe(0);
  });
});
