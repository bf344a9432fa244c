import { expect, it } from 'vitest';
import { learn } from '../../src/index.js';
import { Truth } from '../support/problems.js';
import { randomSource, range } from '../support/random.js';
import { judge } from '../support/statements.js';

const NOISE_COLUMNS = range(32).map((i) => `n${i}`);

it.each([{}, { leafPenalty: 0.002 }])('still closes rows of a wide table, given %j', async (more) => {
  const { below, chance } = randomSource(1);
  const rows = range(1000).map(() => {
    const [x, y, z] = range(3).map(() => below(4));
    const noise = Object.fromEntries(NOISE_COLUMNS.map((name) => [name, 2 + below(2)]));
    return { x, y, z, ...noise, w: 1, label: Number((x < 2 ? y < 2 : z > 1) !== chance(0.02)) };
  });
  const options = {
    seed: 1,
    depth: 2,
    epsilon: 0.001,
    checkShare: 0,
    features: ['x', 'y', 'z', ...NOISE_COLUMNS],
    ...more,
  };
  const result = await learn(rows, ({ label }) => label, options);
  expect(judge(result, new Truth({ rows, options })).filter(({ isTrue }) => !isTrue)).toEqual([]);
  expect(result.stopped).toBe('certified');
  expect(result.openRows).toBeLessThan((rows.length - result.labels) / 2);
});
