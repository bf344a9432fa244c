import { randomSource, range } from './random.js';

export const TEAMS = ['billing', 'fraud', 'sales', 'support'];

export const teamOf = ({ amount, age }) => TEAMS[2 * Number(Number(amount) > 60) + Number(Number(age) > 30)];

/** Rows with four classes that a tree of depth 2 tells apart, but for the noise. */
export function tickets(size = 400, noise = 0) {
  const { below, chance, pick } = randomSource(size);
  return range(size).map(() => {
    const row = { amount: below(100), age: below(50) };
    return { ...row, team: chance(noise) ? pick(TEAMS) : teamOf(row) };
  });
}
