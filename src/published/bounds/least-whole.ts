/** The least whole number above `fails` that passes a test which, once passed, stays passed. */
export function leastWhole(fails: number, passes: (n: number) => boolean): number {
  let low = fails;
  let high = 2 * fails + 1;
  while (high < Infinity && !passes(high)) [low, high] = [high, 2 * high];
  for (;;) {
    const middle = Math.floor(low / 2 + high / 2);
    // Past 2⁵³ neighbouring doubles are more than 1 apart.
    if (middle <= low || middle >= high) return high;
    if (passes(middle)) high = middle;
    else low = middle;
  }
}
