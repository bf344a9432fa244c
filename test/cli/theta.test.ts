import { expect, it } from 'vitest';
import { toCsv, workspace } from '../support/cli.js';
import { gridRows, range } from '../support/random.js';

const files = { 'grid.csv': toCsv(gridRows(4, 0)) };
const GRID = ['grid.csv', '--label-column', 'label'];

it('reports θ as JSON', async () => {
  const { run } = workspace(files);
  expect((await run('theta', ...GRID, '--json')).json()).toEqual({
    thetaZero: 8,
    theta: 12,
    labelings: 1826,
    rows: 64,
  });
  expect((await run('theta', ...GRID, '--distinct-features', '--json')).json()).toMatchObject({ theta: 8 });
});

it("reports θ of a model's tree, and what θ means for labels", async () => {
  const { run } = workspace(files);
  await run('fit', ...GRID, '--out', 'model.json');
  const { stdout } = await run('theta', ...GRID, '--model', 'model.json');
  expect(stdout).toMatch(/^θ of the all-zero rule: 8\nθ of the model: [\d.]+\nθ of the class: 12\n/);
  expect(stdout).toContain('calls for over 18,432 labels, so it would label all 64 rows');
  const shallow = await run('theta', ...GRID, '--model', 'model.json', '--depth', '1');
  expect(shallow.stdout).toContain('not in the class');
});

it('refuses a table that is too large, and names a way out that works', async () => {
  const { run } = workspace({ 'big.csv': toCsv(range(3000).map((x) => ({ x, y: (x * 1237) % 3001 }))) });
  const refused = await run('theta', 'big.csv', '--depth', '3');
  expect(refused.status).toBe(2);
  expect(refused.stderr).toContain('leave it out with --label-column');
  expect(refused.stderr).toMatch(
    /too large to analyse: 3,000 different rows at depth 3 take about \d\.\de\d+ steps.*--bins/,
  );
  const { stdout } = await run('theta', 'big.csv', '--depth', '3', '--bins', '16');
  expect(stdout).toContain('θ of the class: at least');
});

it('names the flag that is wrong', async () => {
  const { status, stderr } = await workspace(files).run('theta', 'grid.csv', '--effort', '0');
  expect([status, stderr]).toEqual([2, 'asktree: --effort must be a number above 0, got 0\n']);
});
