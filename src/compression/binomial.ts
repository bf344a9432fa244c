import { gammaln } from 'simple-statistics';

export function logFactorial(n: number): number {
  return n < 2 ? 0 : gammaln(n + 1);
}

export function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/**
 * The greatest rate under which at most `mistakes` in `trials` still has the chance exp(`logChance`), and no less than
 * the observed rate. The chance is often far below the least double, which rules out the usual inverse beta function.
 */
export function upperRate(mistakes: number, trials: number, logChance: number): number {
  if (mistakes >= trials) return 1;
  let low = mistakes / trials;
  let high = 1;
  for (let middle = (low + high) / 2; middle > low && middle < high; middle = (low + high) / 2) {
    if (logLowerTail(mistakes, trials, middle) > logChance) low = middle;
    else high = middle;
  }
  return high;
}

/** ln P(Binomial(n, p) ≤ j), for p ≥ j/n. The terms then fall from the j-th down, so few of them matter. */
function logLowerTail(j: number, n: number, p: number): number {
  let total = 1;
  for (let i = j, term = 1; i > 0 && term > total * 1e-20; i--) {
    term *= (i * (1 - p)) / ((n - i + 1) * p);
    total += term;
  }
  return logChoose(n, j) + j * Math.log(p) + (n - j) * Math.log1p(-p) + Math.log(total);
}
