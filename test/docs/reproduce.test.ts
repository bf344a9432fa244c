import { describe, expect, it } from 'vitest';
import { estimateFirst, guessAndHalve, learnAdditive } from '../../bench/reproduce/additive.js';
import { lineOf, noisyLines } from '../../bench/reproduce/line.js';
import { withBlock } from '../../bench/reproduce/page.js';
import { Sampler } from '../../bench/reproduce/sampler.js';
import { runTrials } from '../../bench/reproduce/trials.js';
import { zOfMeans, zOfRates } from '../../bench/reproduce/z-score.js';

const GOAL = { epsilon: 0.1, delta: 0.1 };

it.each([
  [0, 200],
  [0.1, 200],
  [0.45, 200],
  [0.45, 15],
])('a line at noise %d within %i places knows the mistakes that counting finds', (noise, band) => {
  const thresholds = Array.from({ length: 201 }, (_, t) => t);
  for (const line of Array.from({ length: 100 }, noisyLines(200, noise, 1, band))) {
    const counted = lineOf(thresholds.slice(0, -1).map(line.labelOf));
    expect(thresholds.map(line.mistakesOf)).toEqual(thresholds.map(counted.mistakesOf));
    expect(line.fewest).toBe(counted.fewest);
  }
});

it('a sampler counts each point once, and is exact on the whole line', () => {
  const sampler = new Sampler(lineOf([0, 1, 0, 0, 1, 1]), 1);
  sampler.draw(4);
  expect(sampler.labels).toBe(4);
  const all = sampler.draw(10);
  expect([sampler.labels, all.best(), all.fewest, all.mistakesOf(0), all.within(1)]).toEqual([6, 4, 1, 3, [1, 5]]);
});

describe('Appendix E', () => {
  it.each([0, 0.1, 0.4])('the additive learner keeps its promise at noise %d, on a part of the line', (noise) => {
    for (const [i, line] of Array.from({ length: 10 }, noisyLines(200_000, noise, 1)).entries()) {
      const sampler = new Sampler(line, i + 1);
      expect(line.mistakesOf(learnAdditive(sampler, 0.02, 0.01)) - line.fewest).toBeLessThanOrEqual(0.02 * line.rows);
      expect(sampler.labels).toBeLessThan(line.rows / 2);
    }
  });

  it.each([
    ['estimating first', estimateFirst],
    ['guessing and halving', guessAndHalve],
  ])('%s is within 1 + ε, and labels every point of a line without noise', async (_, method) => {
    const noisy = await runTrials(method, noisyLines(100_000, 0.1, 1), GOAL, 10);
    expect(noisy.failures).toBe(0);
    expect(Math.max(...noisy.labels)).toBeLessThan(50_000);
    expect(await runTrials(method, noisyLines(20_000, 0, 1), GOAL, 1)).toEqual({ labels: [20_000], failures: 0 });
  });
});

it('z-scores count the error of both samples', () => {
  expect(zOfRates(0.6, 50, 0.4, 50)).toBeCloseTo(2);
  expect(zOfRates(0, 50, 0, 50)).toBe(0);
  expect(zOfMeans([1, 3], 5, 2, 0)).toBeCloseTo(-3 / Math.SQRT2);
});

describe('the page', () => {
  it('is rewritten only between the markers', () => {
    const page = (content: string): string => `a\n<!-- begin x -->${content}<!-- end x -->\nb`;
    expect(withBlock(page('old'), 'x', '$& new')).toBe(page('\n\n$& new\n\n'));
    expect(() => withBlock(page(''), 'y', '')).toThrow('<!-- begin y -->');
  });
});
