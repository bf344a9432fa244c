/** For wherever answers can be edited. */
export const CORRECTION_CAVEAT =
  "The certificate takes each row's final answer as its label. Correct any slip that you notice, but do not recheck " +
  'only the rows that the tree gets wrong: the certificate does not cover that.';

/** Nothing for a project's only run. */
export function runsCaveat({ run, runs }: { run: number; runs: number }): string[] {
  if (runs < 2) return [];
  return [
    `This is run ${run} of ${runs} in the project. δ is per run: if you choose among them, allow for the sum of their δs.`,
  ];
}
