// A sentence must be as true as the figures behind it.

import { expect, it } from 'vitest';
import { adviceLines } from '../../src/cli/describe-run.js';
import { describe } from '../../src/goals/index.js';
import { nearnessOf } from '../../src/words/proof.js';

const certificate = { delta: 0.05, factor: 1.1, excessRate: 0.02, errorRate: [0.19, 0.3] };

it('speaks of cost where the better tree may make more mistakes', () => {
  const costly = { ...certificate, costRate: [0.3, 0.5] };
  for (const sentence of [
    nearnessOf(costly)[0],
    nearnessOf({ ...costly, excessRate: 0 })[0],
    describe({ certificate: costly, audit: { verdict: 'beaten', certificate: costly } }, { audit: {} }).conclusion,
    describe({ certificate: costly }, { falseNegativeCost: 16 }).conclusion,
  ]) {
    expect(sentence).toMatch(/cost/);
    expect(sentence).not.toMatch(/mistakes/);
  }
});

it('says of the best tree only what follows from the certificate', () => {
  const advice = (proven, options = {}) =>
    adviceLines(
      describe(
        {
          certificate: { ...certificate, ...proven },
          estimate: { errorRate: 0.27 },
          baseline: { estimate: 0.5, errorRate: [0.4, 0.6] },
          stopped: 'certified',
          labels: 100,
          skips: 0,
        },
        options,
      ),
    ).join(' ');
  expect(advice({ errorRate: [0.25, 0.3] })).toMatch(/best tree of this class is poor/);
  expect(advice({})).toMatch(/best tree of this class is little better/);
  const loose = advice({ factor: null, excessRate: 0.25 }, { tolerance: 0.25 });
  expect(loose).toMatch(/A larger rule may do better/);
  expect(loose).not.toMatch(/best tree/);
});

it("gives both runs' δ as the risk of calling a rule worse", () => {
  const comparison = { drift: [], worse: true, saved: { delta: 0.1, errorRate: [0.01, 0.02] } };
  const { verdict } = describe({ comparison, certificate: { ...certificate, delta: 0.2 } }, { check: { loss: {} } });
  expect(verdict.reasons.join(' ')).toMatch(/chance of being false is at most 0\.3\./);
});

it('names no proven target as the end of a check', () => {
  expect(describe({ stopped: 'certified', certificate }, { check: { loss: {} } }).whyStopped).toBe(
    'the interval is narrow enough',
  );
});
