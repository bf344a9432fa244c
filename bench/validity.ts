import { fit, type Model, type Status, tableFromRows } from 'asktree';
import { uniformSource } from './generate.js';
import { rehearse } from './rehearse.js';
import { type Bench, printHeader, printRow } from './suite.js';
import { isTrue, mistakesOf } from './truth.js';

const ROWS = 1500;
const RUNS_PER_SEED = 23;

/** The chance of a 1 at a point of the unit square. Each is hard on one part of the proof. */
const SCENARIOS: Record<string, (x: number, y: number) => number> = {
  'near-ties': (x, y) => 0.5 + 0.15 * Math.sign(x - 0.5) + 0.14 * Math.sign(y - 0.5),
  'noise at the boundary': (x, y) => 1 / (1 + Math.exp(-25 * (x - 0.4 - 0.1 * y))),
  'a rare pocket': (x, y) => (x > 0.9 && y > 0.9 ? 0.9 : 0.002),
  'coin flips': () => 0.5,
};

/** Counts the runs in which any statement, shown at any time, was false. */
export async function checkValidity({ seeds }: Bench): Promise<void> {
  printHeader('Labels', 'δ', 'Runs', 'Statements', 'Runs with a false one');
  for (const [name, chance] of Object.entries(SCENARIOS)) {
    const uniform = uniformSource(1);
    const points = Array.from({ length: ROWS }, () => [uniform(), uniform()].map((u) => Math.floor(100 * u) / 100));
    const table = tableFromRows(points.map(([x, y]) => ({ x, y, label: Number(uniform() < chance(x, y)) })));
    const fits = [
      await fit(table, { labelColumn: 'label', depth: 1 }),
      await fit(table, { labelColumn: 'label', depth: 2 }),
    ];
    const blank: Model = { ...fits[0].model, columns: ['x', 'y'].map((column) => ({ name: column, kind: 'number' })) };
    const counted = new Map<string, number>();
    for (const delta of [0.05, 0.3]) {
      const tally = { runs: seeds * RUNS_PER_SEED, statements: 0, falseRuns: 0 };
      for (let seed = 0; seed < tally.runs; seed++) {
        const depth = 1 + (seed % 2);
        let isAllTrue = true;
        const check = ({ tree, certificate }: Pick<Status, 'tree' | 'certificate'>): void => {
          const key = JSON.stringify(tree);
          const mistakes = counted.get(key) ?? mistakesOf({ ...blank, tree }, table);
          counted.set(key, mistakes);
          isAllTrue &&= certificate !== null && isTrue(certificate, mistakes, fits[depth - 1].mistakes, ROWS);
          tally.statements++;
        };
        check(await rehearse(table, { depth, delta, seed, budget: seed % 3 ? undefined : 200 }, check));
        tally.falseRuns += Number(!isAllTrue);
      }
      printRow(name, delta, tally.runs, tally.statements, tally.falseRuns);
    }
  }
}
