import { predict, type Row } from 'asktree';
import { type ProbeOptions, probe } from 'asktree/probe';
import { type Box, randomInputs, randomTerms, randomTree } from './boxes.js';
import { cart } from './cart.js';
import { uniformSource } from './generate.js';
import { type Bench, median, printHeader, printRow, timed } from './suite.js';

const BOXES = 20;
const TEST_INPUTS = 5000;

type Maker = (uniform: () => number) => Box;

const CASES: Record<string, Maker> = {
  '8 leaves': (uniform) => randomTree(200, 8, uniform),
  '32 leaves': (uniform) => randomTree(200, 32, uniform),
  '64 leaves': (uniform) => randomTree(200, 64, uniform),
  'three causes': (uniform) => randomTerms(100, [2, 3, 4], 'any', uniform),
  'XOR of 10 terms': (uniform) => randomTerms(100, Array(10).fill(3), 'odd', uniform),
};

/** Queries to a certificate at ε = 0.01 and δ = 0.05, with the true error of the result, and of CART on as many inputs. */
export async function countProbeQueries({ only, seeds }: Bench): Promise<void> {
  printHeader(
    'Box',
    'Runs',
    'Most runs',
    'Certified',
    'Exact rule',
    'Largest error',
    "CART's error",
    'Seconds',
    'Most seconds',
  );
  for (const [name, make] of Object.entries(CASES).filter(([title]) => only.test(title))) {
    const runs: Awaited<ReturnType<typeof probeOnce>>[] = [];
    for (let seed = 1; seed <= BOXES; seed++) runs.push(await probeOnce(make, seed));
    const all = <K extends keyof (typeof runs)[0]>(field: K): number[] => runs.map((run) => run[field]);
    const percent = (rate: number): string => `${(100 * rate).toFixed(2)}%`;
    const total = (values: number[]): string => `${values.filter(Boolean).length} of ${BOXES}`;
    printRow(
      name,
      median(all('runs')),
      Math.max(...all('runs')),
      total(all('isCertified')),
      total(all('isExact')),
      percent(Math.max(...all('error'))),
      percent(median(all('cartError'))),
      median(all('seconds')).toFixed(2),
      Math.max(...all('seconds')).toFixed(2),
    );
  }
  if (only.test('three causes')) await timeCauses();
  if (only.test('note')) await countNoteQueries(seeds);
}

async function probeOnce(
  make: Maker,
  seed: number,
): Promise<Record<'runs' | 'isCertified' | 'isExact' | 'error' | 'cartError' | 'seconds', number>> {
  const uniform = uniformSource(seed);
  const box = make(uniform);
  const { result, seconds } = await timed(() => probe(box.inputs, box.fails, { seed }));
  const tests = randomInputs(box, TEST_INPUTS, uniform);
  const errorOf = (answer: (row: Row, i: number) => boolean): number =>
    tests.filter((row, i) => answer(row, i) !== box.fails(row)).length / TEST_INPUTS;
  const predictions = predict(result.model, tests);
  return {
    runs: result.runs,
    isCertified: Number(result.stopped === 'certified'),
    isExact: Number(result.rule.exact),
    error: errorOf((_, i) => predictions[i] === 1),
    cartError: errorOf(cart(randomInputs(box, result.runs, uniform), box.fails)),
    seconds,
  };
}

/** The runs after which the first, the second and the third true cause had been named. */
async function timeCauses(): Promise<void> {
  const times: number[][] = [];
  for (let seed = 1; seed <= BOXES; seed++) {
    const { inputs, fails, terms } = randomTerms(100, [2, 3, 4], 'any', uniformSource(seed));
    const truths = terms.map((term) =>
      term
        .map(([name, value]) => `${name} ${value ? 'no' : 'yes'}`)
        .sort()
        .join(),
    );
    const found: number[] = [];
    let runs = 0;
    const onCause: ProbeOptions['onCause'] = ({ conditions }) => {
      if (
        truths.includes(
          conditions
            .map(({ column, is }) => `${column} ${is}`)
            .sort()
            .join(),
        )
      )
        found.push(runs);
    };
    await probe(inputs, fails, { seed, concurrency: 1, onAnswer: () => runs++, onCause });
    times.push(found);
  }
  console.log();
  printHeader('First cause', 'Second', 'All three');
  printRow(...[0, 1, 2].map((i) => median(times.map((found) => found[i] ?? Infinity))));
}

/** The note's method takes up to millions of queries, so `--seeds` says on how many boxes. */
async function countNoteQueries(boxes: number): Promise<void> {
  console.log();
  printHeader('Box', "Queries of the note's method, 1,000 examples");
  for (const leaves of [8, 32, 64]) {
    const queries: number[] = [];
    for (let seed = 1; seed <= boxes; seed++) {
      const { inputs, fails } = randomTree(200, leaves, uniformSource(seed));
      queries.push((await probe(inputs, fails, { seed, method: 'sample', budget: 1e7, maxWidth: 64 })).queries);
    }
    printRow(`${leaves} leaves`, median(queries));
  }
}
